//! How far the results of a number of games can be trusted, at 95%.

/// 95% of a normal distribution is within this many standard deviations of its mean.
const Z: f64 = 1.96;

/// So many wins in so many games.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub wins: u64,
    pub games: u64,
}

impl Record {
    pub fn rate(self) -> f64 {
        self.wins as f64 / self.games.max(1) as f64
    }

    /// Wilson's score interval, which is sound for few games and for rates near 0 or 1.
    pub fn interval(self) -> (f64, f64) {
        let wins = self.wins as f64;
        let games = self.games as f64;
        let variance = wins * (1.0 - self.rate());
        let middle = (wins + Z * Z / 2.0) / (games + Z * Z);
        let margin = Z * (variance + Z * Z / 4.0).sqrt() / (games + Z * Z);
        let low = (middle - margin).clamp(0.0, self.rate());
        let high = (middle + margin).clamp(self.rate(), 1.0);
        (low, high)
    }

    /// A sign test, with a continuity correction: of the games that either won, did this one win
    /// more than its share? Comparing the intervals would ignore that one's win is the other's loss.
    pub fn surely_beats(self, other: Self) -> bool {
        let decided = (self.wins + other.wins) as f64;
        let share = self.games as f64 / (self.games + other.games) as f64;
        let excess = self.wins as f64 - decided * share - 0.5;
        excess > Z * (decided * share * (1.0 - share)).sqrt()
    }
}

/// These are whole numbers, so the order in which games end makes no difference.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    count: u64,
    sum: u64,
    sum_of_squares: u64,
}

impl Sample {
    /// The mean of fewer games is too far from normal for the test below.
    const ENOUGH: u64 = 10;

    pub fn add(&mut self, value: u32) {
        self.count += 1;
        self.sum += u64::from(value);
        self.sum_of_squares += u64::from(value).pow(2);
    }

    pub fn mean(self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64
    }

    /// Welch's test.
    pub fn surely_beats(self, other: Self) -> bool {
        let error = (self.variance_of_mean() + other.variance_of_mean()).sqrt();
        self.count.min(other.count) >= Self::ENOUGH && self.mean() - other.mean() > Z * error
    }

    fn variance_of_mean(self) -> f64 {
        let count = self.count as f64;
        let squared_deviations = self.sum_of_squares as f64 - count * self.mean().powi(2);
        squared_deviations.max(0.0) / (count - 1.0) / count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(wins: u64, games: u64) -> Record {
        Record { wins, games }
    }

    #[test]
    fn intervals_are_wilsons() {
        for (record, expected) in [
            (record(50, 100), "0.4038 0.5962"),
            (record(81, 263), "0.2553 0.3662"),
            (record(0, 20), "0.0000 0.1611"),
            (record(20, 20), "0.8389 1.0000"),
            (record(0, 0), "0.0000 1.0000"),
        ] {
            let (low, high) = record.interval();
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
    }

    /// Each of these is at the edge of an exact binomial test.
    #[test]
    fn a_lead_is_sure_where_a_fair_coin_would_give_it_less_than_one_time_in_20() {
        for (least, games) in [(6, 6), (9, 10), (15, 20), (61, 100)] {
            let is_sure = |wins| record(wins, games).surely_beats(record(games - wins, games));
            assert!(is_sure(least) && !is_sure(least - 1), "{least} of {games}");
        }
        assert!(!record(0, 9).surely_beats(record(0, 9)));
        assert!(!record(9, 9).surely_beats(record(0, 0)));
    }

    #[test]
    fn a_higher_mean_is_sure_only_if_it_stands_out_from_the_spread() {
        let scores = |least: u32| {
            let mut scores = Sample::default();
            for score in least..least + 20 {
                scores.add(score);
            }
            scores
        };
        assert!(scores(4).surely_beats(scores(0)));
        assert!(!scores(3).surely_beats(scores(0)));
    }
}
