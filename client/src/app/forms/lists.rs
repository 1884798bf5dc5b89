//! The pages that list a server's matches and standings.

use snake_protocol::{Direction, FinishedMatch, Name, Standing, StandingsQuery, Today};

use crate::{
    app::choices::{Step, cycle},
    input::key::Key,
};

#[derive(Default)]
pub struct MatchesPage {
    /// Its matches are listed beside those of the public rooms.
    pub private_room: Option<Name>,
    /// The list is here once the server has answered.
    pub matches: Option<Vec<FinishedMatch>>,
    pub selected: usize,
}

impl MatchesPage {
    pub fn handle_key(&mut self, key: Key) {
        let count = self.matches.iter().flatten().count();
        self.selected = moved(self.selected, key, count);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub label: &'static str,
    secs: Option<u64>,
}

const PERIODS: [Period; 4] = [
    Period {
        label: "all time",
        secs: None,
    },
    Period {
        label: "the last 30 days",
        secs: Some(Today::MONTH.as_secs()),
    },
    Period {
        label: "the last 7 days",
        secs: Some(7 * 24 * 60 * 60),
    },
    Period {
        label: "today",
        secs: Some(Today::LENGTH.as_secs()),
    },
];

pub struct StandingsPage {
    /// The list is here once the server has answered.
    pub standings: Option<Vec<Standing>>,
    pub selected: usize,
    pub period: Period,
    /// Without a room, the standings are those of all the public rooms.
    pub room: Option<Name>,
    /// Tab offers this room.
    pub last_room: Option<Name>,
}

impl StandingsPage {
    pub fn new(last_room: Option<Name>) -> Self {
        Self {
            standings: None,
            selected: 0,
            period: PERIODS[0],
            room: None,
            last_room,
        }
    }

    pub fn query(&self) -> StandingsQuery {
        StandingsQuery {
            room: self.room.clone(),
            since_secs: self.period.secs,
        }
    }

    /// It starts on the player's own row.
    pub fn show(&mut self, standings: Vec<Standing>, you: &Name) {
        let yours = standings.iter().position(|row| row.name.key() == you.key());
        self.selected = yours.unwrap_or(0);
        self.standings = Some(standings);
    }

    /// Returns a question for the server, if the key has asked for other standings.
    pub fn handle_key(&mut self, key: Key) -> Option<StandingsQuery> {
        let before = self.query();
        match key {
            Key::Arrow(Direction::Left) => {
                self.period = cycle(&PERIODS, &self.period, Step::Previous);
            }
            Key::Arrow(Direction::Right) => self.period = cycle(&PERIODS, &self.period, Step::Next),
            Key::Tab if self.room.is_some() => self.room = None,
            Key::Tab => self.room.clone_from(&self.last_room),
            _ => self.selected = moved(self.selected, key, self.standings.iter().flatten().count()),
        }
        if self.query() == before {
            return None;
        }
        self.standings = None;
        Some(self.query())
    }
}

/// Moves up or down a list, stopping at its ends.
fn moved(selected: usize, key: Key, count: usize) -> usize {
    match key {
        Key::Arrow(Direction::Up) => selected.saturating_sub(1),
        Key::Arrow(Direction::Down) => (selected + 1).min(count.saturating_sub(1)),
        _ => selected,
    }
}
