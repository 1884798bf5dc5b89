//! Whether the server has stood still since a room's last beat, as it does while a laptop sleeps.

use std::time::{Duration, SystemTime};

use snake_protocol::limits::{AWAY_AFTER, HEARTBEAT};

/// A beat is due every heartbeat, and a player whose own link stalled for the rest would be away.
const FROZEN_AFTER: Duration = HEARTBEAT.saturating_add(AWAY_AFTER);

/// One moment, on each of the clocks that it takes to tell.
pub struct Pulse {
    /// Tests can make this clock virtual.
    on_runtime: tokio::time::Instant,
    /// This one stops while the machine sleeps, and the wall clock does not.
    on_machine: std::time::Instant,
    on_wall: SystemTime,
}

impl Pulse {
    pub fn now() -> Self {
        Self {
            on_runtime: tokio::time::Instant::now(),
            on_machine: std::time::Instant::now(),
            on_wall: SystemTime::now(),
        }
    }

    pub fn has_stopped(&self) -> bool {
        let on_wall = self.on_wall.elapsed().unwrap_or_default();
        let time_asleep = on_wall.saturating_sub(self.on_machine.elapsed());
        self.on_runtime.elapsed() + time_asleep > FROZEN_AFTER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_sleep_that_only_the_wall_clock_has_seen_counts() {
        let mut pulse = Pulse::now();
        assert!(!pulse.has_stopped());
        pulse.on_wall -= Duration::from_secs(20);
        assert!(pulse.has_stopped());
    }
}
