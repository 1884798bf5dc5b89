//! Slows the pictures down for a terminal that cannot keep up.
//!
//! The system holds several kilobytes on their way to a terminal, so one that is sent all that it
//! will take shows the game as it was a second ago. It has to be sent less than that.

use std::time::Duration;

use tokio::time::Instant;

/// A picture that waits this long for room has found the terminal's buffers full.
const STALL: Duration = Duration::from_millis(80);
/// After this long without a stall, the pace before is tried again.
const CALM: Duration = Duration::from_secs(20);
/// One stall may be chance, so the pace after it is the same.
const PACES: [Pace; 7] = [
    Pace::Free,
    Pace::Free,
    Pace::OnceATick,
    Pace::Every(Duration::from_millis(200)),
    Pace::Every(Duration::from_millis(400)),
    Pace::Every(Duration::from_millis(800)),
    Pace::Every(Duration::from_millis(1600)),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Free,
    OnceATick,
    Every(Duration),
}

pub struct Pacer {
    /// An index in [`PACES`].
    level: usize,
    changed_at: Instant,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self {
            level: 0,
            changed_at: now,
        }
    }

    pub fn pace(&self) -> Pace {
        PACES[self.level]
    }

    /// A picture has been waiting for room since `since`, and now has it.
    pub fn on_room(&mut self, since: Instant, now: Instant) {
        if now - since >= STALL {
            self.level = (self.level + 1).min(PACES.len() - 1);
            self.changed_at = now;
        } else if now - self.changed_at >= CALM {
            self.level = self.level.saturating_sub(1);
            self.changed_at = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stalls_slow_the_pace_a_step_each_and_calm_brings_it_back() {
        let mut now = Instant::now();
        let mut pacer = Pacer::new(now);
        let mut pace_after = |idle: Duration, wait: Duration| {
            now += idle + wait;
            pacer.on_room(now - wait, now);
            pacer.pace()
        };
        let every_200_ms = Pace::Every(Duration::from_millis(200));
        assert_eq!(pace_after(Duration::ZERO, STALL), Pace::Free);
        assert_eq!(pace_after(Duration::ZERO, STALL), Pace::OnceATick);
        assert_eq!(pace_after(Duration::ZERO, STALL), every_200_ms);
        assert_eq!(pace_after(CALM / 2, STALL / 2), every_200_ms);
        assert_eq!(pace_after(CALM / 2, Duration::ZERO), Pace::OnceATick);
        assert_eq!(pace_after(CALM, Duration::ZERO), Pace::Free);
    }
}
