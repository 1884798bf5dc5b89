//! What is the same in every game of a contest: the flags, checked and with their defaults.

use std::time::Duration;

use snake_cli::MapFlag;
use snake_engine::settings::{HOST_ROOM, check_match_ranges, resolve};
use snake_protocol::{Invalid, RoomOptions, Settings, Tick};

use crate::arguments::GameFlags;

/// After which a round to the last snake alive is a draw, unless its board has more cells than this.
const STALEMATE_TICKS: Tick = 6000;

#[derive(Clone, Default)]
pub struct Rules {
    pub settings: Settings,
    /// Never more than there are bots.
    pub seats: usize,
    pub max_ticks: Tick,
}

impl Rules {
    pub fn new(mut flags: GameFlags, bots: usize) -> Result<Self, Invalid> {
        if let Some(map) = &mut flags.map {
            map.read_file()?;
        }
        let options = RoomOptions {
            mode: Some(flags.mode),
            size: flags.size,
            map: flags.map.as_ref().map(MapFlag::map),
            wrap: Some(flags.wrap),
            seats: flags.seats.filter(|&seats| seats != 1),
            ..RoomOptions::default()
        };
        let settings = resolve(&options, &HOST_ROOM, false)?;
        let seats = usize::from(flags.seats.unwrap_or(settings.seats)).min(bots);

        check_match_ranges(&RoomOptions {
            round_secs: flags.round_secs,
            ..RoomOptions::default()
        })?;
        let is_timed = settings.mode.has_timed_rounds();
        let default_secs = is_timed.then_some(Settings::DEFAULT_ROUND_SECS);
        let max_ticks = match flags.round_secs.or(default_secs) {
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
