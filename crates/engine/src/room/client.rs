//! What a room knows of the program at the far end of a player's connection.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use snake_protocol::{Colour, Name, PlayerId, Role, Token, connection::Acknowledged};

use super::{
    identity::{Applicant, Identity},
    latency::Latency,
    outbox::{BestRequest, FinishedRun, SavedScoreSlot},
    stall_guard::StallGuard,
};
use crate::game::Game;

/// After this long in silence, a client that could still run would have made another connection.
const GONE_AFTER: Duration = Duration::from_secs(3);

pub struct Client {
    /// Without any number added to tell it from another.
    given_name: Name,
    pub is_script: bool,
    pub has_key: bool,
    pub speaker: Identity,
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
    /// When its player last pressed a key, arrived or came back.
    pub last_active: Duration,
    /// On this connection, modulo 256.
    pub turns_received: u8,
    pub latency: Latency,
    pub stall_guard: StallGuard,
}

/// The times are on the room's clock.
#[derive(Clone, Copy)]
pub enum Presence {
    Present { last_heard: Duration },
    Away(Absence),
}

/// The connection is lost or silent, and the seat or the place in line is being held.
#[derive(Clone, Copy)]
pub struct Absence {
    since: Duration,
    pub is_lost: bool,
    /// The time since then, less any pause.
    pub held_for: Duration,
}

impl Absence {
    /// Whether the client is not coming back on this connection.
    pub fn is_final(self, now: Duration) -> bool {
        self.is_lost || now - self.since >= GONE_AFTER
    }
}

impl Client {
    pub fn new(applicant: &Applicant, now: Duration) -> Self {
        let join = applicant.join;
        Self {
            given_name: applicant.given_name(),
            is_script: join.role == Role::Script,
            has_key: join.key.is_some(),
            speaker: applicant.speaker(),
            was_owner: false,
            wanted_colour: join.colour,
            ready: false,
            best: None,
            token: applicant.new_token,
            generation: 0,
            presence: Presence::Present { last_heard: now },
            last_active: now,
            turns_received: 0,
            latency: Latency::default(),
            stall_guard: StallGuard::default(),
        }
    }

    /// A new connection from the same program takes the place of the old.
    pub fn reconnect(&mut self) {
        self.generation += 1;
        self.turns_received = 0;
        self.latency = Latency::default();
    }

    /// Another program takes over for the same player, who is still away until it is heard from.
    pub fn replace_with(&mut self, new: Self) {
        *self = Self {
            was_owner: self.was_owner,
            ready: self.ready,
            generation: self.generation + 1,
            presence: self.presence,
            stall_guard: std::mem::take(&mut self.stall_guard),
            ..new
        };
    }

    pub fn absence(&self) -> Option<Absence> {
        match self.presence {
            Presence::Present { .. } => None,
            Presence::Away(absence) => Some(absence),
        }
    }

    /// An absence is timed from its start, even if the connection is lost only later.
    pub fn mark_away(&mut self, now: Duration, is_lost: bool) {
        let absence = self.absence().unwrap_or(Absence {
            since: now,
            is_lost,
            held_for: Duration::ZERO,
        });
        self.presence = Presence::Away(Absence { is_lost, ..absence });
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

    /// For when the room's settings change, or the score table has.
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

    pub fn finish_run(&self, id: PlayerId, score: u32, saved_score: SavedScoreSlot) -> FinishedRun {
        if let Some(best) = &self.best {
            best.fetch_max(score, Relaxed);
        }
        FinishedRun {
            id,
            name: self.given_name.clone(),
            bot: self.is_script,
            score,
            saved_score,
        }
    }
}
