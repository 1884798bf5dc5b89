//! The line of chat that a player is typing.

use snake_protocol::{ChatLine, Invalid, Text, check_chat_length, clean_chat};

use crate::input::{key::Key, line_editor::LineEditor};

#[derive(Default)]
pub struct ChatBox {
    /// There is a draft while the box is open.
    pub draft: Option<LineEditor>,
    /// Why the last key was not taken.
    pub complaint: Option<Invalid>,
    /// A line that has been sent, and not yet heard back.
    unheard: Option<Text>,
    /// The server has refused something since then, so that line is offered again.
    was_refused: bool,
}

impl ChatBox {
    pub fn open(&mut self) {
        let refused = self.unheard.take().filter(|_| self.was_refused);
        let text = refused.map(|text| text.to_string()).unwrap_or_default();
        self.draft = Some(LineEditor::new(text));
    }

    /// Returns the line, if this key has sent it.
    pub fn handle_key(&mut self, key: Key) -> Option<String> {
        let draft = self.draft.as_mut()?;
        self.complaint = None;
        match key {
            Key::Esc => self.draft = None,
            Key::Enter => {
                let line = clean_chat(self.draft.take()?.text()).ok()?;
                self.was_refused = false;
                return Some(self.unheard.insert(line).to_string());
            }
            _ => self.complaint = draft.handle_key(key, check_chat_length).err(),
        }
        None
    }

    pub fn on_heard(&mut self, lines: &[ChatLine]) {
        self.unheard
            .take_if(|sent| lines.iter().any(|line| line.text == *sent));
    }

    pub fn on_refused(&mut self) {
        self.was_refused = true;
    }
}
