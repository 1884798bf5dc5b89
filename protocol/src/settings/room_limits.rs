//! How much a room may ask of the server.

use std::ops::RangeInclusive;

use super::values::Settings;
use crate::{geometry::BoardSize, limits::MAX_SIDE};

/// The floor that a hall gets for each seat, unless its size is given.
const HALL_CELLS_PER_SEAT: f64 = 50.0;

#[derive(Debug)]
pub struct RoomLimits {
    /// Ends a sentence about one of these limits.
    pub(super) scope: &'static str,
    pub(super) side: u8,
    pub(super) seats: u16,
    pub tick_ms: RangeInclusive<u16>,
}

/// For `main`, and for any room of an offline client.
pub const HOST_ROOM: RoomLimits = RoomLimits {
    scope: "",
    side: MAX_SIDE,
    seats: 1000,
    tick_ms: 10..=1000,
};

/// For a room that is made over the network.
pub const GUEST_ROOM: RoomLimits = RoomLimits {
    scope: " in a room that a client makes",
    side: 100,
    seats: 200,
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

    /// It is square, so that the rings of royale close on one spot.
    pub fn hall_for(&self, seats: u16) -> BoardSize {
        let side = (HALL_CELLS_PER_SEAT * f64::from(seats)).sqrt().ceil() as u8;
        BoardSize::of(side.min(self.side), side.min(self.side))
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
