//! Rounds: wait for two sides, count down, play, show who won, and again. A mode with rounds of
//! its own is played to the last side alive, and any other for a set time.

use std::time::Duration;

use snake_protocol::{Outcome, Phase, RoundStatus, Tick};

use super::{members::Members, player::Player};
use crate::{
    game::Game,
    scoring::{Contestant, RESPAWN_DELAY, round_winner},
};

const COUNTDOWN: Duration = Duration::from_secs(3);
const TIME_BETWEEN_ROUNDS: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoundState {
    /// For a second side.
    Waiting,
    Countdown {
        until: Tick,
    },
    /// To the last side alive.
    Playing,
    /// The time is not kept in ticks, since a mode may change their length.
    Timed {
        time_left: Duration,
    },
    Over {
        until: Tick,
    },
}

impl RoundState {
    /// Called after each step of the game. Returns the outcome if a round has just been decided.
    pub fn advance(&mut self, game: &mut Game, members: &mut Members) -> Option<Outcome> {
        let playing = members.seated().map(|(_, player)| player);
        let is_contested = has_two_sides(playing.filter(|player| player.is_on_board()));
        match *self {
            Self::Waiting => self.line_up(game, members),
            Self::Countdown { .. } if !is_contested => {
                cancel_runs(game, members);
                self.line_up(game, members);
            }
            Self::Countdown { until } if game.tick() >= until => self.start(game),
            Self::Playing if !is_contested => {
                return self.end(outcome_now(game, members), game, members);
            }
            Self::Timed { time_left } if time_left <= game.period() || !has_rivals(members) => {
                return self.end(outcome_now(game, members), game, members);
            }
            Self::Timed { time_left } => {
                *self = Self::Timed {
                    time_left: time_left - game.period(),
                };
                ask_for_snakes(members, game.period());
            }
            Self::Over { until } if game.tick() >= until => {
                members.end_runs(game.clear());
                self.line_up(game, members);
            }
            Self::Countdown { .. } | Self::Playing | Self::Over { .. } => {}
        }
        None
    }

    /// Starts a countdown with everyone who is here, if that makes two sides.
    fn line_up(&mut self, game: &mut Game, members: &mut Members) {
        if !can_line_up(members) {
            *self = Self::Waiting;
            return;
        }
        for (seat, player) in members.seated_mut() {
            player.is_in_round = true;
            player.tally.round_fruit = 0;
            if !player.is_away() && game.spawn(seat) {
                player.on_spawned(seat);
                player.idle_rounds = player.idle_rounds.saturating_add(1);
            }
        }
        *self = Self::Countdown {
            until: freeze_all(game, members, COUNTDOWN),
        };
    }

    fn start(&mut self, game: &mut Game) {
        game.start_round();
        *self = if game.has_rounds() {
            Self::Playing
        } else {
            Self::Timed {
                time_left: Duration::from_secs(game.settings().round_secs.into()),
            }
        };
    }

    /// Returns the outcome, unless the round was over already and so stays as it ended.
    pub fn end(
        &mut self,
        outcome: Outcome,
        game: &mut Game,
        members: &mut Members,
    ) -> Option<Outcome> {
        if matches!(self, Self::Over { .. }) {
            return None;
        }
        if let Outcome::Winner(id) = outcome
            && let Some(winner) = members.get_mut(id)
        {
            winner.wins += 1;
        }
        self.hold(TIME_BETWEEN_ROUNDS, game, members);
        Some(outcome)
    }

    /// Keeps the board as it is for this long.
    pub fn hold(&mut self, time: Duration, game: &mut Game, members: &Members) {
        game.end_round();
        *self = Self::Over {
            until: freeze_all(game, members, time),
        };
    }

    /// As clients are told it.
    pub fn describe(self, game: &Game) -> RoundStatus {
        let rings = game.rings();
        let (phase, until) = match self {
            Self::Waiting => (Phase::Waiting, None),
            Self::Countdown { until } => (Phase::Countdown, Some(until)),
            Self::Playing => (Phase::Playing, rings.next),
            Self::Timed { time_left } => {
                let end = game.tick() + Tick::from(game.ticks_in(time_left));
                (Phase::Playing, Some(end))
            }
            Self::Over { until } => (Phase::Over, Some(until)),
        };
        RoundStatus {
            phase,
            until,
            inset: rings.closed,
            timed: !game.has_rounds(),
        }
    }
}

fn has_two_sides<'a>(players: impl Iterator<Item = &'a Player>) -> bool {
    let mut sides = players.map(Player::side);
    let first = sides.next();
    sides.any(|side| Some(side) != first)
}

/// A seat that is being held counts, since its player may be back at any moment.
pub fn has_rivals(members: &Members) -> bool {
    has_two_sides(members.seated().map(|(_, player)| player))
}

pub fn can_line_up(members: &Members) -> bool {
    let seated = members.seated().map(|(_, player)| player);
    has_two_sides(seated.filter(|player| !player.is_away()))
}

fn ask_for_snakes(members: &mut Members, time_passed: Duration) {
    for (_, player) in members.seated_mut() {
        player.time_out += time_passed;
        if player.time_out >= RESPAWN_DELAY {
            player.ask_for_snake();
        }
    }
}

fn outcome_now(game: &Game, members: &Members) -> Outcome {
    let contestants: Vec<_> = members
        .seated()
        .map(|(seat, player)| Contestant {
            seat,
            side: player.side(),
            tally: player.tally,
        })
        .collect();
    members.outcome(round_winner(game, &contestants))
}

/// Clears the board of snakes that never moved, without scoring them.
fn cancel_runs(game: &mut Game, members: &mut Members) {
    for (seat, _score) in game.clear() {
        if let Some(player) = members.in_seat_mut(seat) {
            player.on_run_cancelled(seat);
            player.idle_rounds = player.idle_rounds.saturating_sub(1);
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
