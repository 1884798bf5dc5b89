//! A room's time, and why its game may be standing still.

use std::time::Duration;

use snake_protocol::{
    Name,
    limits::{HEARTBEAT, LONG_HOLD},
};

/// Players get this much warning that a game will go on.
pub const WARNING: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Clock {
    now: Duration,
    next_tick_at: Duration,
    pause: Option<Pause>,
}

enum Pause {
    AskedFor {
        by: Name,
        since: Duration,
    },
    /// The match is down to one side, and waits for another that is away.
    ForAbsent,
    Ending {
        at: Duration,
    },
}

impl Clock {
    /// This is the time of the coming beat. It leaves out any stall of the server, for which no
    /// player should be found silent.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn is_tick_due(&self) -> bool {
        self.now >= self.next_tick_at
    }

    pub fn schedule_tick(&mut self, period: Duration) {
        self.next_tick_at = self.now + period;
    }

    /// Moves on to the next beat, and returns how long that takes.
    pub fn advance(&mut self) -> Duration {
        let wait = (self.next_tick_at - self.now).min(HEARTBEAT);
        self.now += wait;
        wait
    }

    pub fn pause(&mut self, by: Name) {
        if self.paused_by().is_none() {
            let since = self.now;
            self.pause = Some(Pause::AskedFor { by, since });
        }
    }

    pub fn resume_at_once(&mut self) {
        self.pause = None;
    }

    /// Ends a pause that someone has asked for.
    pub fn resume_after(&mut self, warning: Duration) {
        if self.paused_by().is_some() {
            let at = self.now + warning;
            self.pause = Some(Pause::Ending { at });
        }
    }

    /// Warns players who have been kept waiting with no pause.
    pub fn give_warning(&mut self) {
        if matches!(self.pause, None | Some(Pause::Ending { .. })) {
            self.start_warning();
        }
    }

    fn start_warning(&mut self) {
        let at = self.now + WARNING;
        self.pause = Some(Pause::Ending { at });
    }

    pub fn update_pause(&mut self, is_a_side_awaited: bool) {
        match self.pause {
            Some(Pause::AskedFor { .. }) => {}
            _ if is_a_side_awaited => self.pause = Some(Pause::ForAbsent),
            Some(Pause::ForAbsent) => self.start_warning(),
            Some(Pause::Ending { at }) if self.now >= at => self.pause = None,
            Some(Pause::Ending { .. }) | None => {}
        }
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn is_waiting_for_absent(&self) -> bool {
        matches!(self.pause, Some(Pause::ForAbsent))
    }

    pub fn paused_by(&self) -> Option<&Name> {
        match &self.pause {
            Some(Pause::AskedFor { by, .. }) => Some(by),
            _ => None,
        }
    }

    /// For a while, a pause does not count against those whose places are being held.
    pub fn stops_holds(&self) -> bool {
        matches!(self.pause, Some(Pause::AskedFor { since, .. }) if self.now - since < LONG_HOLD)
    }

    /// Gives the seconds that are left of a warning, rounded up.
    pub fn resumes_in(&self) -> Option<u8> {
        let Some(Pause::Ending { at }) = self.pause else {
            return None;
        };
        Some(at.saturating_sub(self.now).as_secs_f64().ceil() as u8)
    }
}
