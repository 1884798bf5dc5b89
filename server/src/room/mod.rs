//! A room: who is in it, and what happens to their snakes. It is plain state, with no socket and
//! no clock but its own count of the beats it has asked for.

mod bot;
mod feed;
mod lag;
mod members;
mod presence;
mod round;
#[cfg(test)]
mod tests;

use std::time::Duration;

use snake_protocol::{
    Death, Intent, Mode, Name, Phase, PlayerId, RoomInfo, Seat, Settings, Standing, Update,
    limits::HEARTBEAT,
};

use crate::game::{Crash, Dice, Game, Report, Rules};
pub use feed::{Cursor, Feed};
use members::{Kind, Members};
pub use presence::Ticket;

pub struct Room {
    info: RoomInfo,
    settings: Settings,
    game: Game,
    members: Members,
    /// In royale, where the round has got to.
    round: Option<round::Stage>,
    scout: bot::Scout,
    /// The time of the coming beat. It leaves out any stall of the server, for which no player
    /// should be found silent.
    clock: Duration,
    next_tick: Duration,
    paused: bool,
    /// Clients need a frame even if the game stands still.
    stale: bool,
    /// Deaths and outcomes since the last frame.
    events: Vec<Update>,
    runs: Vec<Run>,
}

/// A finished run, for the score table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    pub score: u32,
}

impl Room {
    pub fn new(name: Name, settings: Settings, private: bool, seed: Option<u64>) -> Self {
        let rules = Rules {
            mode: settings.mode,
            board: settings.board(),
            tick: settings.tick(),
        };
        Self {
            info: RoomInfo::new(name, &settings, private),
            settings,
            game: Game::new(rules, Dice::new(seed)),
            members: Members::new(settings.seats),
            round: (settings.mode == Mode::Royale).then_some(round::Stage::WAITING),
            scout: bot::Scout::default(),
            clock: Duration::ZERO,
            next_tick: Duration::ZERO,
            paused: false,
            stale: false,
            events: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Ticks if a tick is due, publishes a frame or a heartbeat, and says when to call again.
    pub fn beat(&mut self, feed: &mut Feed) -> Duration {
        self.check_presence();
        let paused = self.is_paused();
        let ticks = !paused && self.clock >= self.next_tick;
        if ticks {
            self.tick();
        }
        if ticks || paused {
            self.next_tick = self.clock + self.game.period();
        }
        if ticks || (paused && self.stale) {
            self.publish(feed);
        }
        feed.clock = self.clock;
        let wait = (self.next_tick - self.clock).min(HEARTBEAT);
        self.clock += wait;
        wait
    }

    fn tick(&mut self) {
        self.steer_bots();
        let Report { crashes, finish } = self.game.step();
        crashes
            .into_iter()
            .for_each(|crash| self.report_crash(crash));
        if let Some(finish) = finish {
            self.count_runs(finish.scores);
            self.announce(finish.winner);
        }
        self.fill_seats();
        match self.round {
            Some(stage) => self.run_round(stage),
            None => self.spawn_snakes(),
        }
    }

    /// Carries out what a client sent. False if its ticket is no longer good.
    pub fn act(&mut self, ticket: Ticket, intent: Intent) -> bool {
        if !self.hear(ticket) {
            return false;
        }
        let Some(member) = self.members.get_mut(ticket.id) else {
            return true;
        };
        match (intent, member.seat) {
            (Intent::Ack(_) | Intent::Leave, _) => return true,
            (Intent::Turn(turn), seat) => {
                member.turns_received = member.turns_received.wrapping_add(1);
                member.idle = Duration::ZERO;
                seat.into_iter()
                    .for_each(|seat| self.game.steer(seat, turn));
            }
            (Intent::Respawn, Some(_)) if self.settings.solo => self.restart(),
            (Intent::Respawn, Some(seat)) => {
                member.idle = Duration::ZERO;
                member.wants_snake = !self.game.snakes().contains_key(&seat);
            }
            (Intent::Pause(paused), _) if self.settings.solo => {
                (self.paused, self.stale) = (paused, true)
            }
            (Intent::Respawn | Intent::Pause(_), _) => {}
        }
        true
    }

    fn is_paused(&self) -> bool {
        self.settings.solo
            && (self.paused || self.members.all().any(|(_, it)| it.away_since.is_some()))
    }

    fn restart(&mut self) {
        self.end_all_runs();
        self.members
            .all_mut()
            .for_each(|(_, member)| member.wants_snake = true);
        self.round = self.round.map(|_| round::Stage::WAITING);
        self.paused = false;
    }

    fn spawn_snakes(&mut self) {
        for (_, member) in self.members.all_mut() {
            if let (Some(seat), true, None) = (member.seat, member.wants_snake, member.away_since) {
                member.wants_snake = !self.game.spawn(seat);
            }
        }
    }

    fn report_crash(
        &mut self,
        Crash {
            seat,
            cause,
            by,
            at,
            score,
        }: Crash,
    ) {
        let Some((id, member)) = self.members.in_seat(seat) else {
            return;
        };
        let by = by
            .and_then(|seat| self.members.in_seat(seat))
            .map(|(id, _)| id);
        self.events.push(Update::Death(Death {
            id,
            name: member.name.clone(),
            cause,
            by,
            at,
            score,
        }));
        self.count_runs([(seat, score)]);
    }

    /// Says who won a round, or filled the board.
    fn announce(&mut self, winner: Option<Seat>) {
        let winner = winner
            .and_then(|seat| self.members.in_seat(seat))
            .map(|(id, _)| id);
        self.events.push(Update::Outcome(winner));
        if self.round.is_some_and(|stage| stage.phase != Phase::Over) {
            self.end_round(winner);
        }
    }

    fn end_run(&mut self, seat: Seat) {
        let score = self.game.retire(seat);
        self.count_runs(score.map(|score| (seat, score)));
    }

    pub fn end_all_runs(&mut self) {
        let scores = self.game.clear();
        self.count_runs(scores);
    }

    /// However a run ends, it comes through here.
    fn count_runs(&mut self, scores: impl IntoIterator<Item = (Seat, u32)>) {
        for (seat, score) in scores {
            let Some((id, _)) = self.members.in_seat(seat) else {
                continue;
            };
            let Some(member) = self.members.get_mut(id) else {
                continue;
            };
            (member.wants_snake, member.was_lifted) = (false, false);
            (member.last_score, member.standing) = (Some(score), None);
            if let Kind::Client {
                script, given_name, ..
            } = &member.kind
            {
                self.runs.push(Run {
                    id,
                    name: given_name.clone(),
                    bot: *script,
                    score,
                });
            }
        }
    }

    pub fn take_runs(&mut self) -> Vec<Run> {
        std::mem::take(&mut self.runs)
    }

    /// Passes on the score table's answer about a run, unless a later run has ended since.
    pub fn set_standing(&mut self, id: PlayerId, score: u32, standing: Standing) {
        if let Some(member) = self
            .members
            .get_mut(id)
            .filter(|it| it.last_score == Some(score))
        {
            member.standing = Some(standing);
        }
    }

    pub fn info(&self) -> &RoomInfo {
        &self.info
    }

    pub fn game(&self) -> &Game {
        &self.game
    }
}
