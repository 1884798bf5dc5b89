//! The page on which a player's name is typed.

use snake_protocol::{Invalid, Name, require};

use crate::input::{key::Key, line_editor::LineEditor};

/// No name has this many bytes.
const MAX_TYPED: usize = 100;

pub struct NameForm {
    pub is_second_player: bool,
    pub typed: LineEditor,
}

impl NameForm {
    pub fn new(is_second_player: bool, name: Option<&Name>) -> Self {
        Self {
            is_second_player,
            typed: LineEditor::new(name.map(Name::to_string).unwrap_or_default()),
        }
    }

    pub fn edit(&mut self, key: Key) -> Result<(), Invalid> {
        self.typed.handle_key(key, |text| {
            require!(text.len() <= MAX_TYPED, "that is longer than any name");
            Ok(())
        })
    }

    /// Returns no name if there is to be no second player.
    pub fn submit(&self) -> Result<Option<Name>, Invalid> {
        let text = self.typed.text();
        if self.is_second_player && text.trim().is_empty() {
            return Ok(None);
        }
        text.parse().map(Some)
    }
}
