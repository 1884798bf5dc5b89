//! Ratings, and how far they can be trusted.
//!
//! The intervals come from a Bayesian bootstrap (Rubin, 1981): the fit is made again many times,
//! with each whole game given a random weight. The prior is weighted at random too. Otherwise a bot
//! that had won all of three games would win every resample alike, and its rating would seem certain.

use std::f64::consts::TAU;

use snake_engine::{
    game::GameRng,
    rating::{self, Finish, Model, Prior, Weights},
};

/// This share of the resamples lies beyond each end of an interval.
const TAIL: f64 = 0.025;
/// There are as many as this much work allows, counted in duels.
const BUDGET: usize = 100_000_000;
const MIN_RESAMPLES: usize = 200;
const MAX_RESAMPLES: usize = 1000;
/// A bot's resamples spread too little when it has few games. As with Student's t, they are spread
/// further, by this over its games. It was fitted by simulation.
const WIDENING: f64 = 1.2;
/// The prior sets the spread of a bot that has played fewer games than this.
const FEWEST_GAMES_WIDENED: usize = 4;
const STEPS: usize = 1 << 30;

#[derive(Clone)]
pub struct Rating {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// What each resample made it.
    resamples: Vec<f64>,
}

/// The same games always give the same intervals.
pub fn rate(bots: usize, games: &[Vec<Finish>]) -> Vec<Rating> {
    let values = rating::ratings(bots, games);
    let model = Model::new(bots, games);
    let count = (BUDGET / model.duels().max(1)).clamp(MIN_RESAMPLES, MAX_RESAMPLES);
    let mut rng = GameRng::new(Some(0));
    let mut resamples = vec![Vec::with_capacity(count); bots];
    for _ in 0..count {
        let weights = random_weights(bots, games.len(), &mut rng);
        for (bot, value) in model.fit(&weights, &values).into_iter().enumerate() {
            let games_played = model.games_of(bot).max(FEWEST_GAMES_WIDENED);
            let spread = (value - values[bot]) * (1.0 + WIDENING / games_played as f64);
            resamples[bot].push(values[bot] + spread);
        }
    }
    let rating = |(value, resamples): (f64, Vec<f64>)| {
        let (low, high) = interval(resamples.clone());
        Rating {
            value,
            low: low.min(value),
            high: high.max(value),
            resamples,
        }
    };
    values.into_iter().zip(resamples).map(rating).collect()
}

impl Rating {
    /// By the interval of their difference. Comparing their own intervals would ignore that, in a
    /// game between them, one's gain is the other's loss.
    pub fn surely_beats(&self, other: &Self) -> bool {
        let pairs = self.resamples.iter().zip(&other.resamples);
        let (least, _) = interval(pairs.map(|(own, theirs)| own - theirs).collect());
        least > 0.0
    }
}

fn interval(mut values: Vec<f64>) -> (f64, f64) {
    values.sort_by(f64::total_cmp);
    let beyond = (values.len() as f64 * TAIL) as usize - 1;
    (values[beyond], values[values.len() - 1 - beyond])
}

/// Each is from a gamma distribution whose mean is its usual weight: 1 for a game, and a half for
/// each side of a prior.
fn random_weights(bots: usize, games: usize, rng: &mut GameRng) -> Weights {
    let games = (0..games).map(|_| -uniform(rng).ln()).collect();
    let prior = |_| {
        let whole = -uniform(rng).ln();
        let angle = TAU * uniform(rng);
        Prior {
            won: whole * angle.cos().powi(2),
            lost: whole * angle.sin().powi(2),
        }
    };
    Weights {
        games,
        priors: (0..bots).map(prior).collect(),
    }
}

/// Between 0 and 1, and never either.
fn uniform(rng: &mut GameRng) -> f64 {
    (rng.below(STEPS) as f64 + 0.5) / STEPS as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// They finish in the order given.
    fn game(order: &[usize]) -> Vec<Finish> {
        let finish = |(place, &player)| Finish {
            player,
            place,
            team: None,
        };
        (1..).zip(order).map(finish).collect()
    }

    /// The shares of intervals that cover the common rating, and of pairs that are told apart.
    fn among_equals(bots: usize, seats: usize, games: usize, contests: usize) -> (f64, f64) {
        let mut rng = GameRng::new(Some(7));
        let mut field: Vec<usize> = (0..bots).collect();
        let mut covered = 0;
        let mut told_apart = 0;
        for _ in 0..contests {
            let mut play = |_| {
                rng.shuffle(&mut field);
                game(&field[..seats])
            };
            let ratings = rate(bots, &Vec::from_iter((0..games).map(&mut play)));
            for (index, one) in ratings.iter().enumerate() {
                let next = &ratings[(index + 1) % bots];
                covered += u32::from((one.low..=one.high).contains(&1500.0));
                told_apart += u32::from(one.surely_beats(next) || next.surely_beats(one));
            }
        }
        let share = |count| f64::from(count) / (bots * contests) as f64;
        (share(covered), share(told_apart))
    }

    #[test]
    fn among_equals_about_95_percent_of_intervals_cover_their_rating() {
        for (bots, seats, games, contests) in [(2, 2, 100, 150), (8, 8, 5, 60), (24, 8, 100, 15)] {
            let (covered, told_apart) = among_equals(bots, seats, games, contests);
            println!("{games} games of {seats} among {bots}: {covered:.3}, {told_apart:.3}");
            assert!((0.92..0.98).contains(&covered) && told_apart < 0.08);
        }
    }

    #[test]
    fn a_short_perfect_record_is_not_certain_and_a_long_one_is_clear() {
        let after = |wins| rate(2, &vec![game(&[0, 1]); wins]);
        let [few, many] = [after(2), after(20)];
        assert!(few[0].low < 1500.0 && !few[0].surely_beats(&few[1]));
        assert!(many[0].low > 1650.0 && many[1].high < 1350.0 && many[0].surely_beats(&many[1]));
        assert!(many[0].high.is_finite() && many[0].high > many[0].value + 100.0);
    }

    #[test]
    fn of_a_bot_that_has_not_played_nothing_is_known() {
        let ratings = rate(3, &[game(&[0, 1]), game(&[1, 0])]);
        assert!(ratings[2].low < 1000.0 && ratings[2].high > 2000.0);
    }
}
