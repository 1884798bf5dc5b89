//! Rounds: wait for two, count down, play to the last snake, show who won, and again.

use std::time::Duration;

use snake_protocol::{Outcome, Phase, Round, Tick};

use super::members::Members;
use crate::game::Game;

const COUNTDOWN: Duration = Duration::from_secs(3);
const TIME_BETWEEN_ROUNDS: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoundState {
    /// For a second player.
    Waiting,
    Countdown {
        until: Tick,
    },
    Playing,
    Over {
        until: Tick,
    },
}

impl RoundState {
    /// Called after each step of the game. Returns the outcome if a round has just been decided.
    pub fn advance(&mut self, game: &mut Game, members: &mut Members) -> Option<Outcome> {
        let is_contested = game.snakes().len() > 1;
        match *self {
            Self::Waiting => self.line_up(game, members),
            Self::Countdown { .. } if !is_contested => {
                cancel_runs(game, members);
                self.line_up(game, members);
            }
            Self::Countdown { until } if game.tick() >= until => {
                game.start_round();
                *self = Self::Playing;
            }
            Self::Playing if !is_contested => {
                let survivor = game.snakes().keys().next().copied();
                let outcome = members.outcome(survivor);
                self.end(outcome, game, members);
                return Some(outcome);
            }
            Self::Over { until } if game.tick() >= until => {
                members.end_runs(game.clear());
                self.line_up(game, members);
            }
            Self::Countdown { .. } | Self::Playing | Self::Over { .. } => {}
        }
        None
    }

    /// Starts a countdown with everyone who is here, if that makes two.
    fn line_up(&mut self, game: &mut Game, members: &mut Members) {
        let present: Vec<_> = members
            .seated_mut()
            .filter(|(_, member)| !member.is_away())
            .collect();
        if present.len() < 2 {
            *self = Self::Waiting;
            return;
        }
        for (seat, member) in present {
            if game.spawn(seat) {
                member.on_spawned(seat);
                member.idle_rounds = member.idle_rounds.saturating_add(1);
            }
        }
        *self = Self::Countdown {
            until: freeze_all(game, members, COUNTDOWN),
        };
    }

    /// A round that is already over stays as it ended.
    pub fn end(&mut self, outcome: Outcome, game: &mut Game, members: &mut Members) {
        if matches!(self, Self::Over { .. }) {
            return;
        }
        if let Outcome::Winner(id) = outcome
            && let Some(winner) = members.get_mut(id)
        {
            winner.wins += 1;
        }
        game.end_round();
        *self = Self::Over {
            until: freeze_all(game, members, TIME_BETWEEN_ROUNDS),
        };
    }

    /// As clients are told it.
    pub fn describe(self, game: &Game) -> Round {
        let rings = game.rings();
        let (phase, until) = match self {
            Self::Waiting => (Phase::Waiting, None),
            Self::Countdown { until } => (Phase::Countdown, Some(until)),
            Self::Playing => (Phase::Playing, rings.next),
            Self::Over { until } => (Phase::Over, Some(until)),
        };
        Round {
            phase,
            until,
            inset: rings.closed,
        }
    }
}

/// Clears the board of snakes that never moved, without scoring them.
fn cancel_runs(game: &mut Game, members: &mut Members) {
    for (seat, _score) in game.clear() {
        if let Some(member) = members.in_seat_mut(seat) {
            member.on_run_cancelled(seat);
            member.idle_rounds = member.idle_rounds.saturating_sub(1);
        }
    }
}

/// Keeps every snake still for this long, and returns the last tick of that.
fn freeze_all(game: &mut Game, members: &Members, time: Duration) -> Tick {
    let ticks = game.ticks_in(time);
    for (seat, _) in members.seated() {
        game.freeze(seat, ticks);
    }
    game.tick() + Tick::from(ticks)
}
