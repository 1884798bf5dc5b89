//! A pause that someone has asked for. The times are on the room's clock.

use std::time::Duration;

/// Only the owner knows when a match will go on, so the others get this much warning.
const WARNING: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    Off,
    On,
    Ending { at: Duration },
}

impl Pause {
    pub fn end_after_warning(&mut self, now: Duration) {
        if *self == Self::On {
            *self = Self::Ending { at: now + WARNING };
        }
    }

    /// Rounded up. None unless it is ending.
    pub fn seconds_left(self, now: Duration) -> Option<u8> {
        let Self::Ending { at } = self else {
            return None;
        };
        Some(at.saturating_sub(now).as_secs_f64().ceil() as u8)
    }
}
