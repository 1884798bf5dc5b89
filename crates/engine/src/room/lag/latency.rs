//! A player's round trip, and the lead that hides it: how far ahead of the confirmed state they
//! should draw their snake, in whole ticks and as a time.

use std::{collections::VecDeque, time::Duration};

use snake_protocol::limits::MAX_LEAD;

/// Two to five seconds of acknowledgements.
const SAMPLES: usize = 16;
/// Under this a lead would hide nothing. A lead is given up only under half of it.
const NEGLIGIBLE: Duration = Duration::from_millis(2);
/// What a lead must cover beyond the round trip.
const MARGIN: Duration = Duration::from_millis(10);
/// What a lower lead must cover, so that the lead does not flap and make the snake stutter.
const MARGIN_TO_LOWER: Duration = Duration::from_millis(35);
/// The lead's time falls only by more than this and the jitter, so that it is seldom sent.
const TIME_TO_LOWER: Duration = Duration::from_millis(5);
/// Pings travel in the roster, so each change costs everyone a roster.
const PING_EVERY_SECS: u64 = 3;
const MAX_PING_MS: u128 = 9999;

#[derive(Default)]
pub struct Latency {
    /// Newest first.
    samples: VecDeque<Duration>,
    /// The 75th percentile of the samples.
    round_trip: Duration,
    /// This is how far the 25th percentile lies below that.
    jitter: Duration,
    lead_time: Duration,
    last_sampled: Option<Duration>,
    lead: u8,
    ping_ms: Option<u16>,
    ping_due: Duration,
}

impl Latency {
    /// Only the first sample between two beats counts. After a stall they come in a burst, which
    /// would say that the link is slow when it has only hiccuped.
    pub fn record(&mut self, sample: Duration, now: Duration) {
        if self.last_sampled == Some(now) {
            return;
        }
        self.last_sampled = Some(now);
        self.samples.truncate(SAMPLES - 1);
        self.samples.push_front(sample);
        let mut samples = Vec::from(self.samples.clone());
        let rank = (samples.len() * 3).div_ceil(4) - 1;
        samples.sort_unstable();
        self.round_trip = samples[rank];
        self.jitter = self.round_trip - samples[samples.len() / 4];
        let needed = self.round_trip + self.jitter + MARGIN;
        if needed > self.lead_time || needed + self.jitter + TIME_TO_LOWER < self.lead_time {
            self.lead_time = needed;
        }
    }

    pub fn lead(&self) -> u8 {
        self.lead
    }

    /// Gives the time by which a key must be pressed before a tick's frame comes, to be in that tick.
    pub fn lead_ms(&self) -> Option<u16> {
        (self.lead > 0).then_some(self.lead_time.as_millis().min(MAX_PING_MS) as u16)
    }

    /// Moves the lead as little as will fit the round trip to this period.
    pub fn update_lead(&mut self, period: Duration) {
        let lead_to_cover = |margin: Duration| {
            let ticks = (self.round_trip + margin).div_duration_f64(period).ceil();
            (ticks as u8).min(MAX_LEAD)
        };
        let lowest = if self.round_trip < NEGLIGIBLE {
            0
        } else {
            lead_to_cover(MARGIN)
        };
        let highest = if self.round_trip < NEGLIGIBLE / 2 {
            0
        } else {
            lead_to_cover(MARGIN_TO_LOWER)
        };
        self.lead = self.lead.clamp(lowest, highest);
    }

    /// The round trip as the scoreboard shows it.
    pub fn ping_ms(&self) -> Option<u16> {
        self.ping_ms
    }

    /// Everyone's ping falls due at the same times, so that one roster carries them all.
    pub fn update_ping(&mut self, now: Duration) {
        if now < self.ping_due || self.samples.is_empty() {
            return;
        }
        self.ping_ms = Some(self.round_trip.as_millis().min(MAX_PING_MS) as u16);
        let next_second = now.as_secs() + 1;
        self.ping_due = Duration::from_secs(next_second.next_multiple_of(PING_EVERY_SECS));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(100);

    /// The lead after each round trip in turn has lasted long enough to be all the samples.
    fn leads(round_trips_ms: &[u64]) -> Vec<u8> {
        let mut latency = Latency::default();
        let mut leads = Vec::new();
        let mut now = Duration::ZERO;
        for &millis in round_trips_ms {
            for _ in 0..SAMPLES {
                now += PERIOD;
                latency.record(Duration::from_millis(millis), now);
            }
            latency.update_lead(PERIOD);
            leads.push(latency.lead());
        }
        leads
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
        let mut latency = Latency::default();
        for (beat, millis) in (0..).zip([900, 50, 50, 50].repeat(4)) {
            latency.record(Duration::from_millis(millis), beat * PERIOD);
        }
        latency.update_lead(PERIOD);
        assert_eq!(latency.lead(), 1);
    }

    #[test]
    fn a_burst_of_acknowledgements_after_a_stall_changes_nothing() {
        let mut latency = Latency::default();
        for beat in 0..16 {
            latency.record(Duration::from_millis(50), beat * PERIOD);
        }
        for beats_late in (1..=9).rev() {
            latency.record(beats_late * PERIOD, 25 * PERIOD);
        }
        latency.update_lead(PERIOD);
        assert_eq!(latency.lead(), 1);
    }
}
