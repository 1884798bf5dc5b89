//! What is the same in every game of a contest: the flags, checked and with their defaults.

use std::time::Duration;

use snake_engine::settings::resolve;
use snake_protocol::{
    Invalid, RoomOptions, Settings, Tick,
    settings::{HOST_ROOM, check_round_secs},
};

use crate::game_flags::GameFlags;

/// After which a round to the last snake alive is a draw, unless its board has more cells than this.
const STALEMATE_TICKS: Tick = 6000;

#[derive(Clone, Default)]
pub struct Terms {
    pub settings: Settings,
    /// Never more than there are bots.
    pub seats: usize,
    pub max_ticks: Tick,
}

impl Terms {
    pub fn new(GameFlags(mut flags): GameFlags, bots: usize) -> Result<Self, Invalid> {
        flags.read_map_file()?;
        let asked = flags.options();
        // Unlike a room, a contest can have one seat in any mode, and timed rounds without a match.
        let room = RoomOptions {
            seats: asked.seats.filter(|&seats| seats != 1),
            round_secs: None,
            ..asked.clone()
        };
        let settings = resolve(&room, &HOST_ROOM, false)?;
        let seats = usize::from(asked.seats.unwrap_or(settings.seats)).min(bots);

        check_round_secs(asked.round_secs)?;
        let is_timed = settings.mode.has_timed_rounds();
        let default_secs = is_timed.then_some(Settings::DEFAULT_ROUND_SECS);
        let max_ticks = match asked.round_secs.or(default_secs) {
            Some(secs) => ticks_in(Duration::from_secs(secs.into()), &settings),
            None => STALEMATE_TICKS.max(settings.size.area() as Tick),
        };
        Ok(Self {
            settings,
            seats,
            max_ticks,
        })
    }
}

/// At the usual tick, whatever the mode does to it.
pub fn ticks_in(time: Duration, settings: &Settings) -> Tick {
    time.div_duration_f64(settings.tick_length()).round() as Tick
}
