//! Rounds: wait for two sides, count down, play, show who won, and again. A mode with rounds of
//! its own is played to the last side alive, and any other for a set time.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use snake_protocol::{Outcome, Phase, PlayerId, Round, Tick};

use super::{
    member::{Member, Side},
    members::Members,
};
use crate::game::Game;

const COUNTDOWN: Duration = Duration::from_secs(3);
const TIME_BETWEEN_ROUNDS: Duration = Duration::from_secs(4);
/// In a timed round, where nobody has to ask.
pub const RESPAWN_DELAY: Duration = Duration::from_secs(2);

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
        let playing = members.seated().map(|(_, member)| member);
        let is_contested = has_two_sides(playing.filter(|member| member.is_on_board()));
        match *self {
            Self::Waiting => self.line_up(game, members),
            Self::Countdown { .. } if !is_contested => {
                cancel_runs(game, members);
                self.line_up(game, members);
            }
            Self::Countdown { until } if game.tick() >= until => self.start(game),
            Self::Playing if !is_contested => {
                let survivor = game.snakes().keys().next().copied();
                return self.end(members.outcome(survivor), game, members);
            }
            Self::Timed { time_left } if time_left <= game.period() || !has_rivals(members) => {
                return self.end(biggest_eater(game, members), game, members);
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
        for (seat, member) in members.seated_mut() {
            member.is_in_round = true;
            member.tally.round_fruit = 0;
            if !member.is_away() && game.spawn(seat) {
                member.on_spawned(seat);
                member.idle_rounds = member.idle_rounds.saturating_add(1);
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
            winner.tally.wins += 1;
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
    pub fn describe(self, game: &Game) -> Round {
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
        Round {
            phase,
            until,
            inset: rings.closed,
            timed: !game.has_rounds(),
        }
    }
}

fn has_two_sides<'a>(players: impl Iterator<Item = &'a Member>) -> bool {
    let mut sides = players.map(Member::side);
    let first = sides.next();
    sides.any(|side| Some(side) != first)
}

/// A seat that is being held counts, since its player may be back at any moment.
pub fn has_rivals(members: &Members) -> bool {
    has_two_sides(members.seated().map(|(_, member)| member))
}

pub fn can_line_up(members: &Members) -> bool {
    let seated = members.seated().map(|(_, member)| member);
    has_two_sides(seated.filter(|member| !member.is_away()))
}

fn ask_for_snakes(members: &mut Members, time_passed: Duration) {
    for (_, member) in members.seated_mut() {
        member.time_out += time_passed;
        if member.time_out >= RESPAWN_DELAY {
            member.ask_for_snake();
        }
    }
}

/// A win for the side that ate most, in the name of its biggest eater. A tie is a draw.
fn biggest_eater(game: &Game, members: &Members) -> Outcome {
    let running: BTreeMap<_, _> = game.scores().collect();
    let mut totals: BTreeMap<Side, u32> = BTreeMap::new();
    let mut eaters: BTreeSet<(Side, u32, PlayerId)> = BTreeSet::new();
    for (seat, member) in members.seated() {
        let eaten = member.tally.round_fruit + running.get(&seat).unwrap_or(&0);
        *totals.entry(member.side()).or_default() += eaten;
        eaters.insert((member.side(), eaten, member.id));
    }
    let winning_side = sole_best(totals);
    match eaters
        .iter()
        .rfind(|(side, ..)| Some(*side) == winning_side)
    {
        Some(&(.., id)) => Outcome::Winner(id),
        None => Outcome::Draw,
    }
}

/// The one with more than all the others, and more than nothing.
pub fn sole_best<T>(amounts: impl IntoIterator<Item = (T, u32)>) -> Option<T> {
    let mut best = None;
    let mut most = 0;
    for (candidate, amount) in amounts {
        if amount > most {
            best = Some(candidate);
            most = amount;
        } else if amount == most {
            best = None;
        }
    }
    best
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
