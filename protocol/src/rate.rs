//! Rate limits, as token buckets.

use std::{
    ops::{Add, Sub},
    time::{Duration, Instant},
};

/// So many at once, and then one in each interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub interval: Duration,
}

impl Rate {
    pub fn per_day(count: u32) -> Self {
        Self {
            burst: count,
            interval: Duration::from_hours(24) / count,
        }
    }
}

/// The bucket is kept as the time at which it will be full again, so it needs no refilling. The
/// time is an `Instant`, or a `Duration` on a room's own clock.
#[derive(Clone)]
pub struct RateLimiter<Time = Instant> {
    rate: Rate,
    full_at: Time,
}

impl<Time> RateLimiter<Time>
where
    Time: Copy + Ord + Add<Duration, Output = Time> + Sub<Duration, Output = Time>,
{
    pub fn new(rate: Rate, now: Time) -> Self {
        Self { rate, full_at: now }
    }

    /// Takes a token, if there is one.
    pub fn try_acquire(&mut self, now: Time) -> bool {
        self.try_acquire_many(1, now)
    }

    /// Takes all of them or none.
    pub fn try_acquire_many(&mut self, tokens: u32, now: Time) -> bool {
        let full_at = self.full_at.max(now) + self.rate.interval * tokens;
        let time_to_fill = self.rate.interval * self.rate.burst;
        if full_at > now + time_to_fill {
            return false;
        }
        self.full_at = full_at;
        true
    }

    /// Puts back a token that was taken.
    pub fn refund(&mut self) {
        self.full_at = self.full_at - self.rate.interval;
    }

    pub fn is_full(&self, now: Time) -> bool {
        self.full_at <= now
    }
}
