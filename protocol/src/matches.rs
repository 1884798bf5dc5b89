//! What is said about matches: teams, how one stands, and how it ended.

use std::{cmp::Reverse, fmt};

use serde::{Deserialize, Serialize};

use crate::{
    colour::Colour,
    mode::Mode,
    record,
    secret::Token,
    text::{Name, Text},
};

/// A team's number, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Team(pub u16);

impl Team {
    /// The teams of a room that has this many.
    pub fn all(count: u16) -> impl Iterator<Item = Self> {
        (1..=count).map(Self)
    }

    /// The colour of all its players.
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
    /// Rounds are counted from 1. This is 0 before the first.
    pub round: u32,
    pub locked: bool,
    /// The same as [`Status::resumes_in`](crate::Status::resumes_in).
    pub resumes_in: Option<u8>,
    /// The last match's results stand until the next match starts.
    #[serde(with = "record::each")]
    pub results: Vec<PlayerResult>,
    #[serde(with = "record")]
    pub note: Option<Note>,
    /// The list includes teams whose players have all left.
    #[serde(with = "record::each")]
    pub teams: Vec<TeamScore>,
    /// Whoever has the controls is not the owner.
    pub has_stand_in: bool,
    /// This place on the wire is always empty.
    pub unused: Option<Token>,
}

/// Why a match is not being played just now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub text: Text,
    /// If it is waiting for something, how much longer it will.
    pub seconds_left: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamScore {
    pub team: Team,
    pub wins: u32,
    pub points: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchState {
    #[default]
    Lobby,
    Playing,
    /// The champion is being shown.
    Done,
    /// A newer server has sent a state that this build lacks.
    #[serde(other)]
    Unknown,
}

/// How one player did in a match. A list of these is in order of merit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerResult {
    pub name: Name,
    pub colour: Colour,
    pub team: Option<Team>,
    /// A member of a team has the team's wins.
    pub wins: u32,
    pub kills: u32,
    pub fruit: u32,
    pub champion: bool,
    /// Places count sides from 1. Equals share one.
    pub place: u32,
    /// The points of the rounds that this player played.
    pub points: u32,
    pub is_server_bot: bool,
}

/// Puts results in order of merit and gives them their places, which go by wins and then points.
/// Within a place, each team is together, and then kills and fruit decide.
pub fn assign_places(results: &mut [PlayerResult]) {
    results.sort_by_key(|one| {
        (
            Reverse((one.wins, one.points)),
            one.team,
            Reverse((one.kills, one.fruit)),
        )
    });
    let mut next_place = 1;
    for equals in
        results.chunk_by_mut(|one, next| one.wins == next.wins && one.points == next.points)
    {
        let sides = equals.chunk_by(|one, next| one.team.is_some() && one.team == next.team);
        let place = next_place;
        next_place += sides.count() as u32;
        for result in equals {
            result.place = place;
        }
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
