//! Royale's rounds: wait for two, count down, play to the last snake, show who won, and again.

use std::time::Duration;

use snake_protocol::{Phase, PlayerId, Round, Seat, Tick};

use super::Room;
use crate::game::Game;

const COUNTDOWN: Duration = Duration::from_secs(3);
const BANNER: Duration = Duration::from_secs(4);

#[derive(Clone, Copy)]
pub struct Stage {
    pub phase: Phase,
    /// For the phases that end by the clock.
    until: Option<Tick>,
}

impl Stage {
    pub const WAITING: Self = Self {
        phase: Phase::Waiting,
        until: None,
    };

    pub fn describe(self, game: &Game) -> Round {
        let rings = game.rings();
        Round {
            phase: self.phase,
            until: self.until.or(rings.next),
            inset: rings.closed,
        }
    }
}

impl Room {
    pub(super) fn run_round(&mut self, stage: Stage) {
        let due = stage.until.is_some_and(|until| self.game.tick() >= until);
        let contested = self.game.snakes().len() > 1;
        match stage.phase {
            Phase::Waiting => self.line_up(),
            Phase::Over if due => self.line_up(),
            Phase::Countdown if !contested => self.line_up(),
            Phase::Countdown if due => {
                self.round = Some(Stage {
                    phase: Phase::Playing,
                    until: None,
                });
                self.game.start_rings();
            }
            Phase::Playing if !contested => {
                self.announce(self.game.snakes().keys().next().copied())
            }
            Phase::Over | Phase::Countdown | Phase::Playing => {}
        }
    }

    /// Starts a countdown with everyone who is here, if that makes two snakes.
    fn line_up(&mut self) {
        let present = self
            .members
            .seated()
            .filter(|(.., member)| member.away_since.is_none());
        let seats: Vec<Seat> = present.map(|(_, seat, _)| seat).collect();
        match self.round.replace(Stage::WAITING).map(|stage| stage.phase) {
            Some(Phase::Over) => self.end_all_runs(),
            // Nobody has moved, so these were not runs.
            Some(Phase::Countdown) => drop(self.game.clear()),
            _ => {}
        }
        if seats.len() > 1 {
            for seat in seats {
                self.game.spawn(seat);
            }
            self.stand_still(Phase::Countdown, COUNTDOWN);
        }
    }

    pub(super) fn end_round(&mut self, winner: Option<PlayerId>) {
        if let Some(member) = winner.and_then(|id| self.members.get_mut(id)) {
            member.wins += 1;
        }
        self.game.stop_rings();
        self.stand_still(Phase::Over, BANNER);
    }

    fn stand_still(&mut self, phase: Phase, time: Duration) {
        let ticks = self.game.ticks_in(time);
        self.members
            .seated()
            .for_each(|(_, seat, _)| self.game.hold(seat, ticks));
        self.round = Some(Stage {
            phase,
            until: Some(self.game.tick() + Tick::from(ticks)),
        });
    }
}
