//! One player in a room: a client or a bot, and where they are in their life there.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use snake_protocol::{
    Colour, Join, Name, PlayerId, Role, SavedScore, Seat, Team, Token, Version,
    connection::Acknowledged,
};

use super::{latency::Latency, stall_guard::StallGuard};
use crate::{game::Game, scoring::Tally};

/// An absence is forgotten after this long back in the game.
const FORGIVE_AFTER: Duration = Duration::from_secs(30);
const GONE_AFTER: Duration = Duration::from_secs(3);

pub struct Player {
    pub id: PlayerId,
    /// Numbered, if someone here had it already.
    pub name: Name,
    /// None for the server's own bots.
    pub client: Option<Client>,
    life: Life,
    /// Time spent able to play since the last key.
    pub idle: Duration,
    /// Rounds that have started since the last key.
    pub idle_rounds: u8,
    /// Its own, which a team's takes the place of.
    pub colour: Colour,
    pub team: Option<Team>,
    /// These three are of this match, or since joining a room without matches.
    pub has_played: bool,
    pub wins: u32,
    pub tally: Tally,
    /// It had a seat when this round started.
    pub is_in_round: bool,
    /// In a timed round, since its last run ended.
    pub time_out: Duration,
}

/// Who wins a round.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Team(Team),
    Player(PlayerId),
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

/// Where the score table puts its answer about one run, in its own time and from its own thread.
pub type SavedScoreSlot = Arc<OnceLock<SavedScore>>;

/// A client's run, for the score table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FinishedRun {
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    pub score: u32,
    pub saved_score: SavedScoreSlot,
}

impl FinishedRun {
    /// Only the first answer counts.
    pub fn set_saved_score(&self, saved_score: SavedScore) {
        self.saved_score.get_or_init(|| saved_score);
    }
}

/// A question for the score table: the best score under this name.
pub struct BestRequest {
    pub name: Name,
    pub bot: bool,
    best: Arc<AtomicU32>,
}

impl BestRequest {
    pub fn answer(&self, score: u32) {
        self.best.fetch_max(score, Relaxed);
    }
}

/// What a room knows of the program at the far end of a player's connection.
pub struct Client {
    /// Without any number added to tell it from another.
    given_name: Name,
    is_script: bool,
    /// An older client cannot say that it is ready, or give an owner's commands.
    pub knows_matches: bool,
    /// Before the server restarted.
    pub was_owner: bool,
    pub wanted_colour: Option<Colour>,
    pub ready: bool,
    /// With the room's settings. None until the score table has been asked.
    best: Option<Arc<AtomicU32>>,
    pub token: Token,
    /// Goes up when a new connection takes over.
    pub generation: u32,
    pub presence: Presence,
    /// On this connection, modulo 256.
    pub turns_received: u8,
    pub latency: Latency,
    pub stall_guard: StallGuard,
}

/// The times are on the room's clock.
#[derive(Clone, Copy)]
pub enum Presence {
    Present {
        last_heard: Duration,
    },
    /// The connection is lost or silent, and the seat is being held.
    Away {
        since: Duration,
        is_lost: bool,
    },
}

impl Client {
    pub fn new(join: &Join, version: Version, token: Token, now: Duration) -> Self {
        Self {
            given_name: join.name.clone(),
            is_script: join.role == Role::Script,
            knows_matches: version.has_matches(),
            was_owner: false,
            wanted_colour: join.colour,
            ready: false,
            best: None,
            token,
            generation: 0,
            presence: Presence::Present { last_heard: now },
            turns_received: 0,
            latency: Latency::default(),
            stall_guard: StallGuard::default(),
        }
    }

    pub fn on_acknowledged(&mut self, beat: Acknowledged, game: &Game, now: Duration) {
        self.latency.record(beat.round_trip, now);
        self.stall_guard
            .on_acknowledged(beat.tick, self.latency.lead(), game);
    }

    /// Whether its snake should stop short of an obstacle in the coming tick.
    pub fn needs_protection(&mut self, game: &Game, now: Duration) -> bool {
        self.stall_guard.protects(self.latency.lead(), game, now)
    }

    pub fn best(&self) -> u32 {
        self.best.as_ref().map_or(0, |best| best.load(Relaxed))
    }

    /// For when the room's settings change.
    pub fn forget_best(&mut self) {
        self.best = None;
    }

    /// None if it has been asked already.
    pub fn ask_for_best(&mut self) -> Option<BestRequest> {
        if self.best.is_some() {
            return None;
        }
        Some(BestRequest {
            name: self.given_name.clone(),
            bot: self.is_script,
            best: self.best.insert(Arc::default()).clone(),
        })
    }

    /// A new connection takes the place of the old.
    pub fn reconnect(&mut self) {
        self.generation += 1;
        self.turns_received = 0;
        self.latency = Latency::default();
    }
}

impl Player {
    pub fn new(id: PlayerId, name: Name, client: Option<Client>) -> Self {
        Self {
            id,
            name,
            client,
            life: Life::InLine,
            idle: Duration::ZERO,
            idle_rounds: 0,
            colour: Colour::default(),
            team: None,
            has_played: false,
            wins: 0,
            tally: Tally::default(),
            is_in_round: false,
            time_out: Duration::ZERO,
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
        self.team.map_or(Side::Player(self.id), Side::Team)
    }

    /// As everyone sees it.
    pub fn shown_colour(&self) -> Colour {
        self.team.map_or(self.colour, Team::colour)
    }

    /// Whoever has no way to say so always is.
    pub fn is_ready(&self) -> bool {
        self.client
            .as_ref()
            .is_none_or(|client| client.ready || !client.knows_matches)
    }

    pub fn presence(&self) -> Option<Presence> {
        Some(self.client.as_ref()?.presence)
    }

    pub fn is_away(&self) -> bool {
        matches!(self.presence(), Some(Presence::Away { .. }))
    }

    pub fn set_presence(&mut self, presence: Presence) {
        if let Some(client) = &mut self.client {
            client.presence = presence;
        }
    }

    /// Whether its client is not coming back as things are: the connection is lost, or has been
    /// silent for longer than a client waits before it makes another.
    pub fn is_gone(&self, now: Duration) -> bool {
        match self.presence() {
            Some(Presence::Away { since, is_lost }) => is_lost || now - since >= GONE_AFTER,
            Some(Presence::Present { .. }) | None => false,
        }
    }

    /// An absence is timed from its start, even if the connection is lost only later.
    pub fn mark_away(&mut self, now: Duration, is_lost: bool) {
        let since = match self.presence() {
            Some(Presence::Away { since, .. }) => since,
            _ => now,
        };
        self.set_presence(Presence::Away { since, is_lost });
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

    pub fn take_seat(&mut self, seat: Seat, now: Duration) {
        self.life = Life::AwaitingSnake(seat);
        self.reset_idleness();
        // Those in line acknowledge too seldom to have been heard lately.
        self.set_presence(Presence::Present { last_heard: now });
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
        self.wins = 0;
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
        self.has_played = true;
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
        self.time_out = Duration::ZERO;
        self.tally.add_run(score);
        let client = self.client.as_ref()?;
        if let Some(best) = &client.best {
            best.fetch_max(score, Relaxed);
        }
        Some(FinishedRun {
            id: self.id,
            name: client.given_name.clone(),
            bot: client.is_script,
            score,
            saved_score,
        })
    }
}
