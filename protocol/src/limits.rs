//! The limits and timings that both ends of a connection rely on.

use std::{ops::RangeInclusive, time::Duration};

pub const DEFAULT_PORT: u16 = 7000;

/// The longest message that a server reads, in bytes.
pub const MAX_TO_SERVER: usize = 512;
/// The longest message that a client reads, in bytes.
pub const MAX_TO_CLIENT: usize = 256 * 1024;

pub const NAME_COLUMNS: usize = 16;
pub const NAME_BYTES: usize = 64;
pub const PASSWORD_BYTES: usize = 128;

/// From connecting to having made a request.
pub const HELLO_TIME: Duration = Duration::from_secs(5);
/// The longest a room goes without sending its clients a frame or a heartbeat: a "beat".
pub const HEARTBEAT: Duration = Duration::from_millis(250);
/// A player silent for this long is away, and the snake is lifted off the board.
pub const AWAY_AFTER: Duration = Duration::from_secs(1);
/// A connection silent for this long is closed.
pub const DROP_AFTER: Duration = Duration::from_secs(10);
/// How long an absent player's seat is kept, and so how long a client tries to get back.
pub const SEAT_HOLD: Duration = Duration::from_secs(30);

/// The server sends nothing more to a client with this many beats unacknowledged.
pub const BEAT_WINDOW: usize = 32;
/// Turns that may wait for their tick, per snake.
pub const TURN_QUEUE: usize = 9;
/// The furthest a client draws its own snake ahead of the confirmed state, in ticks.
pub const MAX_LEAD: u8 = 6;
/// How many ticks past the position drawn a client may stamp a turn.
pub const TYPE_AHEAD: u32 = 3;

pub const MIN_SIDE: u8 = 4;
pub const CELLS_PER_SEAT: usize = 16;

/// What a room may ask of the server.
#[derive(Debug)]
pub struct RoomLimits {
    /// Ends a sentence about one of them.
    pub scope: &'static str,
    pub side: u8,
    pub seats: u16,
    pub tick_ms: RangeInclusive<u16>,
}

/// For `main`, and any room of an embedded server.
pub const HOST_ROOM: RoomLimits = RoomLimits {
    scope: "",
    side: 250,
    seats: 500,
    tick_ms: 10..=1000,
};
/// For a room made over the network.
pub const GUEST_ROOM: RoomLimits = RoomLimits {
    scope: " in a room that a client makes",
    side: 100,
    seats: 32,
    tick_ms: 50..=1000,
};
