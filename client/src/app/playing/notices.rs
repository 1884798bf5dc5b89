//! What the player is being told, at the foot of the screen.

use std::{collections::VecDeque, time::Duration};

const LIFETIME: Duration = Duration::from_secs(8);
/// A notice lasts this long when another is waiting.
const SHORT_LIFETIME: Duration = Duration::from_secs(4);
const MAX_WAITING: usize = 4;

#[derive(Default)]
pub struct Notices {
    /// The first is the one on the screen.
    queue: VecDeque<String>,
    shown_for: Duration,
    /// They have only just come, so the player cannot have read them.
    are_fresh: bool,
}

impl Notices {
    /// Several that come together are shown in turn. Otherwise a new one takes the place of the old.
    pub fn push(&mut self, text: String) {
        if !self.are_fresh {
            self.clear();
        }
        if self.queue.len() < MAX_WAITING && !self.queue.contains(&text) {
            self.queue.push_back(text);
        }
        self.are_fresh = true;
    }

    pub fn on_key(&mut self) {
        self.are_fresh = false;
    }

    pub fn on_frame(&mut self, period: Duration) {
        self.are_fresh = false;
        self.shown_for += period;
        let lifetime = if self.queue.len() > 1 {
            SHORT_LIFETIME
        } else {
            LIFETIME
        };
        if self.shown_for > lifetime {
            self.queue.pop_front();
            self.shown_for = Duration::ZERO;
        }
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.shown_for = Duration::ZERO;
    }

    pub fn current(&self) -> Option<&str> {
        self.queue.front().map(String::as_str)
    }
}
