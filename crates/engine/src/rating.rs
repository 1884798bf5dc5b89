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
/// The fit also stops after this many duels, which take about half a second.
const MAX_DUELS: usize = 250_000_000;
const MIN_SWEEPS: usize = 10;
const MAX_SWEEPS: usize = 500;
const MAX_CENTRING_STEPS: usize = 50;

/// How one player did in one game.
#[derive(Clone, Copy)]
pub struct Finish {
    /// Players are numbered from 0.
    pub player: usize,
    pub place: u32,
    pub team: Option<u16>,
}

/// How much each piece of evidence counts. To find how sure a rating is, these are varied.
pub struct Weights {
    pub games: Vec<f64>,
    /// By player.
    pub priors: Vec<Prior>,
}

/// What a player is taken to have won and lost against an average one, before any game. It keeps
/// a perfect record finite.
#[derive(Clone, Copy)]
pub struct Prior {
    pub won: f64,
    pub lost: f64,
}

impl Prior {
    const ONE_DRAW: Self = Self {
        won: 0.5,
        lost: 0.5,
    };
}

/// The games, and who played in which.
pub struct Model<'a> {
    games: &'a [Vec<Finish>],
    /// By player: how they did, and the index of the game.
    records: Vec<Vec<(Finish, usize)>>,
}

/// One for each of the players.
pub fn ratings(players: usize, games: &[Vec<Finish>]) -> Vec<f64> {
    let weights = Weights {
        games: vec![1.0; games.len()],
        priors: vec![Prior::ONE_DRAW; players],
    };
    Model::new(players, games).fit(&weights, &vec![CENTRE; players])
}

impl<'a> Model<'a> {
    pub fn new(players: usize, games: &'a [Vec<Finish>]) -> Self {
        let mut records = vec![Vec::new(); players];
        for (index, game) in games.iter().enumerate() {
            for &finish in game {
                records[finish.player].push((finish, index));
            }
        }
        Self { games, records }
    }

    pub fn games_of(&self, player: usize) -> usize {
        self.records[player].len()
    }

    /// How many a sweep of the fit looks at.
    pub fn duels(&self) -> usize {
        self.games.iter().map(|game| game.len() * game.len()).sum()
    }

    /// The ratings that suit the games best. The nearer the guess is to them, the sooner it ends.
    pub fn fit(&self, weights: &Weights, guess: &[f64]) -> Vec<f64> {
        let sweeps = (MAX_DUELS / self.duels().max(1)).clamp(MIN_SWEEPS, MAX_SWEEPS);
        let to_strength = |rating: &f64| 10f64.powf((rating - CENTRE) / SCALE);
        let mut strengths: Vec<f64> = guess.iter().map(to_strength).collect();
        for _ in 0..sweeps {
            let before = strengths.clone();
            for player in 0..strengths.len() {
                strengths[player] = self.refit(player, &strengths, weights);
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
    fn refit(&self, player: usize, strengths: &[f64], weights: &Weights) -> f64 {
        let own = strengths[player];
        let prior = weights.priors[player];
        let mut gains = prior.won / (own + 1.0);
        let mut losses = prior.lost / (own + 1.0);
        for &(finish, index) in &self.records[player] {
            let game = &self.games[index];
            // The duels of one game all follow from one showing, so together they count as two.
            let weight = weights.games[index] * 2.0 / game.len() as f64;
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
}

/// Games fix only the ratios of strengths, so a refit barely moves their common level. This goes by
/// Newton's method to the level at which the usual prior is best met.
fn centre(strengths: &mut [f64]) {
    for _ in 0..MAX_CENTRING_STEPS {
        let mut excess = 0.0;
        let mut slope = 0.0;
        for strength in strengths.iter() {
            let chance = strength / (strength + 1.0);
            excess += chance - 0.5;
            slope += chance * (1.0 - chance);
        }
        let step = (excess / slope).clamp(-1.0, 1.0);
        for strength in strengths.iter_mut() {
            *strength /= step.exp();
        }
        if step.abs() < TOLERANCE {
            break;
        }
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
