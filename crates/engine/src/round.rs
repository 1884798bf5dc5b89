//! A round that is being played, in a room or in the arena: when it ends, and who has won. A mode
//! with rounds of its own is played to the last side alive, and any other for a set time.

use std::time::Duration;

use snake_protocol::{Phase, RoundStatus, Seat, Tick};

use crate::{
    game::Game,
    scoring::{Contestant, eaten_by_side, sole_best},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Round {
    /// It is won by eating most, and a snake that crashes comes back.
    pub is_timed: bool,
    /// The time is not kept in ticks, since a mode may change their length.
    time_left: Option<Duration>,
}

impl Round {
    pub fn start(game: &mut Game, time_limit: Option<Duration>) -> Self {
        game.start_round();
        Self {
            is_timed: !game.has_rounds(),
            time_left: time_limit,
        }
    }

    /// Counts a tick of this length, and returns whether it was the last that there was time for.
    pub fn count_down(&mut self, tick_length: Duration) -> bool {
        let Some(time_left) = &mut self.time_left else {
            return false;
        };
        *time_left = time_left.saturating_sub(tick_length);
        time_left.is_zero()
    }

    /// The round as clients are told it, if its ticks go on at this length.
    pub fn describe(self, game: &Game, tick_length: Duration) -> RoundStatus {
        let ticks = |time: Duration| time.div_duration_f64(tick_length).ceil() as Tick;
        let until = if game.has_rounds() {
            game.rings().next
        } else {
            self.time_left.map(|time| game.tick() + ticks(time))
        };
        describe_phase(game, Phase::Playing, until)
    }
}

pub fn describe_phase(game: &Game, phase: Phase, until: Option<Tick>) -> RoundStatus {
    RoundStatus {
        phase,
        until,
        inset: game.rings().closed,
        timed: !game.has_rounds(),
    }
}

/// Whether two sides can still win. In a timed round, one that has no snake just now can.
pub fn is_contested<Side: Eq>(game: &Game, contestants: &[Contestant<Side>]) -> bool {
    let can_win = |one: &&Contestant<Side>| !game.has_rounds() || one.is_alive(game);
    has_two_sides(contestants.iter().filter(can_win).map(|one| &one.side))
}

pub fn has_two_sides<Side: Eq>(mut sides: impl Iterator<Item = Side>) -> bool {
    let first = sides.next();
    sides.any(|side| Some(side) != first)
}

/// Who wins a round that ends now, or None for a draw. A side's win is in the name of one member.
pub fn winner<Side: Ord>(game: &Game, contestants: &[Contestant<Side>]) -> Option<Seat> {
    if game.has_rounds() {
        let survivor = contestants.iter().find(|one| one.is_alive(game))?;
        return (!is_contested(game, contestants)).then_some(survivor.seat);
    }
    let side = sole_best(eaten_by_side(game, contestants))?;
    let winners = contestants.iter().filter(|one| one.side == *side);
    Some(winners.max_by_key(|one| one.eaten(game))?.seat)
}
