//! A room: who is in it, and what happens to their snakes. It is plain state, with no socket and
//! no clock but its own count of the waits that it has asked for.
//!
//! [`Room::beat`] moves it on, and the other methods are what a client can do to it. Each of its
//! parts keeps its own state, and knows nothing of the room.

mod bot_ai;
mod bots;
mod feed;
mod latency;
mod line;
mod member;
mod members;
mod names;
mod publisher;
mod rounds;
mod stall_guard;
#[cfg(test)]
mod tests;

use std::time::Duration;

use snake_protocol::{
    Intent, Invalid, Join, Listing, Name, PlayerId, Role, RoomInfo, Status, Token, Turn,
    connection::Acknowledged, limits::HEARTBEAT,
};

use crate::game::{FullBoard, Game, GameRng};
use bots::Bots;
pub use feed::{Cursor, Feed};
pub use member::FinishedRun;
use member::{Client, Life, Member, Presence};
pub use members::MemberHandle;
use members::Members;
use publisher::Publisher;
use rounds::RoundState;

pub struct Room {
    name: Name,
    game: Game,
    members: Members,
    bots: Bots,
    /// None in a mode without rounds.
    round: Option<RoundState>,
    publisher: Publisher,
    /// The time of the coming beat. It leaves out any stall of the server, for which no player
    /// should be found silent.
    clock: Duration,
    next_tick_at: Duration,
    pause_requested: bool,
}

impl Room {
    pub fn new(info: RoomInfo, seed: Option<u64>) -> Result<Self, Invalid> {
        let members = Members::new(info.settings.seats);
        let game = Game::new(info.settings, GameRng::new(seed))?;
        Ok(Self {
            name: info.name,
            round: game.has_rounds().then_some(RoundState::Waiting),
            game,
            members,
            bots: Bots::default(),
            publisher: Publisher::default(),
            clock: Duration::ZERO,
            next_tick_at: Duration::ZERO,
            pause_requested: false,
        })
    }

    // Time passing

    /// Ticks if a tick is due, and writes a new frame to the feed if there is one. If there is not,
    /// readers send a heartbeat. Returns the time to wait before calling it again.
    pub fn beat(&mut self, feed: &mut Feed) -> Duration {
        self.check_presence();
        if self.is_paused() {
            self.next_tick_at = self.clock + self.game.period();
            if self.publisher.is_frame_requested() {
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
        self.protect_stalled_players();
        let period = self.game.period();
        let report = self.game.step();
        for seat in report.stopped_short {
            if let Some(member) = self.members.in_seat_mut(seat)
                && let Some(client) = &mut member.client
            {
                client.stall_guard.on_stopped(period, self.clock);
            }
        }
        for crash in report.crashes {
            self.publisher.report_crash(crash, &self.members);
            self.members.end_runs([(crash.seat, crash.score)]);
        }
        if let Some(full_board) = report.full_board {
            self.on_full_board(full_board);
        }

        let may_respawn = self.round.is_none();
        self.members.add_idle_time(self.game.period(), may_respawn);
        self.fill_seats();
        if let Some(round) = &mut self.round {
            if let Some(outcome) = round.advance(&mut self.game, &mut self.members) {
                self.publisher.report_outcome(outcome);
            }
        } else {
            self.spawn_due_snakes();
        }
    }

    fn protect_stalled_players(&mut self) {
        for (seat, member) in self.members.seated_mut() {
            if let Some(client) = &mut member.client
                && client.needs_protection(&self.game, self.clock)
            {
                self.game.protect(seat);
            }
        }
    }

    fn on_full_board(&mut self, full_board: FullBoard) {
        let outcome = self.members.outcome(full_board.winner);
        self.publisher.report_outcome(outcome);
        self.members.end_runs(full_board.scores);
        if let Some(round) = &mut self.round {
            round.end(outcome, &mut self.game, &mut self.members);
        }
    }

    /// Those in line get free seats first, then the seats of bots, then those of idle players.
    fn fill_seats(&mut self) {
        let is_between_rounds = matches!(self.round, Some(RoundState::Over { .. }));
        self.members.seat_from_line(self.clock);
        for _ in 0..self.members.line().len() {
            if let Some(bot) = self.bots.most_expendable(&self.game, &self.members) {
                self.bots.remove(bot);
                self.remove(bot);
            } else if let Some(idler) = self.members.idlest(is_between_rounds) {
                self.end_run(idler);
                self.members.send_to_back_of_line(idler);
            } else {
                break;
            }
            self.members.seat_from_line(self.clock);
        }
        self.bots
            .top_up(self.game.settings().bots.into(), &mut self.members);
        self.members.seat_from_line(self.clock);
    }

    fn spawn_due_snakes(&mut self) {
        for (seat, member) in self.members.seated_mut() {
            let was_lifted = match member.life() {
                Life::AwaitingSnake(_) => false,
                Life::Lifted(_) => true,
                _ => continue,
            };
            if member.is_away() || !self.game.spawn(seat) {
                continue;
            }
            if was_lifted {
                member.on_resumed(seat, self.clock);
            } else {
                member.on_spawned(seat);
            }
        }
    }

    fn publish(&mut self, feed: &mut Feed) {
        let period = self.game.period();
        for (_, member) in self.members.seated_mut() {
            member.update_latency(period, self.clock);
        }
        let status = Status {
            period_ns: period.as_nanos() as u32,
            paused: self.is_paused(),
            round: self.round.map(|round| round.describe(&self.game)),
        };
        let info = self.info();
        self.publisher
            .publish(feed, info, status, &self.game, &self.members);
    }

    // Joining and leaving

    /// Lets a client in: as its old self if its token is known here, or else with `new_token`.
    pub fn join(&mut self, join: &Join, new_token: Token) -> MemberHandle {
        self.publisher.request_frame();
        if join.role == Role::Spectator {
            return self.members.add_spectator(new_token);
        }
        if let Some(token) = join.token
            && let Some(handle) = self.members.take_over(token)
        {
            self.mark_alive(handle.id);
            return handle;
        }
        let client = Client::new(join, new_token, self.clock);
        let handle = self.members.add_client(&join.name, client);
        self.members.seat_from_line(self.clock);
        handle
    }

    /// The end of a handle, which must not be used again.
    pub fn leave(&mut self, handle: MemberHandle) {
        if handle.is_spectator() {
            self.members.remove_spectator();
        } else if self.is_current(handle) {
            self.remove(handle.id);
        }
    }

    fn remove(&mut self, id: PlayerId) {
        self.end_run(id);
        self.members.remove(id);
    }

    fn end_run(&mut self, id: PlayerId) {
        if let Some(seat) = self.members.get(id).and_then(Member::seat)
            && let Some(score) = self.game.retire(seat)
        {
            self.members.end_runs([(seat, score)]);
        }
    }

    pub fn end_all_runs(&mut self) {
        self.members.end_runs(self.game.clear());
    }

    // Absence

    /// Keeps a seat for a player whose connection is lost. False if there is no seat to keep.
    pub fn hold_seat(&mut self, handle: MemberHandle) -> bool {
        let seat = self.members.get(handle.id).and_then(Member::seat);
        if seat.is_none() || !self.is_current(handle) {
            return false;
        }
        self.mark_away(handle.id);
        true
    }

    fn check_presence(&mut self) {
        for id in self.members.overdue(self.clock) {
            if self.members.get(id).is_some_and(Member::is_away) {
                self.remove(id);
            } else {
                self.mark_away(id);
            }
        }
    }

    fn mark_away(&mut self, id: PlayerId) {
        let is_solo = self.is_solo();
        let Some(member) = self.members.get_mut(id).filter(|member| !member.is_away()) else {
            return;
        };
        member.set_presence(Presence::Away { since: self.clock });
        self.publisher.request_frame();
        // A solo game pauses instead.
        if is_solo || !member.is_on_board() {
            return;
        }
        match member.seat_to_lift(self.clock) {
            Some(seat) if self.round.is_none() => {
                self.game.lift(seat);
                member.on_lifted(seat);
            }
            // Or pulling the cable would be a way to dodge.
            _ => self.end_run(id),
        }
    }

    fn mark_alive(&mut self, id: PlayerId) {
        let Some(member) = self.members.get_mut(id) else {
            return;
        };
        let was_away = member.is_away();
        member.set_presence(Presence::Present {
            last_heard: self.clock,
        });

        // A shared room gives this time when it puts the snake back, and a round that is not being
        // played has its snakes still already.
        let is_in_play = matches!(self.round, None | Some(RoundState::Playing));
        if let Some(seat) = member.seat()
            && was_away
            && is_in_play
            && self.is_solo()
        {
            self.game.give_time_to_aim(seat);
        }
    }

    // What clients send. These need a handle that is current, and each is also a sign of life.

    pub fn handle_intent(&mut self, handle: MemberHandle, intent: Intent) {
        self.mark_alive(handle.id);
        match intent {
            Intent::Turn(turn) => self.steer(handle.id, turn),
            Intent::Respawn if self.is_solo() => self.restart(),
            Intent::Respawn => self.respawn(handle.id),
            Intent::Pause(paused) if self.is_solo() => {
                self.pause_requested = paused;
                self.publisher.request_frame();
            }
            Intent::Pause(_) | Intent::Ack(_) | Intent::Leave | Intent::Unknown => {}
        }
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
        let Some(member) = self.members.get_mut(id) else {
            return;
        };
        member.count_turn();
        if let Some(seat) = member.seat() {
            self.game.steer(seat, turn);
        }
    }

    fn respawn(&mut self, id: PlayerId) {
        if let Some(member) = self.members.get_mut(id) {
            member.reset_idleness();
            member.ask_for_snake();
        }
    }

    fn restart(&mut self) {
        // Clearing costs as much as the board is large, so it is not done twice between ticks.
        let is_clear = self.game.snakes().is_empty() && self.game.fruit().is_empty();
        if !is_clear {
            self.end_all_runs();
        }
        for (_, member) in self.members.seated_mut() {
            member.ask_for_snake();
        }
        if let Some(round) = &mut self.round {
            *round = RoundState::Waiting;
        }
        self.pause_requested = false;
    }

    // Questions

    /// False once its member has gone, or another connection has taken over.
    pub fn is_current(&self, handle: MemberHandle) -> bool {
        self.members.is_current(handle)
    }

    /// Bots alone do not keep a room open.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    fn is_solo(&self) -> bool {
        self.game.settings().solo
    }

    fn is_paused(&self) -> bool {
        self.is_solo()
            && (self.pause_requested || self.members.seated().any(|(_, member)| member.is_away()))
    }

    /// The runs that have ended since the last call.
    pub fn take_finished_runs(&mut self) -> Vec<FinishedRun> {
        self.members.take_finished_runs()
    }

    pub fn info(&self) -> RoomInfo {
        RoomInfo {
            name: self.name.clone(),
            settings: self.game.settings().clone(),
        }
    }

    pub fn listing(&self) -> Listing {
        Listing {
            name: self.name.clone(),
            settings: self.game.settings().clone(),
            players: self.members.seated_clients(),
            spectators: self.members.watching(),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }
}
