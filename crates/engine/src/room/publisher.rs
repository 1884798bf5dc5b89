//! Puts a room's state into the protocol's messages, and writes them to its feed.

use std::collections::BTreeMap;

use snake_protocol::{
    Frame, MatchState, MatchStatus, Personal, Phase, PlayerId, PlayerInfo, Status, TallyInfo, Team,
    TeamScore, Tonight, Update,
};

use super::{
    client::Client,
    evening::Evening,
    feed::{Addressed, Feed, Publication},
    notes,
    outbox::StoreRequest,
    player::{Life, Side},
    rounds::{RoundState, SideScore},
    state::RoomState,
};

/// In a pause there is a frame only if something has changed, or a client is owed one.
pub fn publish(room: &mut RoomState, feed: &mut Feed) {
    let is_needed = std::mem::take(&mut room.outbox.is_frame_owed) || !room.is_paused();
    if is_needed {
        for player in room.members.seats.players_mut() {
            player.update_latency(room.game.period(), room.clock);
        }
    }
    ask_store(room);

    let game = &room.game;
    let status = Status {
        period_ns: game.period().as_nanos() as u32,
        paused: room.is_paused(),
        round: room.format.round().map(|round| round.describe(game)),
        resumes_in: room.pause.seconds_left(room.clock),
    };
    let is_round_over = status.round.is_some_and(|round| round.phase == Phase::Over);
    let evening = room.format.evening();
    let match_status = evening.map(|evening| match_status(room, evening));
    let publication = Publication {
        outcome: room.outbox.outcome.filter(|_| is_round_over),
        frame: frame(room),
        board: game.board(),
        tails_stay: !game.tails_move(),
        state: vec![
            Update::Room(room.info()),
            Update::Status(status),
            Update::Roster(roster(room)),
            Update::Stones([game.walls(), game.stones()].concat()),
            Update::Walls(game.walls().len() as u32),
            Update::Watching(room.members.watching()),
            Update::Tallies(tallies(room)),
            Update::Match(match_status.clone()),
            Update::Tonight(evening.map(tonight).unwrap_or_default()),
        ],
        personal: personal(room),
        events: take_events(room, match_status),
    };
    if is_needed || feed.is_news(&publication) {
        feed.write(publication);
    }
}

fn ask_store(room: &mut RoomState) {
    let requests = &mut room.outbox.for_store;
    let settings = room.game.settings();
    for player in room.members.seats.players_mut() {
        if let Some(request) = player.client.as_mut().and_then(Client::ask_for_best) {
            requests.push(StoreRequest::LookUpBest(settings.clone(), request));
        }
    }
    if let Ok(evening) = room.format.evening_mut()
        && evening.current.state() != MatchState::Playing
        && !settings.solo
        && let Some(slot) = evening.tonight.refresh(room.clock)
    {
        requests.push(StoreRequest::LookUpTonight(room.name.clone(), slot));
    }
}

fn take_events(room: &mut RoomState, status: Option<MatchStatus>) -> Vec<Addressed> {
    // Every client can show a pause in play for itself.
    let is_plain_pause =
        |status: &MatchStatus| status.state == MatchState::Playing && room.pause.is_asked_for();
    let status = status.filter(|status| !is_plain_pause(status));
    let outbox = &mut room.outbox;
    outbox.report_note(status.and_then(|status| Some(status.note?.text)));
    outbox.report_match_problem();

    let mut events: Vec<Addressed> = outbox.events.drain(..).map(|one| (None, one)).collect();
    for (id, text) in room.members.take_notices() {
        events.push((Some(id), Update::Notice(text)));
    }
    events
}

fn frame(room: &RoomState) -> Frame {
    let game = &room.game;
    let mut snakes = Vec::with_capacity(game.snakes().len());
    for (seat, player) in room.members.seats.iter() {
        let Some(snake) = game.snakes().get(&seat) else {
            continue;
        };
        let mut frame = snake.frame(seat, game.board());
        if let Some(client) = &player.client {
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

fn score_of(room: &RoomState, side: Side) -> SideScore {
    let rounds = room.format.rounds();
    rounds.map_or_else(SideScore::default, |rounds| rounds.score_of(side))
}

fn roster(room: &RoomState) -> Vec<PlayerInfo> {
    let mut roster = Vec::new();
    for (seat, player) in room.members.seats.iter() {
        let score = score_of(room, player.side());
        let client = player.client.as_ref();
        roster.push(PlayerInfo {
            seat,
            id: player.id,
            name: player.name.clone(),
            bot: !player.is_person(),
            away: player.is_away(),
            ping_ms: client.and_then(|client| client.latency.ping_ms()),
            wins: score.wins,
            colour: player.shown_colour(),
            team: player.team,
            ready: room.settings().has_matches() && player.is_ready(),
            owner: room.controller() == Some(player.id),
            points: score.points,
        });
    }
    roster
}

fn tallies(room: &RoomState) -> Vec<TallyInfo> {
    let mut tallies = Vec::new();
    for (seat, player) in room.members.seats.iter() {
        let tally = if room.settings().has_matches() {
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

fn match_status(room: &RoomState, evening: &Evening) -> MatchStatus {
    let state = evening.current.state();
    let round = evening.current.rounds().map_or(0, |rounds| {
        let is_under_way = !matches!(rounds.state, RoundState::Over { .. });
        rounds.played + u32::from(is_under_way)
    });
    MatchStatus {
        first_to: room.settings().first_to,
        state,
        round,
        locked: evening.lock.is_some(),
        resumes_in: room.pause.seconds_left(room.clock),
        results: evening.results.clone(),
        note: notes::current(room, evening),
        teams: teams(room),
        has_stand_in: evening.ownership.has_stand_in(&room.members),
        deed: evening.ownership.deed(),
    }
}

/// Those that have players, or have had some in this match.
fn teams(room: &RoomState) -> Vec<TeamScore> {
    let members = &room.members;
    let mut teams = Vec::new();
    for team in Team::all(room.settings().teams) {
        let seated = members.seats.players().map(|player| player.team);
        let departed = members.departed.in_match().map(|record| record.team);
        let SideScore { wins, points } = score_of(room, Side::Team(team));
        if wins > 0 || seated.chain(departed).any(|theirs| theirs == Some(team)) {
            teams.push(TeamScore { team, wins, points });
        }
    }
    teams
}

/// No screen has room for them during a match.
fn tonight(evening: &Evening) -> Tonight {
    match evening.current.state() {
        MatchState::Playing => Tonight::default(),
        _ => evening.tonight.latest.clone(),
    }
}

fn personal(room: &RoomState) -> BTreeMap<PlayerId, Personal> {
    let mut by_id = BTreeMap::new();
    for player in room.members.seats.players() {
        let Some(client) = &player.client else {
            continue;
        };
        let mut personal = Personal {
            best: client.best(),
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
    for player in room.members.line.iter() {
        let personal = Personal {
            place_in_line: Some(place),
            has_controls: room.controller() == Some(player.id),
            ..Personal::default()
        };
        by_id.insert(player.id, personal);
        place += u32::from(!player.is_away());
    }
    by_id
}
