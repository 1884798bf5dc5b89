//! What a bot is started with.

use std::time::Duration;

use uuid::Uuid;

use crate::launch::Stderr;

/// What a bot has for starting up and giving its first answer.
pub const START_TIMEOUT: Duration = Duration::from_secs(5);

pub struct BotOptions {
    pub seed: u64,
    /// Two of one kind in a game do not share their whims.
    pub seat: u16,
    /// The same for all the bots in a game, and for no other game.
    pub game_id: Uuid,
    /// The time for a move, as a Battlesnake is told it.
    pub timeout: Duration,
    pub stderr: Stderr,
}

/// The last group of the UUID is the seed in hexadecimal, which leads from a bot's log to a recording.
pub fn game_id(seed: u64) -> Uuid {
    const SEED_MASK: u64 = (1 << 48) - 1;
    let (high, low) = Uuid::new_v4().as_u64_pair();
    Uuid::from_u64_pair(high, (low & !SEED_MASK) | (seed & SEED_MASK))
}
