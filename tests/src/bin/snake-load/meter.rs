//! What the crowd received while it was being measured.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};

/// Gaps are counted in steps of this many microseconds, so a long run takes no more memory.
const STEP_US: u128 = 50;

#[derive(Default)]
pub struct Meter {
    window: OnceLock<Range<Instant>>,
    totals: Mutex<Totals>,
}

#[derive(Default)]
struct Totals {
    frames: u64,
    bytes: usize,
    /// The time that clients spent waiting, in periods. Each should have brought a frame.
    frames_due: f64,
    /// How many gaps between frames were each number of steps from the period.
    gaps: BTreeMap<u128, u64>,
    last_frames: Vec<LastFrame>,
}

/// A client that has ended leaves this behind.
struct LastFrame {
    arrival: Instant,
    period: Duration,
}

impl LastFrame {
    /// The frames that should have come after it. One that was on its way at the end, up to half a
    /// period late, was not missed.
    fn missed_in(&self, window: &Range<Instant>) -> f64 {
        let silence = window
            .end
            .saturating_duration_since(self.arrival.max(window.start));
        let periods = silence.div_duration_f64(self.period);
        (periods - 0.5).floor().max(0.0)
    }
}

impl Totals {
    /// The gap that this share of the frames came within.
    fn gap_ms(&self, share: f64) -> f64 {
        let mut frames = 0;
        for (&steps, &count) in &self.gaps {
            frames += count;
            if frames as f64 >= share * self.frames as f64 {
                return (steps * STEP_US) as f64 / 1000.0;
            }
        }
        f64::NAN
    }
}

impl Meter {
    pub fn start(&self, length: Duration) {
        let now = Instant::now();
        self.window.get_or_init(|| now..now + length);
    }

    pub fn is_over(&self, now: Instant) -> bool {
        self.window.get().is_some_and(|window| now >= window.end)
    }

    /// A frame, with the bytes since the last and the time since it.
    pub fn count(&self, now: Instant, bytes: usize, gap: Duration, period: Duration) {
        if self
            .window
            .get()
            .is_some_and(|window| window.contains(&now))
        {
            let mut totals = self.totals();
            totals.frames += 1;
            totals.bytes += bytes;
            totals.frames_due += gap.div_duration_f64(period);
            let steps = gap.abs_diff(period).as_micros().div_ceil(STEP_US);
            *totals.gaps.entry(steps).or_default() += 1;
        }
    }

    /// A client will get no more frames.
    pub fn close(&self, arrival: Instant, period: Duration) {
        self.totals()
            .last_frames
            .push(LastFrame { arrival, period });
    }

    pub fn frames(&self) -> u64 {
        self.totals().frames
    }

    pub fn report(&self, clients: u32) -> BTreeMap<String, f64> {
        let totals = self.totals();
        let Some(window) = self.window.get() else {
            return BTreeMap::new();
        };
        let seconds = (window.end - window.start).as_secs_f64();
        let missed: f64 = totals
            .last_frames
            .iter()
            .map(|last| last.missed_in(window))
            .sum();
        let due = totals.frames_due + missed;
        let frames = totals.frames as f64;

        let mut report = BTreeMap::new();
        for (name, value) in [
            ("frames_per_s", frames / seconds),
            ("delivered", (frames / due.max(1.0)).min(1.0)),
            (
                "bytes_per_client_s",
                totals.bytes as f64 / seconds / f64::from(clients),
            ),
            ("gap_p50_ms", totals.gap_ms(0.5)),
            ("gap_p99_ms", totals.gap_ms(0.99)),
        ] {
            let to_four_places = (value * 1e4).round() / 1e4;
            report.insert(name.into(), to_four_places);
        }
        report
    }

    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipped_frames_and_a_lost_client_both_count_against_delivery() {
        let meter = Meter::default();
        let period = Duration::from_millis(100);
        meter.start(10 * period);
        let start = meter.window.get().unwrap().start;
        for (at, gap) in [(1, 1), (2, 1), (5, 3)] {
            meter.count(start + at * period, 100, gap * period, period);
        }
        meter.close(start + 5 * period - period / 2, period);
        let report = meter.report(1);
        assert_eq!(report["bytes_per_client_s"], 300.0);
        assert_eq!(report["delivered"], 0.3);
        assert_eq!(report["frames_per_s"], 3.0);
        assert_eq!(report["gap_p50_ms"], 0.0);
        assert_eq!(report["gap_p99_ms"], 200.0);
    }
}
