//! Who gets a seat, and who gives one up for them.

use std::time::Duration;

use snake_protocol::{PlayerId, limits::SEAT_HOLD};

use super::{bots, runs};
use crate::{
    game::Game,
    room::members::{Members, ownership, player::Player, presence::Presence},
    round::Round,
};

/// A player who presses no key for this long makes way for someone who is waiting.
const IDLE_LIMIT: Duration = Duration::from_secs(60);

/// Who can be made to give up a seat depends on what is going on.
#[derive(Clone, Copy)]
pub enum Stage {
    Open,
    Lobby,
    RoundOfMatch(Round),
    AfterRound { lined_up_at: Duration },
    Other,
}

/// Seats those who are waiting, as far as anyone must make way for them, and then adds bots.
pub fn fill_seats(game: &mut Game, members: &mut Members, stage: Stage, now: Duration) {
    seat_from_line(members, now);
    while members.line.next().is_some() && free_a_seat(game, members, stage, now) {
        seat_from_line(members, now);
    }
    if let Some(next) = members.line.next().and_then(|id| members.get_mut(id)) {
        next.has_waited = true;
    }
    bots::top_up(game, members);
}

/// Hands the free seats to those at the front of the line, where the owner always is.
pub fn seat_from_line(members: &mut Members, now: Duration) {
    if let Some(owner) = owners_id(members) {
        members.line.move_to_front(owner);
    }
    while members.seats.free_count() > 0
        && let Some(id) = members.line.next()
        && let Some(player) = members.line.remove(id)
    {
        let wanted = player.colour.filter(|_| members.settings().teams == 0);
        let player = members.seats.seat(player);
        let given = player.shown_colour();
        let Some(client) = player.client_mut() else {
            continue;
        };
        // Those in line acknowledge too seldom to have been heard lately.
        client.presence = Presence::new(now);
        if let Some(wanted) = wanted.filter(|&wanted| wanted != given) {
            client.tell(format!(
                "{wanted} is not to be had here, so you are {given}"
            ));
        }
    }
    ownership::pass_to_senior(members);
}

/// Returns false if nobody has to make way just now.
fn free_a_seat(game: &mut Game, members: &mut Members, stage: Stage, now: Duration) -> bool {
    if let Some(bot) = bots::most_expendable(game, members) {
        // A bot that left now would sway the round.
        if matches!(stage, Stage::RoundOfMatch(round) if round.is_timed || bot.is_on_board()) {
            return false;
        }
        bots::remove(game, members, bot.id);
    } else if let Some(id) = longest_away(members, now) {
        let why = "you were away, so your seat went to someone who was waiting";
        send_to_line(game, members, id, why);
    } else if let Some(id) = idlest(members, stage, now) {
        let why = "you were not steering, so your seat went to someone who was waiting";
        send_to_line(game, members, id, why);
    } else if let Stage::Lobby = stage
        && members.line.next() == owners_id(members)
        && let Some(id) = in_seating_order(members).pop()
    {
        let why = "the room's owner needs a seat, so you are next in line";
        send_to_line(game, members, id, why);
        members.line.move_to_front(id);
    } else {
        return false;
    }
    true
}

/// Finds someone who has been away long enough to lose a seat. However long the server was down,
/// they get that long to find it again.
fn longest_away(members: &Members, now: Duration) -> Option<PlayerId> {
    let absence = |player: &Player| Some((player.client()?.presence.held_for?, player.id));
    let (time, id) = members.seats.players().filter_map(absence).max()?;
    (time.min(now) > SEAT_HOLD).then_some(id)
}

/// Finds someone who has gone long enough without a key to lose a seat. Where there are rounds, they
/// must have sat through a whole one.
fn idlest(members: &Members, stage: Stage, now: Duration) -> Option<PlayerId> {
    let long_ago = now.checked_sub(IDLE_LIMIT)?;
    let latest = match stage {
        Stage::Open => long_ago,
        Stage::AfterRound { lined_up_at } => long_ago.min(lined_up_at),
        Stage::Lobby | Stage::RoundOfMatch(_) | Stage::Other => return None,
    };
    let controller = ownership::controller(members).map(|player| player.id);
    let others = members.seats.present();
    let others = others.filter(|player| Some(player.id) != controller);
    let last_input = |player: &Player| Some((player.client()?.presence.last_input, player.id));
    let (time, id) = others.filter_map(last_input).min()?;
    (time <= latest).then_some(id)
}

/// Between matches, those who have played longest give up to half the seats to those in line.
pub fn rotate(game: &mut Game, members: &mut Members, now: Duration) {
    let mut leavers = in_seating_order(members);
    fill_seats(game, members, Stage::Lobby, now);
    let half = usize::from(game.settings().seats / 2);
    let turns_due = members.line.waiting().take(half).count();
    let owner = owners_id(members);
    leavers.retain(|&id| Some(id) != owner && members.seats.get(id).is_some());
    for id in leavers.into_iter().take(turns_due) {
        let why = "it is someone else's turn to play, so you are in line";
        send_to_line(game, members, id, why);
        // They will join whichever team is short of a player then.
        if let Some(player) = members.get_mut(id) {
            player.team = None;
        }
    }
    seat_from_line(members, now);
}

/// Leaves only as many clients seated as the game has seats. Those who sat down last are next in line.
pub fn reduce_to_fit(game: &mut Game, members: &mut Members) {
    let seats = usize::from(game.settings().seats);
    for id in in_seating_order(members).into_iter().skip(seats).rev() {
        let why = "the room has fewer seats now, so you are in line";
        send_to_line(game, members, id, why);
        members.line.move_to_front(id);
    }
}

fn send_to_line(game: &mut Game, members: &mut Members, id: PlayerId, why: &str) {
    runs::end(game, members, id);
    if let Some(player) = members.seats.unseat(id) {
        members.line.push_back(player);
        members.tell(id, why);
    }
}

/// Lists the clients, starting with the one who has had their seat longest.
fn in_seating_order(members: &Members) -> Vec<PlayerId> {
    let mut clients: Vec<&Player> = members.seats.clients().collect();
    clients.sort_by_key(|player| player.seating_order);
    clients.iter().map(|player| player.id).collect()
}

fn owners_id(members: &Members) -> Option<PlayerId> {
    Some(ownership::owner(members)?.id)
}
