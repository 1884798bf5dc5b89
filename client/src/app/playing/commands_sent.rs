//! Keeps a held key or a paste under the server's rate limit.

use snake_protocol::Intent;

/// No hand manages this many.
const MAX_PER_FRAME: usize = 5;

/// The commands since the last frame. Turns are not among them, since the predictor limits those.
#[derive(Default)]
pub struct CommandsSent(Vec<Intent>);

impl CommandsSent {
    /// Whether it may be sent. If so, it is counted.
    pub fn admit(&mut self, intent: &Intent) -> bool {
        if let Intent::Turn(_) = intent {
            return true;
        }
        let is_repeat = self.0.last() == Some(intent);
        if is_repeat || self.0.len() == MAX_PER_FRAME {
            return false;
        }
        self.0.push(intent.clone());
        true
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
