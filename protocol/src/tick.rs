//! Time, as a game counts it.

/// A count of game steps. In a room it only ever goes up.
pub type Tick = u32;
