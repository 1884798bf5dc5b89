//! The limits and timings that both ends of a connection rely on.

use std::time::Duration;

pub const DEFAULT_PORT: u16 = 7000;

/// The longest message that a server reads, in bytes.
pub const MAX_TO_SERVER: usize = 512;
/// The longest message that a client reads, in bytes.
pub const MAX_TO_CLIENT: usize = 256 * 1024;

pub const NAME_COLUMNS: usize = 16;
pub const NAME_BYTES: usize = 64;
pub const PASSWORD_BYTES: usize = 128;
pub const CHAT_CHARACTERS: usize = 120;
pub const CHAT_BYTES: usize = 400;

/// From connecting to having made a request.
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest a room goes without sending its clients a frame or a heartbeat: a "beat".
pub const HEARTBEAT: Duration = Duration::from_millis(250);
/// A player silent for this long is away, and the snake is lifted off the board.
pub const AWAY_AFTER: Duration = Duration::from_secs(1);
/// A connection silent for this long is closed.
pub const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an absent player's seat is kept, and so how long a client tries to reconnect.
pub const SEAT_HOLD: Duration = Duration::from_secs(30);
/// The same for a seat in a match room that nobody is waiting for, and for a place in line.
pub const LONG_HOLD: Duration = Duration::from_secs(600);

/// The server sends nothing more to a client with this many beats unacknowledged.
pub const ACK_WINDOW: usize = 32;
/// Turns that may wait for their tick, per snake.
pub const TURN_QUEUE: usize = 9;
/// The furthest a client draws its own snake ahead of the confirmed state, in ticks.
pub const MAX_LEAD: u8 = 6;
/// How many ticks past the position drawn a client may stamp a turn.
pub const TYPE_AHEAD: u32 = 3;

pub const MIN_SIDE: u8 = 4;
pub const MAX_SIDE: u8 = 250;
pub const CELLS_PER_SEAT: usize = 16;
