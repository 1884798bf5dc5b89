//! How players stand over many matches.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    record,
    text::{Name, Text},
};

/// Which matches count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StandingsQuery {
    /// The standings are those of the named room, or else of all public rooms.
    pub room: Option<Name>,
    /// Only those that ended within this many seconds.
    pub since_secs: Option<u64>,
}

/// One name's record. A list of these has the most points first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Equals share one.
    pub rank: u32,
    pub name: Name,
    pub points: u32,
    pub matches: u32,
    pub won: u32,
    /// On Elo's scale. It is 0 in [`Today`], which has no ratings.
    pub rating: i32,
}

/// A room's standings over the last [`Today::LENGTH`], and over the last [`Today::MONTH`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Today {
    /// Who leads today. None before the day's first match.
    pub headline: Option<Text>,
    #[serde(with = "record::each")]
    pub standings: Vec<Standing>,
    #[serde(with = "record::each")]
    pub month: Vec<Standing>,
}

impl Today {
    pub const LENGTH: Duration = Duration::from_hours(12);
    pub const MONTH: Duration = Duration::from_hours(30 * 24);
}
