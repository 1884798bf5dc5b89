//! A contest that is over, with its bots rated and ranked.

use snake_engine::rating::Finish;

use super::{
    ratings::{self, Rating},
    standings::{Row, Showing, Standings},
    statistics::Sample,
};
use crate::{contest::NonStarter, entrant::Entrant};

pub struct Summary<'a> {
    pub standings: &'a Standings<'a>,
    pub non_starters: &'a [NonStarter],
    pub basis: Basis,
    /// Best first.
    pub ranking: Vec<Ranked<'a>>,
    /// There were too few games for these to have one.
    pub unplayed: Vec<Ranked<'a>>,
}

/// What the bots are ranked by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// These two are for bots that play alone. Battlesnake's solo is a test of survival.
    Score,
    Survival,
    /// For two bots.
    Wins,
    Rating,
}

pub struct Ranked<'a> {
    /// Among the entrants.
    pub index: usize,
    pub entrant: &'a Entrant,
    pub row: &'a Row,
    pub rating: Rating,
}

impl<'a> Summary<'a> {
    pub fn new(standings: &'a Standings<'a>, non_starters: &'a [NonStarter]) -> Self {
        let contest = standings.contest;
        let finishes = |players: &[Showing]| players.iter().map(finish).collect();
        let games = standings.games.values().map(|game| finishes(&game.players));
        let ratings = ratings::rate(standings.rows.len(), &Vec::from_iter(games));
        let ranked = |index: usize| Ranked {
            index,
            entrant: &contest.entrants[index],
            row: &standings.rows[index],
            rating: ratings[index].clone(),
        };
        let mut ranking: Vec<Ranked> = standings.by_wins().into_iter().map(ranked).collect();

        let basis = match (contest.terms.seats, contest.terms.rules) {
            (1, None) => Basis::Score,
            (1, Some(_)) => Basis::Survival,
            _ if ranking.len() == 2 => Basis::Wins,
            _ => Basis::Rating,
        };
        ranking.sort_by(|one, other| other.merit(basis).total_cmp(&one.merit(basis)));
        let (ranking, unplayed) = ranking
            .into_iter()
            .partition(|one| one.row.record.games > 0);
        Self {
            unplayed,
            standings,
            non_starters,
            basis,
            ranking,
        }
    }

    /// Whether the bot at this index of the ranking is ahead of the next by more than chance. None
    /// for the last.
    pub fn is_clear_of_next(&self, index: usize) -> Option<bool> {
        let one = &self.ranking[index];
        let next = self.ranking.get(index + 1)?;
        let beats = |sample: fn(&Row) -> Sample| sample(one.row).surely_beats(sample(next.row));
        Some(match self.basis {
            Basis::Score => beats(|row| row.scores),
            Basis::Survival => beats(|row| row.lasted),
            Basis::Wins => one.row.record.surely_beats(next.row.record),
            Basis::Rating => one.rating.surely_beats(&next.rating),
        })
    }

    pub fn is_played_alone(&self) -> bool {
        matches!(self.basis, Basis::Score | Basis::Survival)
    }
}

impl Ranked<'_> {
    fn merit(&self, basis: Basis) -> f64 {
        match basis {
            Basis::Score => self.row.scores.mean(),
            Basis::Survival => self.row.lasted.mean(),
            Basis::Wins => self.row.record.rate(),
            Basis::Rating => self.rating.value,
        }
    }
}

fn finish(showing: &Showing) -> Finish {
    Finish {
        player: showing.entrant,
        place: showing.place,
        team: None,
    }
}
