//! How a room is set up, and how that is asked for. Both are records on the wire: a new setting
//! goes at the end, and its zero must mean what rooms did before it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Board, BoardSize, Mode};

/// The one description of a room's set-up. Games, rooms, listings and score tables all hold this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    pub size: BoardSize,
    pub seats: u16,
    pub bots: u16,
    pub tick_ms: u16,
    pub wrap: bool,
    /// For one person, who may pause and restart it.
    pub solo: bool,
    /// Left out of the list of rooms, as every solo room is.
    pub private: bool,
}

impl Settings {
    pub const DEFAULT_SIZE: BoardSize = BoardSize::of(20, 30);
    pub const DEFAULT_SEATS: u16 = 8;
    pub const DEFAULT_TICK_MS: u16 = 100;

    pub fn board(&self) -> Board {
        Board {
            size: self.size,
            wrap: self.wrap,
        }
    }

    /// The time between moves, unless the mode varies it.
    pub fn tick_length(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }

    /// The table that ranks runs with these settings: the same, but with no seats, and with one bot
    /// for any. The rest are the key of a table in `scores.db`.
    pub fn score_table(&self) -> Self {
        Self {
            mode: self.mode.clone(),
            size: self.size,
            seats: 0,
            bots: self.bots.min(1),
            tick_ms: self.tick_ms,
            wrap: self.wrap,
            solo: self.solo,
            private: self.private && !self.solo,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            size: Self::DEFAULT_SIZE,
            seats: Self::DEFAULT_SEATS,
            bots: 0,
            tick_ms: Self::DEFAULT_TICK_MS,
            wrap: false,
            solo: false,
            private: false,
        }
    }
}

/// Settings as they are asked for. The server chooses whatever is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomOptions {
    pub mode: Option<Mode>,
    pub size: Option<BoardSize>,
    pub seats: Option<u16>,
    pub bots: Option<u16>,
    pub tick_ms: Option<u16>,
    pub wrap: bool,
}

impl RoomOptions {
    /// The settings that these options spell out, with the rest taken from `base`.
    pub fn applied_to(&self, base: &Settings) -> Settings {
        Settings {
            mode: self.mode.as_ref().unwrap_or(&base.mode).clone(),
            size: self.size.unwrap_or(base.size),
            seats: self.seats.unwrap_or(base.seats),
            bots: self.bots.unwrap_or(base.bots),
            tick_ms: self.tick_ms.unwrap_or(base.tick_ms),
            wrap: self.wrap || base.wrap,
            solo: base.solo,
            private: base.private,
        }
    }
}

/// Asks for exactly these settings.
impl From<Settings> for RoomOptions {
    fn from(settings: Settings) -> Self {
        Self {
            mode: Some(settings.mode),
            size: Some(settings.size),
            seats: Some(settings.seats),
            bots: Some(settings.bots),
            tick_ms: Some(settings.tick_ms),
            wrap: settings.wrap,
        }
    }
}
