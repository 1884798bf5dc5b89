//! The line of chat that a player is typing.

use snake_protocol::{
    ChatLine, Invalid, Text, clean_chat,
    limits::{CHAT_BYTES, CHAT_CHARACTERS},
};

use crate::key::Key;

#[derive(Default)]
pub struct ChatBox {
    /// None while it is closed.
    pub draft: Option<String>,
    /// Why the last key was not taken.
    pub complaint: Option<Invalid>,
    /// Sent, and not yet heard back.
    unheard: Option<Text>,
    /// The server has refused something since then, so that line is offered again.
    was_refused: bool,
}

impl ChatBox {
    pub fn open(&mut self) {
        let refused = self.unheard.take().filter(|_| self.was_refused);
        self.draft = Some(refused.map(|text| text.to_string()).unwrap_or_default());
    }

    /// Returns the line, if this key has sent it.
    pub fn handle_key(&mut self, key: Key) -> Option<String> {
        let draft = self.draft.as_mut()?;
        self.complaint = None;
        match key {
            Key::Char(letter) => {
                let longer = format!("{draft}{letter}");
                if longer.chars().count() <= CHAT_CHARACTERS && longer.len() <= CHAT_BYTES {
                    *draft = longer;
                } else {
                    self.complaint = clean_chat(&longer).err();
                }
            }
            Key::Backspace => {
                draft.pop();
            }
            Key::Esc => self.draft = None,
            Key::Enter => {
                let line = clean_chat(&self.draft.take()?).ok()?;
                self.was_refused = false;
                return Some(self.unheard.insert(line).to_string());
            }
            _ => {}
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
