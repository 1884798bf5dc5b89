//! Puts a room's state into the protocol's messages, and writes them to its feed.

use std::collections::BTreeMap;

use snake_protocol::{
    Frame, MatchState, MatchStatus, PartyRound, Personal, Phase, PlayerId, PlayerInfo, RoomInfo,
    Status, TallyInfo, Team, TeamScore, Today, Update,
};

use super::latest::{Feed, Publication};
use crate::{
    game::Game,
    room::{
        members::{
            Members,
            client::Client,
            ownership,
            player::{Life, Player},
        },
        play::{match_room::MatchRoom, notes, rounds::Rounds},
        requests::StoreRequest,
        state::Room,
    },
};

/// In a pause there is a frame only if something has changed, or a client is owed one.
pub fn publish(room: &mut Room, feed: &mut Feed) {
    let is_needed = std::mem::take(&mut room.members.mail.is_frame_owed) || !room.is_paused();
    if is_needed {
        for player in room.members.seats.players_mut() {
            player.update_latency(room.game.period(), room.clock.now());
        }
    }
    ask_store(room);

    let match_status = room.play.matches().map(|one| match_status(room, one));
    // A pause has been announced already.
    if room.clock.paused_by().is_none() {
        let note = match_status.as_ref().and_then(|one| one.note.clone());
        room.members.mail.report_note(note.map(|note| note.text));
    }
    let events = room.members.take_events();

    let game = &room.game;
    let members = &room.members;
    let info = RoomInfo {
        name: room.name.clone(),
        settings: room.settings().clone(),
        has_chat: room.chat.is_some(),
    };
    let status = Status {
        period_ns: game.period().as_nanos() as u32,
        paused: room.is_paused(),
        round: room.play.round().map(|round| round.describe(game)),
        resumes_in: room.clock.resumes_in(),
    };
    let is_round_over = status.round.is_some_and(|round| round.phase == Phase::Over);
    let controller = ownership::controller(members).map(|player| player.id);
    let publication = Publication {
        outcome: members.mail.outcome.filter(|_| is_round_over),
        frame: frame(game, members),
        board: game.board(),
        tails_stay: !game.tails_move(),
        state: vec![
            Update::Room(info),
            Update::Status(status),
            Update::Roster(roster(members, room.play.rounds(), controller)),
            Update::Stones([game.walls(), game.stones()].concat()),
            Update::Walls(game.walls().len() as u32),
            Update::Watching(members.watching()),
            Update::Line(members.line.waiting().count() as u32),
            Update::Tallies(tallies(members)),
            Update::Match(match_status),
            Update::Today(room.play.matches().map(today).unwrap_or_default()),
            Update::Party(room.play.rounds().and_then(|_| party_round(game))),
        ],
        personal: personal(members, controller),
        events,
    };
    if is_needed || feed.is_news(&publication) {
        feed.write(publication);
    }
}

fn ask_store(room: &mut Room) {
    let requests = &mut room.members.mail.for_store;
    let settings = room.game.settings();
    for player in room.members.seats.players_mut() {
        if !settings.is_party()
            && let Some(request) = player.client_mut().and_then(Client::ask_for_best)
        {
            requests.push(StoreRequest::LookUpBest(settings.clone(), request));
        }
    }
    // A result must reach the store before the question that is to count it.
    if let Some(matches) = room.play.matches_mut().ok().filter(|_| !settings.solo)
        && matches.state() != MatchState::Playing
        && !matches.has_new_result()
        && let Some(slot) = matches.today.refresh(room.clock.now())
    {
        requests.push(StoreRequest::LookUpToday(room.name.clone(), slot));
    }
}

fn frame(game: &Game, members: &Members) -> Frame {
    let mut snakes = Vec::with_capacity(game.snakes().len());
    for (seat, player) in members.seats.iter() {
        let Some(snake) = game.snakes().get(&seat) else {
            continue;
        };
        let mut frame = snake.frame(seat, game.board());
        if let Some(client) = player.client() {
            frame.lead = client.latency.lead();
            // Every turn that has come and is no longer queued has been taken or dropped. The client
            // knows how many it has sent, so this tells it which to go on predicting with.
            frame.turns_done = client.turns_received.wrapping_sub(snake.turns.len() as u8);
        }
        snakes.push(frame);
    }
    Frame {
        tick: game.tick(),
        snakes,
        fruit: game.fruit().to_vec(),
    }
}

fn party_round(game: &Game) -> Option<PartyRound> {
    let round = game.party_round()?;
    let with_fangs = game.snakes().iter().filter(|(_, snake)| snake.has_fang);
    Some(PartyRound {
        mode: round.mode.clone(),
        map: round.map.clone().map(Into::into),
        gold: game.gold().to_vec(),
        fangs: with_fangs.map(|(&seat, _)| seat).collect(),
    })
}

fn roster(
    members: &Members,
    rounds: Option<&Rounds>,
    controller: Option<PlayerId>,
) -> Vec<PlayerInfo> {
    let mut roster = Vec::new();
    for (seat, player) in members.seats.iter() {
        let score = rounds.map(|rounds| rounds.score_of_side(player));
        let score = score.unwrap_or_default();
        roster.push(PlayerInfo {
            seat,
            id: player.id,
            name: player.name.clone(),
            bot: !player.is_person(),
            away: player.is_away(),
            ping_ms: player.client().and_then(|client| client.latency.ping_ms()),
            wins: score.wins,
            colour: player.shown_colour(),
            team: player.team,
            ready: members.settings().has_matches() && player.is_ready(),
            owner: controller == Some(player.id),
            points: score.points,
        });
    }
    roster
}

fn tallies(members: &Members) -> Vec<TallyInfo> {
    let mut tallies = Vec::new();
    for (seat, player) in members.seats.iter() {
        let tally = if members.settings().has_matches() {
            player.tally.describe(seat)
        } else {
            player.tally.describe_total(seat)
        };
        if player.tally.kills > 0 || player.tally.fruit > 0 {
            tallies.push(tally);
        }
    }
    tallies
}

fn match_status(room: &Room, matches: &MatchRoom) -> MatchStatus {
    MatchStatus {
        first_to: room.settings().first_to,
        state: matches.state(),
        round: matches.rounds().map_or(0, Rounds::number),
        locked: matches.is_locked,
        resumes_in: room.clock.resumes_in(),
        results: matches.results.clone(),
        note: notes::current(matches, &room.members, &room.clock),
        teams: teams(&room.members, matches.rounds()),
        has_stand_in: ownership::has_stand_in(&room.members),
        unused: None,
    }
}

/// Lists the teams that have players, or have had some in this match.
fn teams(members: &Members, rounds: Option<&Rounds>) -> Vec<TeamScore> {
    let mut teams = Vec::new();
    for team in Team::all(members.settings().teams) {
        let score = rounds.and_then(|rounds| rounds.team_scores.get(&team));
        let is_member = |player: &Player| player.team == Some(team);
        let mut in_match = members.former.iter().filter(|player| player.has_played);
        if score.is_some() || members.seats.players().any(is_member) || in_match.any(is_member) {
            teams.push(score.copied().unwrap_or_default().of_team(team));
        }
    }
    teams
}

/// No screen has room for them during a match.
fn today(matches: &MatchRoom) -> Today {
    match matches.state() {
        MatchState::Playing => Today::default(),
        _ => matches.today.latest.clone(),
    }
}

fn personal(members: &Members, controller: Option<PlayerId>) -> BTreeMap<PlayerId, Personal> {
    let mut by_id = BTreeMap::new();
    for player in members.seats.players() {
        let Some(client) = player.client() else {
            continue;
        };
        let mut personal = Personal {
            best: client.best(),
            lead_ms: client.latency.lead_ms(),
            ..Personal::default()
        };
        if let Life::Out {
            score, saved_score, ..
        } = player.life()
        {
            personal.last_score = Some(*score);
            personal.saved_score = saved_score.get().cloned();
        }
        if personal != Personal::default() {
            by_id.insert(player.id, personal);
        }
    }
    // Someone who is away keeps their place, but is not counted in anyone else's.
    let mut place = 1;
    for player in members.line.iter() {
        let personal = Personal {
            place_in_line: Some(place),
            has_controls: controller == Some(player.id),
            ..Personal::default()
        };
        by_id.insert(player.id, personal);
        place += u32::from(!player.is_away());
    }
    by_id
}
