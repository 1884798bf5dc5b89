//! The results so far. They are the same whatever the order in which the games ended.

use std::collections::BTreeMap;

use snake_protocol::{Name, Text, Tick};

use crate::{
    entrant::Entrant,
    referee::{GameResult, SeatResult},
    statistics::{Record, ScoreSample},
};

pub struct Standings {
    /// In the order of the entrants.
    rows: Vec<Row>,
    /// By seed.
    pub games: BTreeMap<u64, GameSummary>,
}

pub struct GameSummary {
    pub ticks: Tick,
    pub winner: Option<Name>,
}

pub struct Row {
    pub name: Name,
    pub record: Record,
    pub scores: ScoreSample,
    pub timeouts: u64,
    pub errors: u64,
    pub worst_loss: Option<Loss>,
    pub first_fault: Option<FirstFault>,
}

/// A game that another bot won, or any that was played alone. The least is the one to look at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loss {
    score: u32,
    pub seed: u64,
}

pub struct FirstFault {
    pub seed: u64,
    pub tick: Tick,
    pub what: Text,
}

impl Standings {
    pub fn new(entrants: &[Entrant]) -> Self {
        let row = |entrant: &Entrant| Row {
            name: entrant.name.clone(),
            record: Record::default(),
            scores: ScoreSample::default(),
            timeouts: 0,
            errors: 0,
            worst_loss: None,
            first_fault: None,
        };
        Self {
            rows: entrants.iter().map(row).collect(),
            games: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, game: &GameResult) {
        for seat in &game.seats {
            self.rows[seat.entrant].add(seat, game);
        }
        let summary = GameSummary {
            ticks: game.ticks,
            winner: game.winner.map(|entrant| self.rows[entrant].name.clone()),
        };
        self.games.insert(game.seed, summary);
    }

    /// By win rate, and then by mean score.
    pub fn best_first(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by(|one, other| {
            let by_rate = other.record.rate().total_cmp(&one.record.rate());
            by_rate.then(other.scores.mean().total_cmp(&one.scores.mean()))
        });
        rows
    }
}

impl Row {
    fn add(&mut self, seat: &SeatResult, game: &GameResult) {
        let seed = game.seed;
        let has_won = game.winner == Some(seat.entrant);
        self.record.games += 1;
        self.record.wins += u64::from(has_won);
        self.scores.add(seat.score);
        self.timeouts += seat.timeouts;
        self.errors += seat.errors;

        let has_lost = !has_won && (game.winner.is_some() || game.seats.len() == 1);
        let loss = Loss {
            score: seat.score,
            seed,
        };
        if has_lost && self.worst_loss.is_none_or(|worst| loss < worst) {
            self.worst_loss = Some(loss);
        }
        if let Some((tick, what)) = seat.first_fault.clone()
            && self
                .first_fault
                .as_ref()
                .is_none_or(|first| seed < first.seed)
        {
            self.first_fault = Some(FirstFault { seed, tick, what });
        }
    }
}
