//! How a round is scored, in a room and in the arena alike.

use std::{collections::BTreeMap, time::Duration};

use snake_protocol::{Seat, TallyInfo};

use crate::game::Game;

/// How long a player is out in a timed round, where nobody has to ask for another snake.
const RESPAWN_DELAY: Duration = Duration::from_secs(2);

/// One player's kills, and the fruit of their runs that have ended.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub kills: u32,
    pub fruit: u32,
    /// How much of `fruit` is from this round.
    pub round_fruit: u32,
    pub last_score: u32,
    /// How long ago the last run ended, in a timed round.
    time_out: Duration,
}

impl Tally {
    pub fn add_run(&mut self, score: u32) {
        self.fruit += score;
        self.round_fruit += score;
        self.last_score = score;
        self.time_out = Duration::ZERO;
    }

    /// Counts a tick of a timed round, and returns whether a player who is out is due a snake.
    pub fn wait_for_respawn(&mut self, tick_length: Duration) -> bool {
        let is_due = self.time_out >= RESPAWN_DELAY;
        self.time_out += tick_length;
        is_due
    }

    /// The tally as clients are told it in a match.
    pub fn describe(self, seat: Seat) -> TallyInfo {
        TallyInfo {
            seat,
            kills: self.kills,
            fruit: self.fruit,
            round_fruit: self.round_fruit,
            ..TallyInfo::default()
        }
    }

    /// The tally as they are told it in a room without matches.
    pub fn describe_total(self, seat: Seat) -> TallyInfo {
        TallyInfo {
            seat,
            kills: self.kills,
            total: self.fruit,
            last_score: self.last_score,
            ..TallyInfo::default()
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
    pub fn is_alive(&self, game: &Game) -> bool {
        game.snakes().contains_key(&self.seat)
    }

    /// What it has eaten in this round, over all its runs. The last may be off the board, while its player is away.
    pub fn eaten(&self, game: &Game) -> u32 {
        let running = game.scores().find(|&(seat, _)| seat == self.seat);
        self.tally.round_fruit + running.map_or(0, |(_, score)| score)
    }
}

pub fn eaten_by_side<'a, Side: Ord>(
    game: &Game,
    contestants: &'a [Contestant<Side>],
) -> BTreeMap<&'a Side, u32> {
    let mut totals = BTreeMap::new();
    for one in contestants {
        *totals.entry(&one.side).or_default() += one.eaten(game);
    }
    totals
}

/// How well a side has done in a round.
#[derive(Clone, Copy, Default)]
pub struct Performance {
    /// The last tick at which it was alive, or in a timed round, what it ate.
    pub measure: u32,
    /// It has a player other than the server's bots.
    pub has_a_client: bool,
}

/// A point for each side that did worse. The server's bots neither win points nor are worth any,
/// or a night could be won by filling a room with them.
pub fn points<Side>(performances: &BTreeMap<Side, Performance>) -> Vec<(&Side, u32)> {
    let counted = || performances.iter().filter(|(_, one)| one.has_a_client);
    let mut measures: Vec<u32> = counted().map(|(_, one)| one.measure).collect();
    measures.sort_unstable();
    let sides_below = |measure| measures.partition_point(|&other| other < measure) as u32;
    counted()
        .map(|(side, one)| (side, sides_below(one.measure)))
        .collect()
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
