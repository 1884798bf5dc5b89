//! The question that a player is asked when their name is protected.

use snake_protocol::{Invalid, Join, NameCode, require};

use crate::input::{key::Key, line_editor::LineEditor};

/// A code with a space after each symbol would still fit.
const MAX_TYPED: usize = 28;

pub struct CodePrompt {
    /// The request that was refused.
    pub request: Box<Join>,
    pub typed: LineEditor,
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
            Key::Esc => return Some(Answer::WithoutCode),
            Key::Enter if self.typed.text().trim().is_empty() => return Some(Answer::WithoutCode),
            Key::Enter => match self.typed.text().parse() {
                Ok(code) => return Some(Answer::Code(code)),
                Err(Invalid(why)) => self.problem = why,
            },
            _ => {
                if let Err(Invalid(why)) = self.typed.handle_key(key, check_length) {
                    self.problem = why;
                }
            }
        }
        None
    }
}

fn check_length(typed: &str) -> Result<(), Invalid> {
    require!(typed.len() <= MAX_TYPED, "that is longer than any code");
    Ok(())
}
