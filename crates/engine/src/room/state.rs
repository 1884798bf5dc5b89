//! [`Room::beat`] moves a room on, and its other methods are what a client or the server can do to it.

use std::time::Duration;

use snake_protocol::{
    ChatLine, Intent, Invalid, Listing, Name, PlayerId, Refusal, RoomInfo, Settings, Update,
    connection::Acknowledged,
};

use super::{
    arrival,
    chat::Chat,
    clock::Clock,
    feed::{Feed, publisher},
    identity::{Applicant, Digest},
    intents,
    members::{MemberHandle, Members, ownership, player::Player, presence},
    memory::{self, Memory},
    play::{Play, bots, rounds::RoundState, runs},
    quota::Quota,
    record::Stored,
    requests::StoreRequest,
};
use crate::{
    bot::Search,
    game::{Game, GameRng},
};

pub struct Room {
    pub(super) name: Name,
    pub(super) game: Game,
    pub(super) members: Members,
    pub(super) play: Play,
    pub(super) clock: Clock,
    /// There is none if the host has turned chat off.
    pub(super) chat: Option<Chat>,
    pub(super) quota: Quota,
    pub(super) memory: Memory,
    /// The server's bots share this space for finding their ways.
    pub(super) search: Search,
}

impl Room {
    pub fn new(info: RoomInfo, seed: Option<u64>, mut quota: Quota) -> Result<Self, Refusal> {
        quota.pay_for(&info.settings)?;
        let game = Game::new(info.settings, GameRng::new(seed))?;
        Ok(Self {
            name: info.name,
            members: Members::new(game.settings(), quota.first_ownership()),
            play: Play::new(&game),
            game,
            clock: Clock::default(),
            chat: info.has_chat.then(Chat::new),
            quota,
            memory: Memory::default(),
            search: Search::default(),
        })
    }

    /// Puts back what was stored of a new room, which from now on keeps its record up to date.
    pub fn restore(&mut self, stored: Stored) {
        memory::restore(self, stored);
    }

    /// Ticks if a tick is due, and writes a new frame to the feed if there is one. If there is not,
    /// readers send a heartbeat. Returns the time to wait before calling it again.
    pub fn beat(&mut self, feed: &mut Feed) -> Duration {
        for id in presence::find_overdue(&mut self.members, self.clock.now()) {
            self.let_go(id);
        }
        self.play
            .check_sides(&mut self.game, &mut self.members, &mut self.clock);
        if self.is_paused() || self.clock.is_tick_due() {
            self.tick_or_stand_still();
            self.clock.schedule_tick(self.game.period());
            ownership::tell_of_controls(&mut self.members);
            publisher::publish(self, feed);
        }
        memory::on_beat(self);
        feed.room_time = self.clock.now();

        let holds_stand_still = self.settings().has_matches() && self.clock.stops_holds();
        let wait = self.clock.advance();
        if !holds_stand_still {
            presence::pass_time(&mut self.members, wait);
        }
        wait
    }

    pub(super) fn tick_or_stand_still(&mut self) {
        let is_paused = self.is_paused();
        let game = &mut self.game;
        let members = &mut self.members;
        if is_paused {
            self.play.stand_still(game, members, &mut self.clock);
        } else {
            let may_respawn = self.play.allows_respawn();
            runs::remove_absent(game, members, self.clock.now(), may_respawn);
            bots::steer(game, members, &mut self.search);
            self.play.tick(game, members, &mut self.clock);
        }
    }

    /// Nobody can steer a game that starts again unannounced.
    pub fn on_server_frozen(&mut self) {
        let is_round_over = matches!(self.play.round(), Some(RoundState::Over { .. }));
        if !self.game.snakes().is_empty() && !is_round_over {
            self.clock.give_warning();
        }
    }

    // Coming and going

    pub fn join(&mut self, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
        arrival::join(self, applicant)
    }

    /// The handle must not be used again.
    pub fn leave(&mut self, handle: MemberHandle) {
        if self.is_current(handle) {
            self.let_go(handle.id);
        }
    }

    /// Takes out a member who has gone by their own choice, or has been away for too long.
    fn let_go(&mut self, id: PlayerId) {
        let was_person = self.members.get(id).is_some_and(Player::is_person);
        runs::end(&mut self.game, &mut self.members, id);
        self.members.remove(id);
        if let Ok(matches) = self.play.matches_mut() {
            matches.on_departure(was_person, &self.members, &mut self.clock);
        }
        self.check_vacancy();
    }

    /// An empty room gives back what it has of the server's, and leaves only its record.
    fn check_vacancy(&mut self) {
        if !self.is_open() {
            self.quota.release();
            memory::save(self);
        }
    }

    /// Keeps the seat, or the place in line, of a player whose connection is lost. Returns false if
    /// there is none to keep.
    pub fn hold_place(&mut self, handle: MemberHandle) -> bool {
        let is_current = self.is_current(handle);
        let Some(client) = self.members.client_mut(handle.id).filter(|_| is_current) else {
            return false;
        };
        client.presence.on_connection_lost();
        self.check_vacancy();
        true
    }

    /// The host removes a member, whose token is refused from now on.
    pub fn dismiss(&mut self, handle: MemberHandle, why: &Refusal) {
        if let Some(name) = self.name_of(handle) {
            self.remove(handle.id, &name, why);
            self.members
                .mail
                .tell_all(format!("the host has removed {name}"));
        }
    }

    /// A player loses their wins and their way past the lock, and keeps their points.
    pub(super) fn remove(&mut self, id: PlayerId, name: &Name, why: &Refusal) {
        if let Some(player) = self.members.get_mut(id) {
            player.score.wins = 0;
            player.may_pass_lock = false;
        }
        self.members.dismiss(id, why);
        self.let_go(id);
        if let Ok(matches) = self.play.matches_mut() {
            matches.void_round_if_uncontested(&mut self.game, &mut self.members);
        }
        self.silence(name);
    }

    /// Takes what has been said under this name off every screen.
    pub fn silence(&mut self, name: &Name) {
        if let Some(chat) = &mut self.chat {
            chat.forget(name);
            self.members
                .mail
                .send_to_all(Update::Silenced(name.clone()));
        }
    }

    /// Removes everyone. The room's record is left as it is.
    pub fn close(&mut self, why: &Refusal) {
        self.memory = Memory::default();
        for id in self.members.ids() {
            self.members.dismiss(id, why);
            self.let_go(id);
        }
    }

    pub fn end_all_runs(&mut self) {
        self.members.end_runs(self.game.clear());
    }

    // What clients send. These need a handle that is current.

    /// An error is for the client, and means that nothing has changed.
    pub fn handle_intent(&mut self, handle: MemberHandle, intent: Intent) -> Result<(), Invalid> {
        intents::obey(self, handle.id, intent)
    }

    pub fn handle_ack(&mut self, handle: MemberHandle, beat: Acknowledged) {
        arrival::on_heard(self, handle.id);
        if let Some(client) = self.members.client_mut(handle.id) {
            client.on_acknowledged(beat, &self.game, self.clock.now());
        }
    }

    /// The handshake has a round trip, which comes before any beat.
    pub fn record_round_trip(&mut self, handle: MemberHandle, round_trip: Duration) {
        if let Some(client) = self.members.client_mut(handle.id) {
            client.latency.record(round_trip, self.clock.now());
        }
    }

    // What passes between the room and its server

    /// The host's word is heard even where chat is off.
    pub fn announce(&mut self, line: ChatLine) {
        self.members.mail.send_to_all(Update::Chat(line));
    }

    pub fn tell(&mut self, handle: MemberHandle, news: String) {
        self.members.tell(handle.id, news);
    }

    /// Hands any change in its record to the store now, and not at the next check.
    pub fn save(&mut self) {
        memory::save(self);
    }

    /// Drops what it knows of someone who has played here under this name, and has left.
    pub fn forget(&mut self, name: &Name) {
        memory::forget(self, name);
    }

    /// Drops the scores and standings that it has had from the store, and so asks again.
    pub fn reread_store(&mut self) {
        self.members.forget_bests();
        if let Ok(matches) = self.play.matches_mut() {
            matches.today.expire();
        }
    }

    pub fn take_store_requests(&mut self) -> Vec<StoreRequest> {
        memory::save_any_result(self);
        std::mem::take(&mut self.members.mail.for_store)
    }

    /// Returns the tokens of those who have been removed since the last call, and why.
    pub fn take_dismissals(&mut self) -> Vec<(Digest, Refusal)> {
        std::mem::take(&mut self.members.mail.dismissals)
    }

    // Questions

    /// A handle is no longer current once its member has gone, or another connection has taken over.
    pub fn is_current(&self, handle: MemberHandle) -> bool {
        self.members.is_current(handle)
    }

    pub fn name_of(&self, handle: MemberHandle) -> Option<Name> {
        let name = self.members.name_of(handle.id);
        name.filter(|_| self.is_current(handle)).cloned()
    }

    /// Whether the applicant would take over a seat or a place in line here.
    pub fn holds_place_for(&self, applicant: &Applicant) -> bool {
        arrival::find_own_place(self, applicant).is_some()
    }

    /// Counts the newcomers who would get a seat. The server's bots give theirs up.
    pub fn vacancies(&self) -> usize {
        if self.play.is_locked() {
            return 0;
        }
        let seats = usize::from(self.settings().seats);
        let waiting = self.members.line.waiting().take(seats).count();
        seats.saturating_sub(self.members.seats.clients().count() + waiting)
    }

    /// Bots alone do not keep a room open.
    pub fn is_open(&self) -> bool {
        !self.members.is_empty()
    }

    /// A private room has no listing.
    pub fn listing(&self) -> Option<Listing> {
        (!self.settings().private).then(|| Listing {
            name: self.name.clone(),
            settings: self.settings().clone(),
            players: self.members.seats.clients().count() as u16,
            spectators: self.members.watching(),
        })
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn settings(&self) -> &Settings {
        self.game.settings()
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A solo game pauses whenever its player is away.
    pub(super) fn is_paused(&self) -> bool {
        let mut players = self.members.seats.players();
        self.clock.is_paused() || (self.settings().solo && players.any(Player::is_away))
    }

    /// Nobody elsewhere is playing, so the game can be paused at once, and a round skipped.
    pub(super) fn is_at_one_keyboard(&self) -> bool {
        self.settings().solo || self.quota.is_offline
    }
}
