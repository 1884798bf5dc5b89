//! All that a room's rules work on, and the few changes that several of them make.

use std::time::Duration;

use snake_protocol::{Invalid, MAIN_ROOM, Name, PlayerId, RoomInfo, Settings};

use super::{
    bots::Bots,
    chat::Chat,
    format::Format,
    matches::Wait,
    members::Members,
    outbox::{Outbox, StoreRequest},
    pause::Pause,
    player::Player,
    quota::Quota,
    runs,
};
use crate::game::{Game, GameRng};

pub struct RoomState {
    pub name: Name,
    pub quota: Quota,
    pub game: Game,
    pub members: Members,
    pub bots: Bots,
    pub format: Format,
    pub pause: Pause,
    /// None if the host has turned chat off.
    pub chat: Option<Chat>,
    pub outbox: Outbox,
    /// The time of the coming beat. It leaves out any stall of the server, for which no player
    /// should be found silent.
    pub clock: Duration,
    /// Or is its overflow.
    pub is_main: bool,
    /// When it was made again by a client that was reconnecting, as after a restart of the server.
    pub remade_at: Option<Duration>,
    /// In a room that was only named, when the first of its players came.
    pub only_named_since: Option<Duration>,
}

impl RoomState {
    pub fn new(info: RoomInfo, seed: Option<u64>, quota: Quota) -> Result<Self, Invalid> {
        let is_main = info.name.key() == MAIN_ROOM || quota.is_overflow;
        let mut members = Members::default();
        members.arrange(&info.settings);
        let game = Game::new(info.settings, GameRng::new(seed))?;
        Ok(Self {
            name: info.name,
            quota,
            format: Format::new(&game, !is_main),
            game,
            members,
            bots: Bots::default(),
            pause: Pause::Off,
            chat: info.has_chat.then(Chat::new),
            outbox: Outbox::default(),
            clock: Duration::ZERO,
            is_main,
            remade_at: None,
            only_named_since: None,
        })
    }

    /// Takes a player out of the room, which remembers what was theirs.
    pub fn remove(&mut self, id: PlayerId) {
        runs::end(&mut self.game, &mut self.members, id);
        self.bots.remove(id);
        self.members.remove(id);
    }

    /// For a player who has gone by their own choice, or has been away for too long.
    pub fn let_go(&mut self, id: PlayerId) {
        let was_person = self.members.get(id).is_some_and(Player::is_person);
        self.remove(id);
        // A script cannot be counted on to undo what a person has done.
        if was_person && !self.members.seats.players().any(Player::is_person) {
            self.undo_lock_and_pause();
        }
    }

    /// Brings the controls, the pause and the board into line with who is here.
    pub fn settle(&mut self) {
        let mut is_a_side_awaited = false;
        if let Ok(evening) = self.format.evening_mut() {
            evening.update_ownership(&mut self.members, self.clock);
            let wait = evening.current.wait(&self.members);
            is_a_side_awaited = matches!(wait, Some(Wait::AbsentRival(_)));
            if evening.ownership.controller().is_none() {
                self.undo_lock_and_pause();
            }
        }
        let is_solo = self.is_solo();
        self.pause.update(is_a_side_awaited && !is_solo, self.clock);
        if !self.is_paused() {
            let may_respawn = self.format.allows_respawn();
            runs::remove_absent(&mut self.game, &mut self.members, self.clock, may_respawn);
        }
    }

    fn undo_lock_and_pause(&mut self) {
        if let Ok(evening) = self.format.evening_mut() {
            evening.lock = None;
            self.pause.end_after_warning(self.clock);
        }
    }

    /// Passes on the runs that have ended. It must be called before the settings change.
    pub fn save_runs(&mut self) {
        for run in std::mem::take(&mut self.members.finished_runs) {
            let request = StoreRequest::SaveRun(self.game.settings().clone(), run);
            self.outbox.for_store.push(request);
        }
    }

    /// Only a room with matches has one.
    pub fn controller(&self) -> Option<PlayerId> {
        self.format.evening()?.ownership.controller()
    }

    /// How many newcomers would get a seat. The server's bots give theirs up.
    pub fn vacancies(&self) -> usize {
        if self.format.evening().is_some_and(|one| one.lock.is_some()) {
            return 0;
        }
        let seats = usize::from(self.settings().seats);
        let waiting = self.members.line.waiting().take(seats).count();
        seats.saturating_sub(self.members.seats.clients().count() + waiting)
    }

    pub fn settings(&self) -> &Settings {
        self.game.settings()
    }

    pub fn is_solo(&self) -> bool {
        self.settings().solo
    }

    /// Nobody elsewhere is playing, so the game can be paused, and a round skipped.
    pub fn is_at_one_keyboard(&self) -> bool {
        self.is_solo() || self.quota.is_offline
    }

    /// A solo game pauses whenever its player is away.
    pub fn is_paused(&self) -> bool {
        let waits_for_its_player =
            self.is_solo() && self.members.seats.players().any(Player::is_away);
        self.pause != Pause::Off || waits_for_its_player
    }

    pub fn info(&self) -> RoomInfo {
        RoomInfo {
            name: self.name.clone(),
            settings: self.settings().clone(),
            has_chat: self.chat.is_some(),
        }
    }
}
