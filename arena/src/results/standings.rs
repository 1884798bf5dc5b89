//! The results so far. They are the same whatever the order in which the games ended.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
};

use snake_protocol::{Cause, Tick};

use super::statistics::{Record, Sample};
use crate::{
    bot_seat::{FirstFault, SeatResult, ThinkingTime},
    contest::Contest,
    referee::GameResult,
};

const WORST_GAMES_KEPT: usize = 3;
const FIRST_FAULTS_KEPT: usize = 5;

pub struct Standings<'a> {
    pub contest: &'a Contest,
    /// In the order of the entrants.
    pub rows: Vec<Row>,
    /// By seed.
    pub games: BTreeMap<u64, GameSummary>,
}

pub struct GameSummary {
    pub ticks: Tick,
    /// An index of the entrants.
    pub winner: Option<usize>,
    /// By seat.
    pub players: Vec<Showing>,
}

/// What is kept of how one bot did in one game.
#[derive(Clone, Copy)]
pub struct Showing {
    pub entrant: usize,
    pub place: u32,
    pub score: u32,
    pub lasted: Tick,
    pub cause: Option<Cause>,
}

#[derive(Default)]
pub struct Row {
    pub record: Record,
    pub places: Sample,
    pub scores: Sample,
    pub lasted: Sample,
    pub deaths: Vec<(Cause, u64)>,
    pub thinking: ThinkingTime,
    pub timeouts: u64,
    pub errors: u64,
    /// The score and the seed of the game to look at. It is one that another bot won, or any that
    /// was played alone.
    pub worst_loss: Option<(u32, u64)>,
    /// The worst first, each with its seed.
    pub worst_games: Vec<(u64, Showing)>,
    /// Each fault is kept once, from the first seed that had it.
    pub first_faults: Vec<FirstFault>,
}

impl<'a> Standings<'a> {
    pub fn new(contest: &'a Contest) -> Self {
        Self {
            contest,
            rows: contest.entrants.iter().map(|_| Row::default()).collect(),
            games: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, game: &GameResult) {
        let contest = self.contest;
        let can_be_seen = contest.schedule.follows_from_seed(game.seed);
        for seat in &game.seats {
            let row = &mut self.rows[seat.entrant];
            row.add(seat, game);
            if can_be_seen {
                row.note_loss(seat, game);
            }
        }
        let summary = GameSummary {
            ticks: game.ticks,
            winner: game.winner,
            players: game.seats.iter().map(Showing::from).collect(),
        };
        self.games.insert(game.seed, summary);
    }

    /// The indices of the entrants, by win rate and then by mean score.
    pub fn by_wins(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        order.sort_by(|&one, &other| {
            let [one, other] = [&self.rows[one], &self.rows[other]];
            let by_rate = other.record.rate().total_cmp(&one.record.rate());
            by_rate.then(other.scores.mean().total_cmp(&one.scores.mean()))
        });
        order
    }
}

impl From<&SeatResult> for Showing {
    fn from(seat: &SeatResult) -> Self {
        Self {
            entrant: seat.entrant,
            place: seat.place,
            score: seat.score,
            lasted: seat.lasted,
            cause: seat.cause,
        }
    }
}

impl Row {
    fn add(&mut self, seat: &SeatResult, game: &GameResult) {
        let seed = game.seed;
        self.record.games += 1;
        self.record.wins += u64::from(game.winner == Some(seat.entrant));
        self.places.add(seat.place);
        self.scores.add(seat.score);
        self.lasted.add(seat.lasted);
        self.thinking.add(seat.thinking);
        self.timeouts += seat.timeouts;
        self.errors += seat.errors;
        for &cause in &seat.deaths {
            match self.deaths.iter_mut().find(|(known, _)| *known == cause) {
                Some((_, count)) => *count += 1,
                None => self.deaths.push((cause, 1)),
            }
        }

        self.worst_games.push((seed, seat.into()));
        self.worst_games
            .sort_by_key(|&(seed, game)| (Reverse(game.place), game.lasted, game.score, seed));
        self.worst_games.truncate(WORST_GAMES_KEPT);
        if let Some(fault) = &seat.first_fault {
            self.first_faults.push(fault.clone());
            self.first_faults.sort_by_key(|fault| fault.seed);
            let mut seen = HashSet::new();
            self.first_faults
                .retain(|fault| seen.insert(fault.what.to_string()));
            self.first_faults.truncate(FIRST_FAULTS_KEPT);
        }
    }

    fn note_loss(&mut self, seat: &SeatResult, game: &GameResult) {
        let was_beaten = game.winner.is_some_and(|winner| winner != seat.entrant);
        let loss = (seat.score, game.seed);
        if (was_beaten || game.seats.len() == 1) && self.worst_loss.is_none_or(|worst| loss < worst)
        {
            self.worst_loss = Some(loss);
        }
    }
}
