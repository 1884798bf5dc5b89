//! The number by which a snake and its player are known.

use serde::{Deserialize, Serialize};

/// A place at the board, counted from 0. It is small, so frames name snakes by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(pub u16);

/// The number of someone in a room. A room never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub u32);
