//! How far ahead of a frame a player's own snake is drawn, and from when.

use std::time::Duration;

/// A snake moves on at the moment when a key could no longer reach the coming tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead {
    /// It is drawn this many ticks ahead when a frame comes.
    pub at_frame: u8,
    /// It is drawn this many ticks ahead after the delay, which is one more unless there is no delay.
    pub after_delay: u8,
    pub delay: Duration,
}

impl Lead {
    /// `ticks` is the most that it may be, and `millis` is the time that it has to cover, if known.
    pub fn new(ticks: u8, millis: Option<u16>, period: Duration) -> Self {
        let time = millis.map(|millis| Duration::from_millis(millis.into()));
        let Some(time) = time.filter(|&time| time < period * ticks.into()) else {
            return Self {
                at_frame: ticks,
                after_delay: ticks,
                delay: Duration::ZERO,
            };
        };
        let periods = time.div_duration_f64(period);
        let after_delay = periods.ceil() as u8;
        Self {
            at_frame: periods as u8,
            after_delay,
            delay: (period * after_delay.into()).saturating_sub(time),
        }
    }
}
