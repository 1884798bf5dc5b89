//! One player in a room: a client or a bot, and where they are in their life there.

use std::time::Duration;

use snake_protocol::{Colour, Name, PlayerId, Seat, Team};

use super::{
    client::{Absence, Client, Presence},
    identity::Identity,
    outbox::{FinishedRun, SavedScoreSlot},
};
use crate::scoring::Tally;

/// An absence is forgotten after this long back in the game.
const FORGIVE_AFTER: Duration = Duration::from_secs(30);

pub struct Player {
    pub id: PlayerId,
    /// Nobody else in the room has it.
    pub identity: Identity,
    /// Numbered, if someone here had it already.
    pub name: Name,
    /// None for the server's own bots.
    pub client: Option<Client>,
    life: Life,
    /// Lower for those who have had their seats longer.
    pub seating_order: u64,
    /// Time spent able to play since the last key.
    pub idle: Duration,
    /// Rounds that have started since the last key.
    pub idle_rounds: u8,
    /// Its own, which a team's takes the place of.
    pub colour: Colour,
    pub team: Option<Team>,
    /// These two are of this match, or since first joining a room without matches.
    pub has_played: bool,
    pub tally: Tally,
    /// It had a seat when this round started.
    pub is_in_round: bool,
}

/// Who wins a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Team(Team),
    Player(Identity),
}

impl Side {
    pub fn of(identity: Identity, team: Option<Team>) -> Self {
        team.map_or(Self::Player(identity), Self::Team)
    }
}

/// A run is one snake's life, from its first spawn to its score.
///
/// ```text
/// InLine → AwaitingSnake → Playing → Lifted → Resumed
///                ↑            ↓        ↓        ↓
///                └────────── Out ←─────┴────────┘
/// ```
#[derive(Debug)]
pub enum Life {
    InLine,
    /// A snake is due, as soon as there is a safe place for it or a round to put it in.
    AwaitingSnake(Seat),
    Playing(Seat),
    /// The snake is off the board because its player went away, and is due back when they are.
    Lifted(Seat),
    /// Playing on after being lifted. Another absence soon after this would end the run.
    Resumed {
        seat: Seat,
        since: Duration,
    },
    /// Until the player asks to play again, or the next round starts.
    Out {
        seat: Seat,
        score: u32,
        saved_score: SavedScoreSlot,
    },
}

impl Player {
    pub fn new(id: PlayerId, identity: Identity, name: Name, client: Option<Client>) -> Self {
        Self {
            id,
            identity,
            name,
            client,
            life: Life::InLine,
            seating_order: 0,
            idle: Duration::ZERO,
            idle_rounds: 0,
            colour: Colour::default(),
            team: None,
            has_played: false,
            tally: Tally::default(),
            is_in_round: false,
        }
    }

    pub fn life(&self) -> &Life {
        &self.life
    }

    pub fn seat(&self) -> Option<Seat> {
        match self.life {
            Life::InLine => None,
            Life::AwaitingSnake(seat)
            | Life::Playing(seat)
            | Life::Lifted(seat)
            | Life::Resumed { seat, .. }
            | Life::Out { seat, .. } => Some(seat),
        }
    }

    pub fn is_on_board(&self) -> bool {
        matches!(self.life, Life::Playing(_) | Life::Resumed { .. })
    }

    pub fn is_server_bot(&self) -> bool {
        self.client.is_none()
    }

    /// Neither one of the server's bots nor a client's script.
    pub fn is_person(&self) -> bool {
        self.client.as_ref().is_some_and(|client| !client.is_script)
    }

    pub fn side(&self) -> Side {
        Side::of(self.identity, self.team)
    }

    /// As everyone sees it.
    pub fn shown_colour(&self) -> Colour {
        self.team.map_or(self.colour, Team::colour)
    }

    /// Whoever has no way to say so always is.
    pub fn is_ready(&self) -> bool {
        self.client.as_ref().is_none_or(|client| client.ready)
    }

    pub fn absence(&self) -> Option<Absence> {
        self.client.as_ref()?.absence()
    }

    pub fn is_away(&self) -> bool {
        self.absence().is_some()
    }

    pub fn reset_idleness(&mut self) {
        self.idle = Duration::ZERO;
        self.idle_rounds = 0;
    }

    /// The seat of a snake that would be lifted, rather than lost, if its player went away now.
    pub fn seat_to_lift(&self, now: Duration) -> Option<Seat> {
        match self.life {
            Life::Playing(seat) => Some(seat),
            Life::Resumed { seat, since } if now - since >= FORGIVE_AFTER => Some(seat),
            _ => None,
        }
    }

    pub fn count_turn(&mut self) {
        self.reset_idleness();
        if let Some(client) = &mut self.client {
            client.turns_received = client.turns_received.wrapping_add(1);
        }
    }

    /// Brings the ping and the lead up to date for a frame. Only a person draws a snake ahead.
    pub fn update_latency(&mut self, period: Duration, now: Duration) {
        let needs_lead = self.is_person() && self.is_on_board();
        if let Some(client) = &mut self.client {
            client.latency.update_ping(now);
            if needs_lead {
                client.latency.update_lead(period);
            }
        }
    }

    // These are all the ways in which a life changes.

    /// For someone who is not away.
    pub fn take_seat(&mut self, seat: Seat, now: Duration) {
        self.life = Life::AwaitingSnake(seat);
        self.reset_idleness();
        // Those in line acknowledge too seldom to have been heard lately.
        if let Some(client) = &mut self.client {
            client.presence = Presence::Present { last_heard: now };
        }
    }

    pub fn give_up_seat(&mut self) {
        self.life = Life::InLine;
        self.is_in_round = false;
        self.tally.round_fruit = 0;
    }

    /// Between matches, when it has no snake.
    pub fn start_afresh(&mut self, seat: Option<Seat>) {
        self.life = seat.map_or(Life::InLine, Life::AwaitingSnake);
        self.is_in_round = false;
        self.has_played = false;
        self.tally = Tally::default();
        self.reset_idleness();
    }

    pub fn ask_for_snake(&mut self) {
        if let Life::Out { seat, .. } = self.life {
            self.life = Life::AwaitingSnake(seat);
        }
    }

    pub fn on_spawned(&mut self, seat: Seat) {
        self.life = Life::Playing(seat);
    }

    pub fn on_resumed(&mut self, seat: Seat, now: Duration) {
        self.life = Life::Resumed { seat, since: now };
    }

    pub fn on_lifted(&mut self, seat: Seat) {
        self.life = Life::Lifted(seat);
    }

    /// The snake was taken away before it had moved, so that was no run.
    pub fn on_run_cancelled(&mut self, seat: Seat) {
        self.life = Life::AwaitingSnake(seat);
    }

    /// Returns the run, unless it was one of the server's bots', which are not ranked.
    pub fn on_run_ended(&mut self, seat: Seat, score: u32) -> Option<FinishedRun> {
        let saved_score = SavedScoreSlot::default();
        self.life = Life::Out {
            seat,
            score,
            saved_score: saved_score.clone(),
        };
        self.tally.add_run(score);
        let client = self.client.as_ref()?;
        Some(client.finish_run(self.id, score, saved_score))
    }
}
