//! How long players who are ready wait for someone who does nothing, or is away.

use std::time::Duration;

use super::player::Player;

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Patience {
    /// Since when the others have been ready, with no sign from that player.
    held_up_since: Option<Duration>,
}

impl Patience {
    /// Once it has run out, only a sign from the player restores it.
    pub fn update(&mut self, awaited: Option<&Player>, are_others_ready: bool, now: Duration) {
        let Some(client) = awaited.and_then(|player| player.client.as_ref()) else {
            self.held_up_since = None;
            return;
        };
        self.held_up_since
            .take_if(|since| client.last_active > *since);
        if are_others_ready {
            self.held_up_since.get_or_insert(now);
        } else if !self.has_run_out(now) {
            self.held_up_since = None;
        }
    }

    pub fn left(&self, now: Duration) -> Duration {
        let waited = self.held_up_since.map(|since| now - since);
        PATIENCE.saturating_sub(waited.unwrap_or_default())
    }

    pub fn has_run_out(&self, now: Duration) -> bool {
        self.left(now).is_zero()
    }
}
