//! What is said about matches: teams, how one stands, and how it ended.

use std::{cmp::Reverse, fmt};

use serde::{Deserialize, Serialize};

use crate::{colour::Colour, mode::Mode, record, text::Name};

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Team(pub u16);

impl Team {
    /// The teams of a room that has this many.
    pub fn all(count: u16) -> impl Iterator<Item = Self> {
        (1..=count).map(Self)
    }

    /// That of all its players.
    pub fn colour(self) -> Colour {
        const COLOURS: [Colour; 4] = [Colour::Blue, Colour::Orange, Colour::Green, Colour::Pink];
        COLOURS[usize::from(self.0.saturating_sub(1)) % COLOURS.len()]
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Team {}", self.colour())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchStatus {
    pub first_to: u16,
    pub state: MatchState,
    /// Counted from 1, and 0 before the first.
    pub round: u32,
    pub locked: bool,
    /// Seconds until a pause ends, once the owner has ended it.
    pub resumes_in: Option<u8>,
    /// Those of the last match, until the next one starts.
    #[serde(with = "record::each")]
    pub results: Vec<PlayerResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchState {
    #[default]
    Lobby,
    Playing,
    /// The champion is being shown.
    Done,
    /// From a newer server.
    #[serde(other)]
    Unknown,
}

/// How one player did in a match. A list of these is in order of merit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerResult {
    pub name: Name,
    pub colour: Colour,
    pub team: Option<Team>,
    /// In a team, the team's.
    pub wins: u32,
    pub kills: u32,
    pub fruit: u32,
    pub champion: bool,
}

impl PlayerResult {
    /// Sorts by wins, with each team together, and then by kills and fruit.
    pub fn rank(&self) -> impl Ord + use<> {
        (
            Reverse(self.wins),
            self.team,
            Reverse((self.kills, self.fruit)),
        )
    }
}

/// The names of those who won.
pub fn champions(results: &[PlayerResult]) -> Vec<Name> {
    let winners = results.iter().filter(|player| player.champion);
    winners.map(|player| player.name.clone()).collect()
}

/// A row of the list of matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedMatch {
    pub room: Name,
    pub mode: Mode,
    /// In seconds since 1970 began, in UTC.
    pub ended: u64,
    #[serde(with = "record::each")]
    pub results: Vec<PlayerResult>,
}
