//! The question that a player is asked when their name is protected.

use snake_protocol::{Invalid, Join, NameCode};

use crate::key::Key;

/// A code with a space after each symbol would still fit.
const MAX_TYPED: usize = 28;

pub struct CodePrompt {
    /// The one that was refused.
    pub request: Join,
    pub typed: String,
    /// The server's reason for asking, or what is wrong with what has been typed.
    pub problem: String,
}

pub enum Answer {
    Code(NameCode),
    WithoutCode,
}

impl CodePrompt {
    pub fn handle_key(&mut self, key: Key) -> Option<Answer> {
        match key {
            Key::Char(symbol) if self.typed.len() < MAX_TYPED => self.typed.push(symbol),
            Key::Backspace => {
                self.typed.pop();
            }
            Key::Esc => return Some(Answer::WithoutCode),
            Key::Enter if self.typed.trim().is_empty() => return Some(Answer::WithoutCode),
            Key::Enter => match self.typed.parse() {
                Ok(code) => return Some(Answer::Code(code)),
                Err(Invalid(why)) => self.problem = why,
            },
            _ => {}
        }
        None
    }
}
