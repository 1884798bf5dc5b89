//! Slows the pictures down for a terminal that cannot keep up.
//!
//! The system holds several kilobytes on their way to a terminal, so one that is sent all that it
//! will take shows the game as it was seconds ago. It has to be sent less than that.

use std::time::Duration;

use tokio::time::Instant;

/// A picture that waits this long for room has found the terminal's buffers full.
const STALL: Duration = Duration::from_millis(80);
const STOPPED: Duration = Duration::from_secs(10);
/// One stall may be chance. If another starts this soon, the terminal has been busy all the while.
const SOON: Duration = Duration::from_secs(1);
/// We use this share of what the terminal has been found to take, so that its buffers empty.
const SHARE: f64 = 0.5;
/// After this, full speed is tried again.
const LIMIT_LIFETIME: Duration = Duration::from_secs(300);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct Pacer {
    limit: Option<Limit>,
    last_stall_ended: Option<Instant>,
    bytes_since_stall: usize,
    pub next_picture: Instant,
}

#[derive(Clone, Copy)]
struct Limit {
    bytes_per_second: f64,
    until: Instant,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self {
            limit: None,
            last_stall_ended: None,
            bytes_since_stall: 0,
            next_picture: now,
        }
    }

    pub fn is_limiting(&self) -> bool {
        self.limit.is_some()
    }

    /// A picture has been waiting for room since `since`, and now has it.
    pub fn on_room(&mut self, since: Instant, now: Instant) {
        self.limit.take_if(|limit| now >= limit.until);
        // A terminal that has been stopped, as by Ctrl-S, says nothing of its speed.
        self.last_stall_ended.take_if(|_| now - since > STOPPED);
        if now - since < STALL {
            return;
        }
        let bytes = std::mem::take(&mut self.bytes_since_stall);
        let earlier = self.last_stall_ended.replace(now);
        if let Some(earlier) = earlier.filter(|&earlier| since - earlier < SOON) {
            self.limit = Some(Limit {
                bytes_per_second: SHARE * bytes.max(1) as f64 / (now - earlier).as_secs_f64(),
                until: now + LIMIT_LIFETIME,
            });
        }
    }

    pub fn on_picture(&mut self, bytes: usize, now: Instant) {
        self.bytes_since_stall = self.bytes_since_stall.saturating_add(bytes);
        if let Some(limit) = self.limit {
            let time_to_send = Duration::from_secs_f64(bytes as f64 / limit.bytes_per_second);
            let when_sent = self.next_picture.max(now) + time_to_send;
            self.next_picture = when_sent.min(now + LONGEST_WAIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each picture has 1,000 bytes, and waits so many milliseconds for room.
    fn pacer_after(waits_ms: &[u64]) -> (Pacer, Instant) {
        let mut now = Instant::now();
        let mut pacer = Pacer::new(now);
        for &wait in waits_ms {
            let since = now + Duration::from_millis(50);
            now = since + Duration::from_millis(wait);
            pacer.on_room(since, now);
            pacer.on_picture(1000, now);
        }
        (pacer, now)
    }

    #[test]
    fn a_terminal_that_stalls_twice_running_is_sent_half_of_what_it_took() {
        // It has taken four pictures in a second.
        let (mut pacer, now) = pacer_after(&[800, 0, 0, 0, 800]);
        assert_eq!(pacer.next_picture - now, Duration::from_millis(500));
        pacer.on_room(now + LIMIT_LIFETIME, now + LIMIT_LIFETIME);
        assert!(!pacer.is_limiting());
    }

    #[test]
    fn a_stall_now_and_then_changes_nothing() {
        let waits = [&[5000][..], &[0; 30], &[200]].concat();
        let (pacer, now) = pacer_after(&waits);
        assert!(!pacer.is_limiting() && pacer.next_picture < now);
    }
}
