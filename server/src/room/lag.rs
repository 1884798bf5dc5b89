//! A player's round trip, and how far ahead it means that their snake should be drawn.

use std::{collections::VecDeque, time::Duration};

use snake_protocol::limits::MAX_LEAD;

/// About five seconds of acknowledgements.
const SAMPLES: usize = 16;
/// Under this a lead would hide nothing. A lead is given up only under half of it.
const LOCAL: Duration = Duration::from_millis(2);
/// What a lead must cover beyond the round trip.
const MARGIN: Duration = Duration::from_millis(10);
/// What a lower lead must cover, so that the lead does not flap and make the snake stutter.
const MARGIN_TO_LOWER: Duration = Duration::from_millis(35);
/// Pings travel in the roster, so each change costs everyone a roster.
const PING_EVERY_SECS: u64 = 3;

#[derive(Default)]
pub struct Lag {
    samples: VecDeque<Duration>,
    /// The 75th percentile of the samples.
    round_trip: Duration,
    lead: u8,
    ping_ms: Option<u16>,
    ping_due: Duration,
}

impl Lag {
    pub fn record(&mut self, sample: Duration) {
        self.samples.truncate(SAMPLES - 1);
        self.samples.push_front(sample);
        let mut sorted = Vec::from(self.samples.clone());
        let rank = (sorted.len() * 3).div_ceil(4) - 1;
        self.round_trip = *sorted.select_nth_unstable(rank).1;
    }

    pub fn lead(&mut self, period: Duration) -> u8 {
        let to_cover = |margin: Duration| {
            ((self.round_trip + margin).div_duration_f64(period).ceil() as u8).min(MAX_LEAD)
        };
        let least = if self.round_trip < LOCAL {
            0
        } else {
            to_cover(MARGIN)
        };
        let most = if self.round_trip < LOCAL / 2 {
            0
        } else {
            to_cover(MARGIN_TO_LOWER)
        };
        self.lead = self.lead.clamp(least, most);
        self.lead
    }

    /// The round trip as the scoreboard shows it. Everyone's changes in the same tick.
    pub fn ping_ms(&mut self, now: Duration) -> Option<u16> {
        if now >= self.ping_due && !self.samples.is_empty() {
            self.ping_ms = Some(self.round_trip.as_millis().min(9999) as u16);
            self.ping_due =
                Duration::from_secs((now.as_secs() + 1).next_multiple_of(PING_EVERY_SECS));
        }
        self.ping_ms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leads(round_trips_ms: &[u64]) -> Vec<u8> {
        let mut lag = Lag::default();
        let settle = |&ms: &u64| {
            (0..SAMPLES).for_each(|_| lag.record(Duration::from_millis(ms)));
            lag.lead(Duration::from_millis(100))
        };
        round_trips_ms.iter().map(settle).collect()
    }

    #[test]
    fn the_lead_rises_with_the_round_trip_up_to_six() {
        assert_eq!(leads(&[1, 2, 90, 91, 250, 5000]), [0, 1, 1, 2, 3, 6]);
    }

    #[test]
    fn the_lead_falls_only_with_room_to_spare() {
        assert_eq!(leads(&[100, 66, 65, 1, 0]), [2, 2, 1, 1, 0]);
    }

    #[test]
    fn a_few_slow_samples_change_nothing() {
        let mut lag = Lag::default();
        (0..16)
            .for_each(|at| lag.record(Duration::from_millis(if at % 4 == 0 { 900 } else { 50 })));
        assert_eq!(lag.lead(Duration::from_millis(100)), 1);
    }
}
