//! A room's copy of the standings of today and of the month, which it asks the store for.

use std::time::Duration;

use snake_protocol::Today;

use crate::room::requests::TodaySlot;

/// Old matches drop out of the standings, and another server may add some.
const REFRESH_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct TodayCache {
    pub latest: Today,
    pending: Option<TodaySlot>,
    due_at: Duration,
}

impl TodayCache {
    /// Takes in any answer. Returns the slot for a new one, if it is time to ask.
    pub fn refresh(&mut self, now: Duration) -> Option<TodaySlot> {
        if let Some(answer) = self.pending.as_ref().and_then(|slot| slot.get()) {
            self.latest = answer.clone();
            self.pending = None;
        }
        if now < self.due_at {
            return None;
        }
        self.due_at = now + REFRESH_INTERVAL;
        Some(self.pending.insert(TodaySlot::default()).clone())
    }

    pub fn expire(&mut self) {
        self.due_at = Duration::ZERO;
    }
}
