//! Why a game is standing still. The times are on the room's clock.

use std::time::Duration;

use snake_protocol::Name;

/// Only the owner knows when a match will go on, so the others get this much warning.
const WARNING: Duration = Duration::from_secs(3);
/// A pause stops the clocks of those who are away for only this long.
const MAX_CLOCK_STOP: Duration = Duration::from_secs(600);

#[derive(Clone, PartialEq, Eq)]
pub enum Pause {
    Off,
    /// Someone has asked for it.
    On {
        by: Name,
        since: Duration,
    },
    /// The match is down to one side, and waits for another that is away.
    ForAbsent,
    Ending {
        at: Duration,
    },
}

impl Pause {
    pub fn is_asked_for(&self) -> bool {
        matches!(self, Self::On { .. })
    }

    pub fn start(&mut self, by: Name, now: Duration) {
        if !self.is_asked_for() {
            *self = Self::On { by, since: now };
        }
    }

    pub fn end_after_warning(&mut self, now: Duration) {
        if self.is_asked_for() {
            *self = Self::Ending { at: now + WARNING };
        }
    }

    /// For players who have been kept waiting with no pause.
    pub fn give_warning(&mut self, now: Duration) {
        if matches!(self, Self::Off | Self::Ending { .. }) {
            *self = Self::Ending { at: now + WARNING };
        }
    }

    pub fn update(&mut self, is_a_side_awaited: bool, now: Duration) {
        match *self {
            Self::On { .. } => {}
            _ if is_a_side_awaited => *self = Self::ForAbsent,
            Self::ForAbsent => *self = Self::Ending { at: now + WARNING },
            Self::Ending { at } if now >= at => *self = Self::Off,
            Self::Ending { .. } | Self::Off => {}
        }
    }

    pub fn stops_clocks(&self, now: Duration) -> bool {
        matches!(self, Self::On { since, .. } if now - *since < MAX_CLOCK_STOP)
    }

    /// Rounded up. None unless it is ending.
    pub fn seconds_left(&self, now: Duration) -> Option<u8> {
        let Self::Ending { at } = self else {
            return None;
        };
        Some(at.saturating_sub(now).as_secs_f64().ceil() as u8)
    }
}
