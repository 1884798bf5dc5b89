//! A line that is being typed. The cursor moves and deletes by grapheme, so a flag is one step.

use snake_protocol::{Direction, Invalid};
use tui_input::Input;

use super::key::{Edit, Key};

#[derive(Default)]
pub struct LineEditor(Input);

impl LineEditor {
    /// The cursor starts at the end of the text.
    pub fn new(text: String) -> Self {
        Self(Input::new(text))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// What is before the cursor, and the rest.
    pub fn halves(&self) -> (&str, &str) {
        let text = self.text();
        let at_cursor = text.char_indices().nth(self.0.cursor());
        text.split_at(at_cursor.map_or(text.len(), |(index, _)| index))
    }

    /// A character is taken only if `check` accepts the line with it.
    pub fn handle_key(
        &mut self,
        key: Key,
        check: impl Fn(&str) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let edit = match key {
            Key::Char(character) | Key::Pasted(character) => {
                let (before, after) = self.halves();
                check(&format!("{before}{character}{after}"))?;
                Edit::InsertChar(character)
            }
            Key::Backspace => Edit::DeletePrevChar,
            Key::Arrow(Direction::Left) => Edit::GoToPrevChar,
            Key::Arrow(Direction::Right) => Edit::GoToNextChar,
            Key::Edit(edit) => edit,
            _ => return Ok(()),
        };
        self.0.handle(edit);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_or_a_family_is_one_step_and_text_goes_in_at_the_cursor() {
        let mut line = LineEditor::new("a👨‍👩‍👧b🇳🇿".into());
        let left = Key::Arrow(Direction::Left);
        for key in [Key::Backspace, left, left, Key::Char('蛇')] {
            line.handle_key(key, |_| Ok(())).unwrap();
        }
        assert_eq!(line.halves(), ("a蛇", "👨‍👩‍👧b"));
        let refuse = |_: &str| Err(Invalid("no".into()));
        assert!(line.handle_key(Key::Pasted('x'), refuse).is_err());
        line.handle_key(Key::Edit(Edit::DeleteNextChar), refuse)
            .unwrap();
        assert_eq!(line.text(), "a蛇b");
    }
}
