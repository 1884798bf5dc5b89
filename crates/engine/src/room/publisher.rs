//! Puts a room's state into the protocol's messages, and writes them to its feed.

use std::collections::BTreeMap;

use snake_protocol::{
    ChatLine, Death, Frame, MatchStatus, Outcome, Personal, Phase, PlayerId, PlayerInfo, RoomInfo,
    Status, TallyInfo, Update,
};

use super::{
    feed::{Feed, Publication},
    matches::Matches,
    members::Members,
    player::{Life, Player},
};
use crate::game::{Crash, Game};

/// What a room says of itself, beyond its game and its members.
pub struct Headlines {
    pub info: RoomInfo,
    pub status: Status,
    pub match_status: Option<MatchStatus>,
}

#[derive(Default)]
pub struct Publisher {
    /// Deaths, outcomes and chat since the last frame.
    events: Vec<Update>,
    /// The latest, which stands for as long as a round is over.
    outcome: Option<Outcome>,
    frame_requested: bool,
}

impl Publisher {
    pub fn report_crash(&mut self, crash: Crash, members: &Members) {
        let Some(player) = members.in_seat(crash.seat) else {
            return;
        };
        let killer = crash.by.and_then(|seat| members.in_seat(seat));
        self.events.push(Update::Death(Death {
            id: player.id,
            name: player.name.clone(),
            cause: crash.cause,
            by: killer.map(|killer| killer.id),
            at: crash.at,
            score: crash.score,
        }));
    }

    pub fn report_outcome(&mut self, outcome: Outcome) {
        self.events.push(Update::Outcome(outcome));
        self.outcome = Some(outcome);
    }

    pub fn report_chat(&mut self, line: ChatLine) {
        self.events.push(Update::Chat(line));
    }

    /// Something has changed that clients must see even if the game is paused.
    pub fn request_frame(&mut self) {
        self.frame_requested = true;
    }

    pub fn is_frame_requested(&self) -> bool {
        self.frame_requested
    }

    pub fn publish(
        &mut self,
        feed: &mut Feed,
        headlines: Headlines,
        game: &Game,
        members: &Members,
        matches: Option<&Matches>,
    ) {
        let Headlines {
            info,
            status,
            match_status,
        } = headlines;
        self.frame_requested = false;
        let is_round_over = status.round.is_some_and(|round| round.phase == Phase::Over);
        feed.write(Publication {
            outcome: self.outcome.filter(|_| is_round_over),
            frame: frame(game, members),
            state: vec![
                Update::Room(info),
                Update::Status(status),
                Update::Roster(roster(members, matches)),
                Update::Stones([game.walls(), game.stones()].concat()),
                Update::Walls(game.walls().len() as u32),
                Update::Watching(members.watching()),
                Update::Tallies(tallies(game, members)),
                Update::Match(match_status),
            ],
            events: std::mem::take(&mut self.events),
            personal: personal(members),
        });
    }
}

fn frame(game: &Game, members: &Members) -> Frame {
    let mut snakes = Vec::with_capacity(game.snakes().len());
    for (seat, player) in members.seated() {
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

fn roster(members: &Members, matches: Option<&Matches>) -> Vec<PlayerInfo> {
    let owner = matches.and_then(|_| members.owner()).map(|owner| owner.id);
    let wins_of = |player: &Player| match matches {
        Some(matches) => matches.score.wins_of(player),
        None => player.wins,
    };
    let players = members.seated().map(|(seat, player)| PlayerInfo {
        seat,
        id: player.id,
        name: player.name.clone(),
        bot: !player.is_person(),
        away: player.is_away(),
        ping_ms: player
            .client
            .as_ref()
            .and_then(|client| client.latency.ping_ms()),
        wins: wins_of(player),
        colour: player.shown_colour(),
        team: player.team,
        ready: matches.is_some() && player.is_ready(),
        owner: owner == Some(player.id),
    });
    players.collect()
}

fn tallies(game: &Game, members: &Members) -> Vec<TallyInfo> {
    let mut tallies = Vec::new();
    for (seat, player) in members.seated() {
        let mut tally = player.tally.describe(seat);
        if !game.settings().has_matches() {
            tally.fruit = 0;
            tally.round_fruit = 0;
        }
        if tally.kills > 0 || tally.fruit > 0 {
            tallies.push(tally);
        }
    }
    tallies
}

fn personal(members: &Members) -> BTreeMap<PlayerId, Personal> {
    let mut by_id = BTreeMap::new();
    for (_, player) in members.seated() {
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
    for (place, id) in (1..).zip(members.line().ids()) {
        by_id.insert(
            id,
            Personal {
                place_in_line: Some(place),
                ..Personal::default()
            },
        );
    }
    by_id
}
