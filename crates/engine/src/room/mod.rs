//! A room: who is in it, and what happens to their snakes. It is plain state, with no socket and
//! no clock but its own count of the waits that it has asked for.
//!
//! [`Room::beat`] moves it on, and the other methods are what a client can do to it. Each hands
//! the room's state to the module that has those rules.

// The rules, each as functions of a `RoomState`.
mod absence;
mod controls;
mod entry;
mod intents;
mod notes;
mod play;
mod publisher;
mod seating;
mod setup;

// The state, and its parts.
mod bots;
mod chat;
mod client;
mod colours;
mod departed;
mod evening;
mod feed;
mod format;
mod identity;
mod latency;
mod line;
mod lock;
mod matches;
mod members;
mod names;
mod outbox;
mod ownership;
mod patience;
mod pause;
mod player;
mod quota;
mod results;
mod rounds;
mod runs;
mod seats;
mod shared_update;
mod spectators;
mod stall_guard;
mod state;
mod tonight;

#[cfg(test)]
mod tests;

use std::time::Duration;

use snake_protocol::{
    ChatLine, Intent, Invalid, Listing, Name, Refusal, RoomInfo, Settings, Update,
    connection::Acknowledged, limits::HEARTBEAT,
};

use crate::game::Game;
use departed::Dismissal;
pub use feed::{Cursor, Feed, LONG_UPDATE_BYTES};
pub use identity::{Applicant, BOOT_ID_BYTES, Identity};
use matches::Input;
pub use members::MemberHandle;
pub use outbox::{BestRequest, FinishedRun, ProblemSlot, StoreRequest, TonightSlot};
pub use quota::Quota;
use rounds::RoundState;
use state::RoomState;

/// For how long a match room outlasts its people.
const DORMANCY: Duration = Duration::from_secs(15 * 60);

pub struct Room {
    state: RoomState,
    next_tick_at: Duration,
    /// Since when a match room has been waiting, empty, for its people to come back.
    dormant_since: Option<Duration>,
    /// It has been told to close as soon as it is empty.
    is_closing: bool,
}

impl Room {
    pub fn new(info: RoomInfo, seed: Option<u64>, mut quota: Quota) -> Result<Self, Refusal> {
        quota.pay_for(&info.settings)?;
        Ok(Self {
            state: RoomState::new(info, seed, quota)?,
            next_tick_at: Duration::ZERO,
            dormant_since: None,
            is_closing: false,
        })
    }

    /// Ticks if a tick is due, and writes a new frame to the feed if there is one. If there is not,
    /// readers send a heartbeat. Returns the time to wait before calling it again.
    pub fn beat(&mut self, feed: &mut Feed) -> Duration {
        absence::check(&mut self.state);
        self.check_vacancy();
        let room = &mut self.state;
        room.settle();
        if self.dormant_since.is_some() {
            self.next_tick_at = room.clock + HEARTBEAT;
        } else if room.is_paused() {
            self.next_tick_at = room.clock + room.game.period();
            play::stand_still(room, room.game.period().min(HEARTBEAT));
            room.settle();
            publisher::publish(room, feed);
        } else if room.clock >= self.next_tick_at {
            play::tick(room);
            self.next_tick_at = room.clock + room.game.period();
            room.settle();
            publisher::publish(room, feed);
        }
        feed.room_time = room.clock;

        let wait = (self.next_tick_at - room.clock).min(HEARTBEAT);
        absence::pass_time(room, wait);
        room.clock += wait;
        wait
    }

    /// Nobody can steer a game that starts again unannounced.
    pub fn on_server_frozen(&mut self) {
        let room = &mut self.state;
        let is_round_over = matches!(room.format.round(), Some(RoundState::Over { .. }));
        if !room.game.snakes().is_empty() && !is_round_over {
            room.pause.give_warning(room.clock);
        }
    }

    // Coming and going

    pub fn join(&mut self, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
        let room = &mut self.state;
        room.outbox.is_frame_owed = true;
        // A dormant room has given its bots back.
        let paid = room.quota.pay_for(room.game.settings());
        let joined = paid.and_then(|()| entry::join(room, applicant));
        self.check_vacancy();
        joined
    }

    /// The end of a handle, which must not be used again.
    pub fn leave(&mut self, handle: MemberHandle) {
        if handle.is_spectator() {
            self.state.members.spectators.remove(handle.id);
        } else if self.is_current(handle) {
            self.state.let_go(handle.id);
        }
        self.check_vacancy();
    }

    /// Keeps the seat, or the place in line, of a player whose connection is lost. False if there
    /// is none to keep.
    pub fn hold_place(&mut self, handle: MemberHandle) -> bool {
        let is_current = self.is_current(handle);
        let room = &mut self.state;
        let Some(client) = room.members.client_mut(handle.id).filter(|_| is_current) else {
            return false;
        };
        client.mark_away(room.clock, true);
        room.settle();
        self.check_vacancy();
        true
    }

    /// An empty room gives back what it has of the server's, and a match room then lies dormant.
    fn check_vacancy(&mut self) {
        let room = &mut self.state;
        if !room.members.is_empty() {
            self.dormant_since = None;
            return;
        }
        let outlasts_people = room.settings().has_matches() && !room.is_solo() && !room.is_main;
        if outlasts_people && !self.is_closing {
            play::step(room, Input::Abandon);
            room.quota.bots.release();
            self.dormant_since.get_or_insert(room.clock);
        } else {
            room.quota.release();
            self.dormant_since = None;
        }
    }

    /// Closes it as soon as it is empty.
    pub fn close(&mut self) {
        self.is_closing = true;
        self.check_vacancy();
    }

    pub fn end_all_runs(&mut self) {
        self.state.members.end_runs(self.state.game.clear());
    }

    // What clients send. These need a handle that is current.

    /// An error is for the client, and means that nothing has changed.
    pub fn handle_intent(&mut self, handle: MemberHandle, intent: Intent) -> Result<(), Invalid> {
        intents::obey(&mut self.state, handle.id, intent)
    }

    pub fn handle_ack(&mut self, handle: MemberHandle, beat: Acknowledged) {
        let room = &mut self.state;
        absence::on_heard(room, handle.id);
        if let Some(client) = room.members.client_mut(handle.id) {
            client.on_acknowledged(beat, &room.game, room.clock);
        }
    }

    /// For the round trip of the handshake, which comes before any beat.
    pub fn record_round_trip(&mut self, handle: MemberHandle, round_trip: Duration) {
        if let Some(client) = self.state.members.client_mut(handle.id) {
            client.latency.record(round_trip, self.state.clock);
        }
    }

    /// The host's word, which is heard even where chat is off.
    pub fn announce(&mut self, line: ChatLine) {
        self.state.outbox.events.push(Update::Chat(line));
    }

    pub fn tell(&mut self, handle: MemberHandle, news: String) {
        self.state.members.tell(handle.id, news);
    }

    /// Drops what it remembers from the store, and so asks again.
    pub fn reread_store(&mut self) {
        self.state.members.forget_bests();
        if let Ok(evening) = self.state.format.evening_mut() {
            evening.tonight.expire();
        }
    }

    /// Those that have come up since the last call.
    pub fn take_store_requests(&mut self) -> Vec<StoreRequest> {
        self.state.save_runs();
        std::mem::take(&mut self.state.outbox.for_store)
    }

    // Questions

    /// False once its member has gone, or another connection has taken over.
    pub fn is_current(&self, handle: MemberHandle) -> bool {
        self.state.members.is_current(handle)
    }

    /// Why a handle is no longer current, if its member was removed by the room's owner.
    pub fn removal_of(&self, handle: MemberHandle) -> Option<Refusal> {
        let dismissal = self.state.members.departed.dismissal_of(handle.token)?;
        (dismissal == Dismissal::Removed).then(|| dismissal.refusal())
    }

    pub fn name_of(&self, handle: MemberHandle) -> Option<Name> {
        let members = &self.state.members;
        if !self.is_current(handle) {
            return None;
        }
        match members.get(handle.id) {
            Some(player) => Some(player.name.clone()),
            None => Some(members.spectators.get(handle.id)?.name.clone()),
        }
    }

    /// Whether one of these players is away from it.
    pub fn holds_place_for(&self, identities: &[Identity]) -> bool {
        let members = &self.state.members;
        let mut players = identities
            .iter()
            .filter_map(|&one| members.with_identity(one));
        players.any(player::Player::is_away)
    }

    pub fn vacancies(&self) -> usize {
        self.state.vacancies()
    }

    pub fn is_overflow(&self) -> bool {
        self.state.quota.is_overflow
    }

    /// Bots alone do not keep a room open, and one that has closed stays closed.
    pub fn is_open(&self) -> bool {
        match self.time_dormant() {
            Some(time) => time < DORMANCY,
            None => !self.state.members.is_empty(),
        }
    }

    /// None unless it is dormant.
    pub fn time_dormant(&self) -> Option<Duration> {
        Some(self.state.clock - self.dormant_since?)
    }

    /// None for a room that is not to be listed.
    pub fn listing(&self) -> Option<Listing> {
        let room = &self.state;
        let is_listed = !room.settings().private && self.dormant_since.is_none();
        is_listed.then(|| Listing {
            name: room.name.clone(),
            settings: room.settings().clone(),
            players: room.members.seats.clients().count() as u16,
            spectators: room.members.watching(),
        })
    }

    pub fn name(&self) -> &Name {
        &self.state.name
    }

    pub fn settings(&self) -> &Settings {
        self.state.settings()
    }

    pub fn game(&self) -> &Game {
        &self.state.game
    }
}
