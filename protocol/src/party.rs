//! What is said about a party: the game of this round, its gold, and who has a fang.

use serde::{Deserialize, Serialize};

use crate::{
    geometry::Cell,
    mode::Mode,
    seat::{PlayerId, Seat},
    text::Name,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyRound {
    pub mode: Mode,
    pub map: Option<Name>,
    pub gold: Vec<Cell>,
    /// The snakes in these seats have a fang.
    pub fangs: Vec<Seat>,
}

/// A snake has been cut short by a fang, which may be its own. Frames in JSON use these names too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bite {
    /// The player who was bitten.
    pub id: PlayerId,
    pub by: PlayerId,
    pub at: Cell,
    /// How many cells were cut off.
    pub lost: u32,
}
