//! Who gets a seat, and who gives one up for them.

use std::time::Duration;

use snake_protocol::{PlayerId, limits::SEAT_HOLD};

use super::{line::Priority, player::Player, rounds::RoundState, runs, state::RoomState};

/// A player who could play and does not makes way, after this long, for someone who is waiting.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// Or after this many rounds, in which a snake that is not steered is soon out.
const IDLE_ROUNDS_LIMIT: u8 = 2;

/// Seats those who are waiting, as far as anyone must make way for them, and then adds bots.
pub fn fill_seats(room: &mut RoomState) {
    seat_from_line(room);
    while let Some(next) = room.members.line.next(room.clock)
        && free_a_seat_for(room, next)
    {
        seat_from_line(room);
    }
    room.bots.top_up(&room.game, &mut room.members, room.clock);
}

/// Hands the free seats to those at the front of the line, where the owner always is.
pub fn seat_from_line(room: &mut RoomState) {
    let owner = keeps_seat(room).and_then(|id| room.members.line.remove(id));
    let members = &mut room.members;
    if let Some(owner) = owner {
        members.line.push(owner, Priority::Owner);
    }
    while members.seats.free_count() > 0
        && let Some(id) = members.line.next(room.clock)
        && let Some(player) = members.line.remove(id)
    {
        let player = members.seats.seat(player, room.clock);
        let wanted = player.client.as_ref().and_then(|one| one.wanted_colour);
        if let Some(wanted) = wanted.filter(|&wanted| wanted != player.colour)
            && player.team.is_none()
        {
            let given = player.colour;
            members.tell(
                id,
                format!("{wanted} is not to be had here, so you are {given}"),
            );
        }
    }
}

/// False if nobody has to make way just now.
fn free_a_seat_for(room: &mut RoomState, next: PlayerId) -> bool {
    if let Some(id) = room.bots.most_expendable(&room.game, &room.members) {
        let bot = room.members.get(id);
        if bot.is_some_and(|bot| room.format.needs(bot)) {
            return false;
        }
        room.remove(id);
    } else if let Some(id) = longest_away(room) {
        let why = "you were away, so your seat went to someone who was waiting";
        send_to_line(room, id, Priority::None, why);
    } else if let Some(id) = idlest(room) {
        let why = "you were not steering, so your seat went to someone who was waiting";
        send_to_line(room, id, Priority::None, why);
    } else if let Some(id) = in_owners_way(room, next) {
        let why = "the room's owner needs a seat, so you are next in line";
        send_to_line(room, id, Priority::HadSeat(id), why);
    } else {
        return false;
    }
    true
}

/// If that is long enough to lose a seat.
fn longest_away(room: &RoomState) -> Option<PlayerId> {
    let players = room.members.seats.players();
    let absences = players.filter_map(|player| Some((player.absence()?.held_for, player.id)));
    let (time, id) = absences.max()?;
    (time > SEAT_HOLD).then_some(id)
}

/// The player who has gone longest without a key, if that is long enough to lose a seat. Rounds
/// count against a player only when none is under way.
fn idlest(room: &RoomState) -> Option<PlayerId> {
    let is_between_rounds = matches!(room.format.round(), Some(RoundState::Over { .. }));
    let exempt = [keeps_seat(room), room.controller()];
    let is_idle = |player: &&Player| {
        let has_sat_out_rounds = is_between_rounds && player.idle_rounds >= IDLE_ROUNDS_LIMIT;
        !exempt.contains(&Some(player.id)) && (player.idle >= IDLE_LIMIT || has_sat_out_rounds)
    };
    let idlers = room.members.seats.present().filter(is_idle);
    Some(idlers.max_by_key(|player| player.idle)?.id)
}

/// The last to be seated, if the next in line is the owner and no match would be disturbed.
fn in_owners_way(room: &RoomState, next: PlayerId) -> Option<PlayerId> {
    if keeps_seat(room) != Some(next) || !room.format.evening()?.is_in_lobby() {
        return None;
    }
    in_seating_order(room).pop()
}

/// Between matches, those who have played longest give up to half the seats to those in line.
pub fn rotate(room: &mut RoomState) {
    if room.format.evening().is_some_and(|one| one.lock.is_some()) {
        return;
    }
    let had_played = in_seating_order(room);
    fill_seats(room);
    let half = usize::from(room.settings().seats / 2);
    let turns_due = room.members.line.waiting().take(half).count();
    let owner = keeps_seat(room);
    let can_give_way = |id: &PlayerId| Some(*id) != owner && room.members.seats.get(*id).is_some();
    let leavers: Vec<PlayerId> = had_played.into_iter().filter(can_give_way).collect();
    for id in leavers.into_iter().take(turns_due) {
        let why = "it is someone else's turn to play, so you are in line";
        send_to_line(room, id, Priority::None, why);
        // They will join whichever team is short of a player then.
        if let Some(player) = room.members.get_mut(id) {
            player.team = None;
        }
    }
    seat_from_line(room);
}

/// Leaves only so many clients in their seats. Those who were seated last are next in line.
pub fn reduce_to(room: &mut RoomState, seats: u16) {
    for id in in_seating_order(room).into_iter().skip(seats.into()) {
        let why = "the room has fewer seats now, so you are in line";
        send_to_line(room, id, Priority::HadSeat(id), why);
    }
}

/// Counts a tick against all who could have played in it. The dead could not, unless they may
/// respawn.
pub fn add_idle_time(room: &mut RoomState) {
    let may_respawn = room.format.round().is_none();
    for player in room.members.seats.players_mut() {
        let could_play = may_respawn || player.is_on_board();
        if could_play && !player.is_away() {
            player.idle += room.game.period();
        }
    }
}

fn send_to_line(room: &mut RoomState, id: PlayerId, priority: Priority, why: &str) {
    runs::end(&mut room.game, &mut room.members, id);
    if let Some(player) = room.members.seats.unseat(id) {
        room.members.line.push(player, priority);
        room.members.tell(id, why);
    }
}

/// The clients, starting with the one who has had their seat longest.
fn in_seating_order(room: &RoomState) -> Vec<PlayerId> {
    let mut clients: Vec<&Player> = room.members.seats.clients().collect();
    clients.sort_by_key(|player| player.seating_order);
    clients.iter().map(|player| player.id).collect()
}

fn keeps_seat(room: &RoomState) -> Option<PlayerId> {
    room.format.evening()?.ownership.keeps_seat(&room.members)
}
