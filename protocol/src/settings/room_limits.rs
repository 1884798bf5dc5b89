//! How much a room may ask of the server.

use std::ops::RangeInclusive;

use super::values::Settings;
use crate::limits::MAX_SIDE;

#[derive(Debug)]
pub struct RoomLimits {
    /// Ends a sentence about one of these limits.
    pub(super) scope: &'static str,
    pub(super) side: u8,
    seats: u16,
    pub tick_ms: RangeInclusive<u16>,
}

/// For `main`, and for any room of an offline client.
pub const HOST_ROOM: RoomLimits = RoomLimits {
    scope: "",
    side: MAX_SIDE,
    seats: 500,
    tick_ms: 10..=1000,
};

/// For a room that is made over the network.
pub const GUEST_ROOM: RoomLimits = RoomLimits {
    scope: " in a room that a client makes",
    side: 100,
    seats: 32,
    tick_ms: 50..=1000,
};

impl RoomLimits {
    pub fn of(is_hosts_room: bool) -> &'static Self {
        if is_hosts_room {
            &HOST_ROOM
        } else {
            &GUEST_ROOM
        }
    }

    /// The most seats that such a room can have on its board.
    pub fn max_seats(&self, settings: &Settings) -> u16 {
        self.seats.min(settings.max_seats())
    }

    /// Bots give up their seats to newcomers, so they may take them all. A solo game has as many
    /// seats as it needs, and keeps one for its player.
    pub fn max_bots(&self, settings: &Settings) -> u16 {
        if settings.solo {
            self.max_seats(settings) - 1
        } else {
            settings.seats
        }
    }
}
