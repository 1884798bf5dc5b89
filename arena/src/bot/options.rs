//! What a bot is started with.

use std::time::Duration;

use super::process::Stderr;

/// What a bot has for starting up and giving its first answer.
pub const START_TIMEOUT: Duration = Duration::from_secs(5);

pub struct BotOptions {
    pub seed: u64,
    /// Two of one kind in a game do not share their whims.
    pub seat: u16,
    /// The same for all the bots in a game, and for no other game.
    pub game_id: String,
    /// The time for a move, as a Battlesnake is told it.
    pub timeout: Duration,
    pub stderr: Stderr,
}
