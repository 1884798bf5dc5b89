//! A room: who is in it, and what happens to their snakes. It is plain state, with no socket and
//! no clock but its own count of the waits that it has asked for.
//!
//! [`Room::beat`] moves it on, and the other methods are what a client can do to it. Each of its
//! parts keeps its own state, and knows nothing of the room.

mod access;
mod bots;
mod chat;
mod colours;
mod controls;
mod feed;
mod format;
mod latency;
mod line;
mod match_score;
mod matches;
mod members;
mod names;
mod pause;
mod player;
mod publisher;
mod quota;
mod rounds;
mod runs;
mod spectators;
mod stall_guard;
#[cfg(test)]
mod tests;

use std::time::Duration;

use snake_protocol::{
    ChatLine, Intent, Invalid, Join, Listing, MatchState, MatchStatus, Name, Outcome, PlayerId,
    PlayerResult, Refusal, Role, RoomInfo, RoomOptions, Settings, Status, Token, Turn, Version,
    connection::Acknowledged,
    limits::{HEARTBEAT, SEAT_HOLD},
    require,
};

use crate::{
    game::{Crash, Game, GameRng},
    settings,
};
use bots::Bots;
use chat::Chat;
use controls::Controls;
pub use feed::{Cursor, Feed};
use format::Format;
pub use members::MemberHandle;
use members::Members;
use pause::Pause;
pub use player::{BestRequest, FinishedRun};
use player::{Client, Player, Presence};
use publisher::{Headlines, Publisher};
pub use quota::Quota;
use rounds::RoundState;

pub struct Room {
    name: Name,
    quota: Quota,
    game: Game,
    members: Members,
    bots: Bots,
    format: Format,
    /// None if the host has turned chat off.
    chat: Option<Chat>,
    publisher: Publisher,
    best_requests: Vec<BestRequest>,
    /// The time of the coming beat. It leaves out any stall of the server, for which no player
    /// should be found silent.
    clock: Duration,
    next_tick_at: Duration,
    pause: Pause,
    /// It was made by a client that was reconnecting, as after a restart of the server.
    is_remade: bool,
}

impl Room {
    pub fn new(info: RoomInfo, seed: Option<u64>, mut quota: Quota) -> Result<Self, Refusal> {
        quota.pay_for(&info.settings)?;
        let mut members = Members::default();
        members.arrange(&info.settings);
        let game = Game::new(info.settings, GameRng::new(seed))?;
        Ok(Self {
            name: info.name,
            quota,
            format: Format::new(&game),
            game,
            members,
            bots: Bots::default(),
            chat: info.has_chat.then(Chat::new),
            publisher: Publisher::default(),
            best_requests: Vec::new(),
            clock: Duration::ZERO,
            next_tick_at: Duration::ZERO,
            pause: Pause::Off,
            is_remade: false,
        })
    }

    // Time passing

    /// Ticks if a tick is due, and writes a new frame to the feed if there is one. If there is not,
    /// readers send a heartbeat. Returns the time to wait before calling it again.
    pub fn beat(&mut self, feed: &mut Feed) -> Duration {
        self.check_presence();
        self.check_pause();
        if self.is_paused() {
            self.next_tick_at = self.clock + self.game.period();
            if self.publisher.is_frame_requested() {
                self.fill_seats();
                self.publish(feed);
            }
        } else if self.clock >= self.next_tick_at {
            self.tick();
            self.next_tick_at = self.clock + self.game.period();
            self.publish(feed);
        }
        feed.room_time = self.clock;

        let wait = (self.next_tick_at - self.clock).min(HEARTBEAT);
        self.clock += wait;
        wait
    }

    fn tick(&mut self) {
        self.bots.play(&mut self.game, &mut self.members);
        runs::protect_stalled(&mut self.game, &mut self.members, self.clock);
        let period = self.game.period();
        let report = self.game.step();
        runs::charge_for_standing(&mut self.members, &report.stopped_short, period, self.clock);
        for crash in report.crashes {
            self.on_crash(crash);
        }
        if let Some(full_board) = report.full_board {
            let outcome = self.members.outcome(full_board.winner);
            self.members.end_runs(full_board.scores);
            let decided = self
                .format
                .on_full_board(outcome, &mut self.game, &mut self.members);
            self.report_outcome(decided);
        }

        let is_open = self.format.round().is_none();
        self.members.add_idle_time(self.game.period(), is_open);
        self.fill_seats();
        let decided = self.format.advance(&mut self.game, &mut self.members);
        self.report_outcome(decided);
        if self.format.allows_respawn() {
            runs::spawn_due(&mut self.game, &mut self.members, self.clock, |player| {
                is_open || player.is_in_round
            });
        }
    }

    fn on_crash(&mut self, crash: Crash) {
        self.publisher.report_crash(crash, &self.members);
        self.members.end_runs([(crash.seat, crash.score)]);
        if let Some(killer) = crash.by.and_then(|seat| self.members.in_seat_mut(seat)) {
            killer.tally.kills += 1;
        }
    }

    fn report_outcome(&mut self, outcome: Option<Outcome>) {
        if let Some(outcome) = outcome {
            self.publisher.report_outcome(outcome);
        }
    }

    /// Those in line get free seats first, then the seats of bots, then those of idle players.
    fn fill_seats(&mut self) {
        let is_between_rounds = matches!(self.format.round(), Some(RoundState::Over { .. }));
        self.members.seat_from_line(self.clock);
        for _ in 0..self.members.line().len() {
            if let Some(bot) = self.bots.most_expendable(&self.game, &self.members) {
                if self
                    .members
                    .get(bot)
                    .is_some_and(|bot| self.format.needs(bot))
                {
                    break;
                }
                self.remove(bot);
            } else if let Some(idler) = self.members.idlest(is_between_rounds, self.owner()) {
                runs::end(&mut self.game, &mut self.members, idler);
                self.members.send_to_back_of_line(idler);
            } else {
                break;
            }
            self.members.seat_from_line(self.clock);
        }
        self.bots.top_up(&self.game, &mut self.members);
        self.members.seat_from_line(self.clock);
    }

    fn publish(&mut self, feed: &mut Feed) {
        let period = self.game.period();
        for (_, player) in self.members.seated_mut() {
            player.update_latency(period, self.clock);
            let request = player.client.as_mut().and_then(Client::ask_for_best);
            self.best_requests.extend(request);
        }
        let matches = self.format.matches();
        let headlines = Headlines {
            info: self.info(),
            status: Status {
                period_ns: period.as_nanos() as u32,
                paused: self.is_paused(),
                round: self.format.round().map(|round| round.describe(&self.game)),
            },
            match_status: matches.map(|matches| MatchStatus {
                resumes_in: self.pause.seconds_left(self.clock),
                ..matches.describe(&self.game)
            }),
        };
        self.publisher
            .publish(feed, headlines, &self.game, &self.members, matches);
    }

    // Joining and leaving

    /// Lets a client in: as its old self if its token is known here, or else with `new_token`.
    pub fn join(
        &mut self,
        join: &Join,
        version: Version,
        new_token: Token,
    ) -> Result<MemberHandle, Refusal> {
        self.publisher.request_frame();
        if self.is_empty() {
            self.is_remade = join.token.is_some();
        }
        if let Some(token) = join.token {
            self.check_not_kicked(token)?;
        }
        if join.role == Role::Spectator {
            return Ok(self.members.add_spectator(&join.name, new_token));
        }
        if let Some(handle) = join.token.and_then(|token| self.members.take_over(token)) {
            self.mark_alive(handle.id);
            return Ok(handle);
        }
        if let Ok(matches) = self.format.matches_mut() {
            matches.interrupt_bots(&mut self.game, &mut self.members);
            self.free_name(&join.name);
        }
        let mut client = Client::new(join, version, new_token, self.clock);
        client.was_owner = join.was_owner && self.is_being_remade();
        let handle = self.members.add_client(&join.name, client);
        if let Ok(matches) = self.format.matches_mut() {
            matches.admit(handle.id, &mut self.members)?;
        }
        self.members.seat_from_line(self.clock);
        Ok(handle)
    }

    pub fn check_not_kicked(&self, token: Token) -> Result<(), Refusal> {
        let matches = self.format.matches();
        matches.map_or(Ok(()), |matches| matches.access.check_token(token))
    }

    /// Someone who starts their client again has no token. In a match they need their name back,
    /// so the seat that is being held under it is given up.
    fn free_name(&mut self, name: &Name) {
        if let Some(holder) = self.members.named(name)
            && holder.is_gone(self.clock)
        {
            self.retire(holder.id);
        }
    }

    /// The end of a handle, which must not be used again.
    pub fn leave(&mut self, handle: MemberHandle) {
        if handle.is_spectator() {
            self.members.spectators.remove(handle.id);
        } else if self.is_current(handle) {
            self.remove(handle.id);
        }
        if self.is_empty() {
            self.quota.release();
        }
    }

    fn remove(&mut self, id: PlayerId) {
        let was_person = self.members.get(id).is_some_and(Player::is_person);
        self.retire(id);
        // A script cannot be counted on to undo what a person has done.
        if was_person && !self.members.owner().is_some_and(Player::is_person) {
            self.undo_lock_and_pause();
        }
    }

    fn undo_lock_and_pause(&mut self) {
        if let Ok(matches) = self.format.matches_mut() {
            matches.access.unlock();
            self.pause.end_after_warning(self.clock);
        }
    }

    /// Takes a player out of the room. A match keeps their tally.
    fn retire(&mut self, id: PlayerId) {
        runs::end(&mut self.game, &mut self.members, id);
        self.bots.remove(id);
        if let Some(player) = self.members.remove(id)
            && let Ok(matches) = self.format.matches_mut()
        {
            matches.score.on_left(player);
        }
        self.publisher.request_frame();
    }

    pub fn end_all_runs(&mut self) {
        self.members.end_runs(self.game.clear());
    }

    // Absence

    /// Keeps a seat for a player whose connection is lost. False if there is no seat to keep.
    pub fn hold_seat(&mut self, handle: MemberHandle) -> bool {
        let seat = self.members.get(handle.id).and_then(Player::seat);
        if seat.is_none() || !self.is_current(handle) {
            return false;
        }
        self.mark_away(handle.id, true);
        self.remove_absent_snakes();
        true
    }

    fn check_presence(&mut self) {
        for id in self.members.overdue(self.clock) {
            if self.members.get(id).is_some_and(Player::is_away) {
                self.remove(id);
            } else {
                self.mark_away(id, false);
            }
        }
    }

    fn mark_away(&mut self, id: PlayerId, is_lost: bool) {
        if let Some(player) = self.members.get_mut(id) {
            player.mark_away(self.clock, is_lost);
            self.publisher.request_frame();
        }
    }

    /// A pause gives a player time to come back. A solo game pauses for them.
    fn remove_absent_snakes(&mut self) {
        if !self.is_paused() {
            let may_respawn = self.format.allows_respawn();
            runs::remove_absent(&mut self.game, &mut self.members, self.clock, may_respawn);
        }
    }

    fn check_pause(&mut self) {
        if self.owner().is_none() {
            self.undo_lock_and_pause();
        }
        match self.pause.seconds_left(self.clock) {
            Some(0) => self.pause = Pause::Off,
            Some(_) => self.publisher.request_frame(),
            None => {}
        }
        self.remove_absent_snakes();
    }

    fn mark_alive(&mut self, id: PlayerId) {
        let Some(player) = self.members.get_mut(id) else {
            return;
        };
        let was_away = player.is_away();
        player.set_presence(Presence::Present {
            last_heard: self.clock,
        });
        let Some(seat) = player.seat().filter(|_| was_away) else {
            return;
        };
        self.publisher.request_frame();

        // A shared room gives this time when it puts the snake back, and a round that is not being
        // played has its snakes still already.
        let is_in_play =
            self.format.allows_respawn() || self.format.round() == Some(RoundState::Playing);
        if is_in_play && self.is_solo() {
            self.game.give_time_to_aim(seat);
        }
    }

    // What clients send. These need a handle that is current, and each is also a sign of life.

    /// An error is for the client, and means that nothing has changed.
    pub fn handle_intent(&mut self, handle: MemberHandle, intent: Intent) -> Result<(), Invalid> {
        let id = handle.id;
        self.mark_alive(id);
        match intent {
            Intent::Turn(turn) => {
                self.steer(id, turn);
                return Ok(());
            }
            Intent::Ack(_) | Intent::Leave | Intent::Unknown => return Ok(()),
            Intent::Respawn => self.respawn(id),
            Intent::Pause(paused) => self.set_paused(id, paused)?,
            Intent::Say(typed) => self.say(id, &typed)?,
            Intent::Ready(ready) => {
                let matches = self.format.matches_mut()?;
                matches.set_ready(self.members.seated_player_mut(id)?, ready);
            }
            Intent::Team(team) => {
                let matches = self.format.matches_mut()?;
                matches.change_team(id, team, &self.game, &mut self.members)?;
            }
            Intent::Colour(colour) => {
                self.format.matches_mut()?.require_lobby("colours")?;
                self.members.change_colour(id, colour)?;
            }
            Intent::Start => self.controls(id)?.start_match()?,
            Intent::End => {
                let outcome = self.controls(id)?.end_match()?;
                self.report_outcome(outcome);
            }
            Intent::Kick(name) => self.controls(id)?.kick(&name)?,
            Intent::KickSpectator(name) => self.controls(id)?.kick_spectator(&name)?,
            Intent::Set(changes) => self.change_settings(id, &changes)?,
            Intent::Lock(locked) => self.controls(id)?.set_locked(locked),
        }
        self.publisher.request_frame();
        Ok(())
    }

    pub fn handle_ack(&mut self, handle: MemberHandle, beat: Acknowledged) {
        self.mark_alive(handle.id);
        if let Some(client) = self.members.client_mut(handle.id) {
            client.on_acknowledged(beat, &self.game, self.clock);
        }
    }

    /// For the round trip of the handshake, which comes before any beat.
    pub fn record_round_trip(&mut self, handle: MemberHandle, round_trip: Duration) {
        if let Some(client) = self.members.client_mut(handle.id) {
            client.latency.record(round_trip, self.clock);
        }
    }

    fn steer(&mut self, id: PlayerId, turn: Turn) {
        let Some(player) = self.members.get_mut(id) else {
            return;
        };
        player.count_turn();
        if let Some(seat) = player.seat() {
            self.game.steer(seat, turn);
        }
    }

    fn respawn(&mut self, id: PlayerId) {
        let is_solo = self.is_solo();
        let Some(player) = self.members.get_mut(id) else {
            return;
        };
        player.reset_idleness();
        let is_out = !player.is_on_board();
        match self.format.matches_mut().ok() {
            Some(matches) if matches.state() == MatchState::Lobby => {
                matches.set_ready(player, true);
            }
            Some(matches) if is_solo && is_out => {
                let outcome = matches.skip_round(&mut self.game, &mut self.members);
                self.report_outcome(outcome);
            }
            // A match gives out snakes unasked.
            Some(_) => {}
            None if is_solo => self.restart(),
            None => player.ask_for_snake(),
        }
    }

    fn restart(&mut self) {
        // Clearing costs as much as the board is large, so it is not done twice between ticks.
        let is_clear = self.game.snakes().is_empty() && self.game.fruit().is_empty();
        if !is_clear {
            self.end_all_runs();
        }
        for (_, player) in self.members.seated_mut() {
            player.ask_for_snake();
        }
        self.format = Format::new(&self.game);
        self.pause = Pause::Off;
    }

    fn set_paused(&mut self, id: PlayerId, paused: bool) -> Result<(), Invalid> {
        if self.is_solo() {
            self.pause = if paused { Pause::On } else { Pause::Off };
            return Ok(());
        }
        let now = self.clock;
        self.controls(id)?.set_paused(paused, now)
    }

    fn say(&mut self, id: PlayerId, typed: &str) -> Result<(), Invalid> {
        let Some(chat) = &mut self.chat else {
            return Err(Invalid("the host has turned chat off".into()));
        };
        let access = self.format.matches().map(|matches| &matches.access);
        let line = chat.say(id, typed, &self.members, access, self.clock)?;
        self.publisher.report_chat(line);
        Ok(())
    }

    /// The host's word, which is heard even where chat is off.
    pub fn announce(&mut self, line: ChatLine) {
        self.publisher.report_chat(line);
        self.publisher.request_frame();
    }

    /// Fails for anyone but the owner.
    fn controls(&mut self, id: PlayerId) -> Result<Controls<'_>, Invalid> {
        let matches = self.format.matches_mut()?;
        require!(
            self.members.owner().is_some_and(|owner| owner.id == id),
            "only the room's owner can do that"
        );
        Ok(Controls {
            owner: id,
            game: &mut self.game,
            members: &mut self.members,
            matches,
            pause: &mut self.pause,
        })
    }

    // Settings

    fn change_settings(&mut self, id: PlayerId, changes: &RoomOptions) -> Result<(), Invalid> {
        self.controls(id)?.matches.require_lobby("settings")?;
        let changes = self.quota.with_own_map(changes);
        let settings = settings::change(self.settings(), &changes, self.quota.limits)?;
        self.reconfigure(settings)
            .map_err(|refusal| Invalid(refusal.to_string()))
    }

    /// Whether the room is to become what this player would have made. That is so if it has only
    /// spectators, such as a wall screen that was switched on first. It is also so if clients are
    /// making it again, and the first of them was too old to know that it had matches.
    pub fn takes_settings_from(&self, join: &Join) -> bool {
        if join.role == Role::Spectator {
            return false;
        }
        let Some(matches) = self.format.matches() else {
            let had_matches = join.token.is_some() && join.options.first_to.is_some();
            return !self.members.has_players() || (had_matches && self.is_being_remade());
        };
        let has_wins_to_keep =
            matches.state() == MatchState::Playing && matches.score.departed().next().is_some();
        !self.members.has_players() && !has_wins_to_keep
    }

    fn is_being_remade(&self) -> bool {
        self.is_remade && self.clock < SEAT_HOLD
    }

    /// Takes new settings, which must have been resolved. It does nothing if that would cost a
    /// client their seat, or need more bots than the server can spare.
    pub fn reconfigure(&mut self, settings: Settings) -> Result<(), Refusal> {
        let room_for_bots = self.members.seats_left_of(settings.seats)?;
        self.quota.pay_for(&settings)?;
        let is_owners_change = self.members.has_players() && self.format.matches().is_some();
        self.members.end_runs(self.game.scores());
        self.game.restart_with(settings.clone())?;
        while self.bots.count() > settings.bots.min(room_for_bots).into()
            && let Some(bot) = self.bots.most_expendable(&self.game, &self.members)
        {
            self.bots.remove(bot);
            self.members.remove(bot);
        }
        self.bots.start_afresh(&self.game);
        self.members.arrange(&settings);
        if !is_owners_change {
            self.format = Format::new(&self.game);
            self.pause = Pause::Off;
        }
        self.publisher.request_frame();
        Ok(())
    }

    // Questions

    /// False once its member has gone, or another connection has taken over.
    pub fn is_current(&self, handle: MemberHandle) -> bool {
        self.members.is_current(handle)
    }

    pub fn name_of(&self, handle: MemberHandle) -> Option<Name> {
        if !self.is_current(handle) {
            return None;
        }
        match self.members.get(handle.id) {
            Some(player) => Some(player.name.clone()),
            None => Some(self.members.spectators.get(handle.id)?.name.clone()),
        }
    }

    /// Bots alone do not keep a room open.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Only a room with matches has one.
    fn owner(&self) -> Option<PlayerId> {
        self.format.matches()?;
        Some(self.members.owner()?.id)
    }

    fn is_solo(&self) -> bool {
        self.settings().solo
    }

    fn is_paused(&self) -> bool {
        let waits_for_its_player =
            self.is_solo() && self.members.seated().any(|(_, player)| player.is_away());
        self.pause != Pause::Off || waits_for_its_player
    }

    // These three are for the store, and give what has come up since the last call.

    pub fn take_finished_runs(&mut self) -> Vec<FinishedRun> {
        self.members.take_finished_runs()
    }

    pub fn take_best_requests(&mut self) -> Vec<BestRequest> {
        std::mem::take(&mut self.best_requests)
    }

    pub fn take_match_results(&mut self) -> Option<Vec<PlayerResult>> {
        match &mut self.format {
            Format::Matches(matches) => matches.take_unsaved_results(),
            Format::Open | Format::Rounds(_) => None,
        }
    }

    pub fn settings(&self) -> &Settings {
        self.game.settings()
    }

    pub fn info(&self) -> RoomInfo {
        RoomInfo {
            name: self.name.clone(),
            settings: self.settings().clone(),
            has_chat: self.chat.is_some(),
        }
    }

    pub fn listing(&self) -> Listing {
        Listing {
            name: self.name.clone(),
            settings: self.settings().clone(),
            players: self.members.seated_clients(),
            spectators: self.members.watching(),
        }
    }

    pub fn quota(&self) -> &Quota {
        &self.quota
    }

    pub fn game(&self) -> &Game {
        &self.game
    }
}
