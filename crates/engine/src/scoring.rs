//! How a round is scored, in a room and in the arena alike.

use std::{collections::BTreeMap, time::Duration};

use snake_protocol::{Seat, TallyInfo};

use crate::game::Game;

/// In a timed round, where nobody has to ask for another snake.
pub const RESPAWN_DELAY: Duration = Duration::from_secs(2);

/// One player's kills, and the fruit of their runs that have ended.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub kills: u32,
    pub fruit: u32,
    /// The part of that which is from this round.
    pub round_fruit: u32,
}

impl Tally {
    pub fn add_run(&mut self, score: u32) {
        self.fruit += score;
        self.round_fruit += score;
    }

    /// As clients are told it.
    pub fn describe(self, seat: Seat) -> TallyInfo {
        TallyInfo {
            seat,
            kills: self.kills,
            fruit: self.fruit,
            round_fruit: self.round_fruit,
        }
    }
}

/// Someone in a round. Those who have the same `side` win together.
pub struct Contestant<Side> {
    pub seat: Seat,
    pub side: Side,
    pub tally: Tally,
}

impl<Side> Contestant<Side> {
    /// In this round, over all its runs.
    pub fn eaten(&self, game: &Game) -> u32 {
        let running = game.snakes().get(&self.seat).map_or(0, |snake| snake.score);
        self.tally.round_fruit + running
    }
}

/// Who wins a round that ends now, or None for a draw. A side's win is in the name of one member.
pub fn round_winner<Side: Ord>(game: &Game, contestants: &[Contestant<Side>]) -> Option<Seat> {
    if game.has_rounds() {
        last_alive(game, contestants)
    } else {
        biggest_eater(game, contestants)
    }
}

fn last_alive<Side: Ord>(game: &Game, contestants: &[Contestant<Side>]) -> Option<Seat> {
    let is_alive = |one: &&Contestant<Side>| game.snakes().contains_key(&one.seat);
    let alive = || contestants.iter().filter(is_alive);
    let first = alive().min_by_key(|one| one.seat)?;
    alive()
        .all(|one| one.side == first.side)
        .then_some(first.seat)
}

fn biggest_eater<Side: Ord>(game: &Game, contestants: &[Contestant<Side>]) -> Option<Seat> {
    let mut totals: BTreeMap<&Side, u32> = BTreeMap::new();
    for one in contestants {
        *totals.entry(&one.side).or_default() += one.eaten(game);
    }
    let side = sole_best(totals)?;
    let winners = contestants.iter().filter(|one| one.side == *side);
    Some(winners.max_by_key(|one| one.eaten(game))?.seat)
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
