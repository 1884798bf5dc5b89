//! What a room knows of the program at the far end of a player's connection.

use std::{
    fmt::Display,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use snake_protocol::{PlayerId, Role, Text, connection::Acknowledged};

use super::presence::Presence;
use crate::{
    game::Game,
    room::{
        identity::{Digest, Profile},
        lag::{latency::Latency, stall_guard::StallGuard},
        requests::{BestRequest, FinishedRun, SavedScoreSlot},
    },
};

pub struct Client {
    pub profile: Profile,
    /// The program that this one took over from had this token.
    pub replaced_token: Option<Digest>,
    /// This goes up when a new connection takes over.
    pub generation: u32,
    pub presence: Presence,
    pub is_ready: bool,
    pub notices: Vec<Text>,
    /// The best score is for the room's settings. There is none until the store has been asked.
    best: Option<Arc<AtomicU32>>,
    /// Turns are counted on each connection, modulo 256.
    pub turns_received: u8,
    pub latency: Latency,
    pub stall_guard: StallGuard,
}

impl Client {
    pub fn new(profile: Profile, presence: Presence) -> Self {
        Self {
            profile,
            replaced_token: None,
            generation: 0,
            presence,
            is_ready: false,
            notices: Vec::new(),
            best: None,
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
        self.stall_guard.turns_sent = None;
    }

    /// Another program takes over for the same player.
    pub fn hand_to(&mut self, profile: Profile) {
        self.replaced_token = Some(self.profile.token);
        self.profile = profile;
        self.forget_best();
        self.reconnect();
    }

    pub fn is_person(&self) -> bool {
        self.profile.role == Role::Person
    }

    pub fn tell(&mut self, text: impl Display) {
        let text = Text::new(text);
        if !self.notices.contains(&text) {
            self.notices.push(text);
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

    pub fn forget_best(&mut self) {
        self.best = None;
    }

    /// Returns None if the store has been asked already.
    pub fn ask_for_best(&mut self) -> Option<BestRequest> {
        if self.best.is_some() {
            return None;
        }
        Some(BestRequest {
            name: self.profile.given_name.clone(),
            bot: !self.is_person(),
            best: self.best.insert(Arc::default()).clone(),
        })
    }

    pub fn finish_run(&self, id: PlayerId, score: u32, saved_score: SavedScoreSlot) -> FinishedRun {
        if let Some(best) = &self.best {
            best.fetch_max(score, Relaxed);
        }
        FinishedRun {
            id,
            name: self.profile.given_name.clone(),
            bot: !self.is_person(),
            score,
            saved_score,
        }
    }
}
