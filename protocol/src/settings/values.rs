//! How a room is set up, and how that is asked for. Both are records on the wire: a new setting
//! goes at the end, and its zero must mean what rooms did before it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    bot_level::BotLevel,
    geometry::{Board, BoardSize, Cell},
    limits::CELLS_PER_SEAT,
    map::Map,
    mode::Mode,
};

/// Games, rooms, listings and score tables all hold these.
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
    /// The wins that take a match, or 0 in a room without matches.
    pub first_to: u16,
    /// 0 if everyone plays for themselves.
    pub teams: u16,
    /// How long a match's round lasts, unless the mode ends its own.
    pub round_secs: u16,
    pub map: Option<Map>,
    pub bot_level: BotLevel,
}

impl Settings {
    pub const DEFAULT_SIZE: BoardSize = BoardSize::of(20, 30);
    pub const DEFAULT_SEATS: u16 = 8;
    pub const DEFAULT_TICK_MS: u16 = 100;
    pub const DEFAULT_ROUND_SECS: u16 = 90;
    pub const PARTY_ROUND_SECS: u16 = 30;
    pub const PARTY_WINS: u16 = 5;

    pub fn is_party(&self) -> bool {
        self.mode == Mode::Party
    }

    pub fn default_round_secs(&self) -> u16 {
        if self.is_party() {
            Self::PARTY_ROUND_SECS
        } else {
            Self::DEFAULT_ROUND_SECS
        }
    }

    pub fn has_matches(&self) -> bool {
        self.first_to > 0
    }

    /// Whether it is played in rounds, which need two snakes.
    pub fn has_rounds(&self) -> bool {
        self.has_matches() || !self.mode.has_timed_rounds()
    }

    /// A party has matches and chooses its own maps. Rounds of the usual length stay so.
    fn with_mode(mut self, mode: &Mode) -> Self {
        let has_usual_rounds = self.round_secs == self.default_round_secs();
        self.mode = mode.clone();
        if has_usual_rounds {
            self.round_secs = self.default_round_secs();
        }
        if self.is_party() {
            self.map = None;
        }
        if self.is_party() && !self.has_matches() {
            self.first_to = Self::PARTY_WINS;
        }
        self
    }

    pub fn map_or_none(&self) -> Map {
        self.map.clone().unwrap_or_else(Map::none)
    }

    /// Only a map has walls.
    pub fn walls(&self) -> &[Cell] {
        let layout = self.map.as_ref().and_then(Map::layout);
        layout.map_or(&[], |layout| &layout.walls)
    }

    /// The most snakes that its floor has room for.
    pub fn max_seats(&self) -> u16 {
        let floor = self.size.area().saturating_sub(self.walls().len());
        (floor / CELLS_PER_SEAT).max(1) as u16
    }

    /// Whether it has more seats than the default board holds.
    pub fn is_hall(&self) -> bool {
        self.seats > Self::default().max_seats()
    }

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

    /// The table that ranks runs with these settings: the same, but with no seats or matches, and with
    /// one bot for any. The rest are the key of a table in `scores.db`.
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
            first_to: 0,
            teams: 0,
            round_secs: 0,
            map: self.map.clone(),
            bot_level: if self.bots > 0 {
                self.bot_level
            } else {
                BotLevel::default()
            },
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
            first_to: 0,
            teams: 0,
            round_secs: 0,
            map: None,
            bot_level: BotLevel::default(),
        }
    }
}

/// Settings as they are asked for. What is left out is the default in a new room, and stays as it
/// is in a room that is being changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// The page reads and writes these as JSON too, by its own names.
#[serde(rename_all = "camelCase")]
pub struct RoomOptions {
    pub mode: Option<Mode>,
    pub size: Option<BoardSize>,
    pub seats: Option<u16>,
    pub bots: Option<u16>,
    pub tick_ms: Option<u16>,
    pub wrap: Option<bool>,
    pub first_to: Option<u16>,
    pub teams: Option<u16>,
    pub round_secs: Option<u16>,
    /// [`Map::none`] takes one away.
    pub map: Option<Map>,
    pub bot_level: Option<BotLevel>,
}

impl RoomOptions {
    pub fn asks_for_matches(&self) -> bool {
        self.first_to.is_some() || self.mode == Some(Mode::Party)
    }

    /// The settings that these options spell out, with the rest taken from `base`.
    pub fn applied_to(&self, base: &Settings) -> Settings {
        let base = base
            .clone()
            .with_mode(self.mode.as_ref().unwrap_or(&base.mode));
        let size_of_map = self
            .map
            .as_ref()
            .and_then(Map::layout)
            .map(|layout| layout.size);
        Settings {
            mode: base.mode,
            size: self.size.or(size_of_map).unwrap_or(base.size),
            seats: self.seats.unwrap_or(base.seats),
            bots: self.bots.unwrap_or(base.bots),
            tick_ms: self.tick_ms.unwrap_or(base.tick_ms),
            wrap: self.wrap.unwrap_or(base.wrap),
            solo: base.solo,
            private: base.private,
            first_to: self.first_to.unwrap_or(base.first_to),
            teams: self.teams.unwrap_or(base.teams),
            round_secs: self.round_secs.unwrap_or(base.round_secs),
            map: self.map.clone().or(base.map).and_then(Map::unless_none),
            bot_level: self.bot_level.unwrap_or(base.bot_level),
        }
    }
}

/// Asks for exactly these settings.
impl From<Settings> for RoomOptions {
    fn from(settings: Settings) -> Self {
        let unless_zero = |number: u16| (number > 0).then_some(number);
        Self {
            mode: Some(settings.mode),
            size: Some(settings.size),
            seats: Some(settings.seats),
            bots: Some(settings.bots),
            tick_ms: Some(settings.tick_ms),
            wrap: Some(settings.wrap),
            first_to: unless_zero(settings.first_to),
            teams: unless_zero(settings.teams),
            round_secs: unless_zero(settings.round_secs),
            map: settings.map,
            bot_level: Some(settings.bot_level),
        }
    }
}
