//! What is stored of a room. `scores.db` holds these as JSON, so a field may be added with a
//! default, but never renamed or changed.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_protocol::{Colour, Name, PlayerId, PlayerResult, RoomOptions, Team, TeamScore, Text};

use super::{
    identity::{Digest, Profile},
    members::{ownership::Owner, player::Score},
};

/// A room that has been unused for this long can be made anew by anyone, or make way for another.
pub const UNUSED_LIMIT: Duration = Duration::from_hours(30 * 24);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoomRecord {
    /// Only a room that someone has made has a setup.
    pub setup: Option<Setup>,
    /// Only a match room with players in it has a game.
    pub game: Option<MatchRecord>,
}

/// All the servers on a data folder share a room's setup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub options: RoomOptions,
    pub private: bool,
    pub owner: Owner,
}

/// A lobby or a match is stored as it was when its last round ended, with the players that it has now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchRecord {
    pub options: RoomOptions,
    /// In `main` and its copies, the server had been started with these options.
    pub hosts_options: Option<RoomOptions>,
    /// Those in line are in their order.
    pub players: Vec<PlayerRecord>,
    pub is_locked: bool,
    pub paused_by: Option<Name>,
    pub has_had_a_match: bool,
    pub last_results: Vec<PlayerResult>,
    /// There is no progress between matches.
    pub progress: Option<Progress>,
}

impl MatchRecord {
    pub fn forget(&mut self, name: &Name) {
        let key = name.key();
        self.players.retain(|player| player.name.key() != key);
        self.last_results.retain(|result| result.name.key() != key);
        self.paused_by.take_if(|name| name.key() == key);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub match_id: MatchId,
    pub rounds_played: u32,
    pub teams: Vec<TeamScore>,
}

/// A match's result is saved after every round, and this random number says which one to replace.
pub type MatchId = i64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerRecord {
    pub id: PlayerId,
    pub name: Name,
    /// One of the server's bots has no profile.
    pub profile: Option<Profile>,
    pub place: Place,
    pub colour: Option<Colour>,
    pub team: Option<Team>,
    pub score: Score,
    pub has_played: bool,
    pub may_pass_lock: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Seated { order: u64 },
    InLine,
    Left,
}

/// A scorer has won points under this name in this room.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorer {
    pub name: Name,
    pub device: Digest,
    pub age: Duration,
}

/// This is all that the store has on a room. For one that it does not know, that is the default.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    /// The room's maker spelled its name like this.
    pub name: Option<Name>,
    /// A room stays private even if the rest of its record is damaged.
    pub private: bool,
    pub setup: Option<Setup>,
    pub unused_for: Duration,
    pub game: Option<MatchRecord>,
    /// The game's server stopped this long ago.
    pub stopped_for: Duration,
    pub scorers: Vec<Scorer>,
    /// If the store could not be read, nothing may be written over what it has.
    pub read_error: Option<Text>,
}
