//! The question that a player is asked when someone else has lately scored under their name.

use snake_protocol::{Join, NameClaim};

use crate::input::key::Key;

pub struct ClaimPrompt {
    /// The server has refused this request, and has sent the question instead.
    pub request: Box<Join>,
    pub question: String,
}

impl ClaimPrompt {
    /// Returns the request to make next. Enter is no answer, since it may be a second tap.
    pub fn handle_key(&self, key: Key) -> Option<Box<Join>> {
        let mut request = self.request.clone();
        request.name_claim = match key {
            Key::Char('y' | 'Y') => NameClaim::Yes,
            Key::Char('n' | 'N') | Key::Esc => NameClaim::No,
            _ => return None,
        };
        Some(request)
    }
}
