//! Ratings: a Bradley–Terry fit to the places in many games, on Elo's scale.
//!
//! Each player has a strength, and beats another with the odds of their two strengths. A game
//! counts as a duel between each two rivals in it. The fit is Newman's iteration ("Efficient
//! computation of rankings from pairwise comparisons", 2023).

/// The rating of an average player.
const CENTRE: f64 = 1500.0;
/// A gap of this many points means odds of ten to one.
const SCALE: f64 = 400.0;
/// The fit ends when no strength changes by more than this part, which is a sixth of a point.
const TOLERANCE: f64 = 1e-3;
/// Or when it has looked at this many duels, which takes about half a second.
const MAX_DUELS: usize = 250_000_000;
const MIN_SWEEPS: usize = 10;
const MAX_SWEEPS: usize = 500;

/// How one player did in one game.
#[derive(Clone, Copy)]
pub struct Finish {
    /// Players are numbered from 0.
    pub player: usize,
    pub place: u32,
    pub team: Option<u16>,
}

/// One for each of the players.
pub fn ratings(players: usize, games: &[Vec<Finish>]) -> Vec<f64> {
    let mut records: Vec<Vec<(Finish, &[Finish])>> = vec![Vec::new(); players];
    for game in games {
        for &finish in game {
            records[finish.player].push((finish, game));
        }
    }
    let duels: usize = games.iter().map(|game| game.len() * game.len()).sum();
    let sweeps = (MAX_DUELS / duels.max(1)).clamp(MIN_SWEEPS, MAX_SWEEPS);

    let mut strengths = vec![1.0; players];
    for _ in 0..sweeps {
        let before = strengths.clone();
        for (player, record) in records.iter().enumerate() {
            strengths[player] = refit(strengths[player], record, &strengths);
        }
        centre(&mut strengths);
        let mut changes = strengths
            .iter()
            .zip(before)
            .map(|(new, old)| new / old - 1.0);
        if changes.all(|change| change.abs() < TOLERANCE) {
            break;
        }
    }
    let to_rating = |strength: &f64| CENTRE + SCALE * strength.log10();
    strengths.iter().map(to_rating).collect()
}

/// A better estimate of one player's strength, given everyone else's.
fn refit(own: f64, record: &[(Finish, &[Finish])], strengths: &[f64]) -> f64 {
    // The prior is one draw with an average player, which keeps a perfect record finite.
    let mut gains = 0.5 / (own + 1.0);
    let mut losses = gains;
    for (finish, game) in record {
        // The duels of one game all follow from one showing, so together they count as two.
        let weight = 2.0 / game.len() as f64;
        for other in game.iter().filter(|other| finish.is_rival_of(other)) {
            let theirs = strengths[other.player];
            let share = weight / (own + theirs);
            let won = finish.score_against(other);
            gains += won * theirs * share;
            losses += (1.0 - won) * share;
        }
    }
    gains / losses
}

/// Games fix only the ratios of strengths, so a refit barely moves their common level. This takes
/// one step of Newton's method to the level that the prior likes best.
fn centre(strengths: &mut [f64]) {
    let mut excess = 0.0;
    let mut slope = 0.0;
    for strength in strengths.iter() {
        let chance = strength / (strength + 1.0);
        excess += chance - 0.5;
        slope += chance * (1.0 - chance);
    }
    let factor = (excess / slope).clamp(-1.0, 1.0).exp();
    for strength in strengths {
        *strength /= factor;
    }
}

impl Finish {
    fn is_rival_of(&self, other: &Self) -> bool {
        self.player != other.player && (self.team.is_none() || self.team != other.team)
    }

    fn score_against(&self, other: &Self) -> f64 {
        match self.place.cmp(&other.place) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Greater => 0.0,
        }
    }
}

#[cfg(test)]
mod tests;
