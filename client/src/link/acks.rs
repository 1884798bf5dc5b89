//! When to acknowledge. The server times round trips by it, so it goes out as a beat comes in.

use std::time::Duration;

use snake_protocol::Intent;
use tokio::time::Instant;

/// A little under the heartbeat, so that every heartbeat is answered.
const PLAYER_EVERY: Duration = Duration::from_millis(240);
const SPECTATOR_EVERY: Duration = Duration::from_millis(990);
/// Well inside the server's window, however fast the room ticks.
const MOST_UNACKNOWLEDGED: u32 = 10;
/// A new player answers this many beats each, so that the lead is right by the first move.
const EAGER_BEATS: u32 = 10;

#[derive(Default)]
pub struct Acks {
    received: u32,
    last: Option<(u32, Instant)>,
}

impl Acks {
    /// Counts a frame or a heartbeat.
    pub fn beat(&mut self, seated: bool) -> Option<Intent> {
        self.received = self.received.wrapping_add(1);
        let (now, every) = (
            Instant::now(),
            if seated {
                PLAYER_EVERY
            } else {
                SPECTATOR_EVERY
            },
        );
        let overdue = |(count, at)| {
            self.received.wrapping_sub(count) >= MOST_UNACKNOWLEDGED || now - at >= every
        };
        let due = (seated && self.received <= EAGER_BEATS) || self.last.is_none_or(overdue);
        due.then(|| {
            self.last = Some((self.received, now));
            Intent::Ack(self.received)
        })
    }
}
