//! The time that a picture shows.

use std::time::Duration;

use snake_protocol::Tick;

use crate::link::snapshot::Snapshot;

/// The bounds on the time between two pictures, while anything moves.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(16);
const LONGEST_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// Nothing glides, and there are no effects.
    Still,
    /// Nothing glides, and effects go on a tick at a time.
    OnceATick,
    /// This long after the latest tick came.
    SinceTick(Duration),
}

#[derive(Clone, Copy)]
pub struct Moment {
    timing: Timing,
    tick: Tick,
    period: Duration,
    /// A cell's side is this many pixels.
    cell_size: u32,
}

impl Moment {
    pub fn new(timing: Timing, snapshot: &Snapshot, cell_size: u16) -> Self {
        // Without ticks to move them on, effects would stay for ever.
        let has_stopped = snapshot.paused && timing == Timing::OnceATick;
        let is_still = has_stopped || snapshot.period.is_zero();
        Self {
            timing: if is_still { Timing::Still } else { timing },
            tick: snapshot.tick,
            period: snapshot.period,
            cell_size: cell_size.into(),
        }
    }

    /// How many pixels a moving snake has gone into its newest cell. It is never none, so the tip
    /// of your head is always in the cell where a turn would land.
    pub fn glide(self) -> i32 {
        let Timing::SinceTick(time) = self.timing else {
            return self.cell_size as i32;
        };
        let pixels = (time * self.cell_size).div_duration_f64(self.period) as u32;
        pixels.saturating_add(1).min(self.cell_size) as i32
    }

    /// How long ago a tick was, in whole pictures. None if there are to be no effects.
    pub fn age_of(self, tick: Tick) -> Option<Duration> {
        let whole_ticks = self.period * self.tick.checked_sub(tick)?;
        match self.timing {
            Timing::Still => None,
            Timing::OnceATick => Some(whole_ticks),
            Timing::SinceTick(time) => Some(whole_ticks + self.last_picture(time)),
        }
    }

    /// None if pictures come only with ticks.
    pub fn time_to_next_picture(self) -> Option<Duration> {
        let Timing::SinceTick(time) = self.timing else {
            return None;
        };
        let mut next = self.last_picture(time) + self.interval();
        // The next tick brings a picture of its own, unless it is late.
        if next + self.interval() / 2 > self.period {
            next += self.interval() / 2;
        }
        Some(next.saturating_sub(time))
    }

    /// It goes a whole number of times into the time that a snake takes to move one pixel.
    fn interval(self) -> Duration {
        let for_a_pixel = self.period / self.cell_size;
        let pictures = for_a_pixel.div_duration_f64(LONGEST_INTERVAL).ceil();
        let interval = for_a_pixel / (pictures as u32).max(1) + Duration::from_micros(1);
        interval.max(SHORTEST_INTERVAL)
    }

    fn last_picture(self, since_tick: Duration) -> Duration {
        self.interval() * since_tick.div_duration_f64(self.interval()) as u32
    }
}
