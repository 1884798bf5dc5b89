//! Keys, apart from the terminal they came from, and what they mean in a game.

use std::{collections::BTreeSet, str::FromStr};

use snake_protocol::{Direction, Invalid};
pub use tui_input::InputRequest as Edit;

/// The rest of a paste is dropped. No line of text takes so many.
pub const MAX_PASTED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// A letter just after Esc, which is also how a terminal sends it with Alt.
    AfterEsc(char),
    /// A character of a paste, which is only ever text.
    Pasted(char),
    Arrow(Direction),
    /// A key that only moves the cursor in a line of text, or deletes from it.
    Edit(Edit),
    Enter,
    Esc,
    Tab,
    Backspace,
    /// Ctrl-C.
    Interrupt,
    /// A signal has told the program to stop, or its terminal has gone.
    Terminate,
    /// Ctrl-Z.
    Suspend,
    /// Ctrl-L.
    Redraw,
}

impl Key {
    /// The key that Ctrl and this letter make, if it is one that is used.
    pub fn with_control(letter: char) -> Option<Self> {
        match letter.to_ascii_lowercase() {
            'c' => Some(Self::Interrupt),
            'z' => Some(Self::Suspend),
            'l' => Some(Self::Redraw),
            'h' => Some(Self::Backspace),
            'j' => Some(Self::Enter),
            'a' => Some(Self::Edit(Edit::GoToStart)),
            'e' => Some(Self::Edit(Edit::GoToEnd)),
            'b' => Some(Self::Edit(Edit::GoToPrevChar)),
            'f' => Some(Self::Edit(Edit::GoToNextChar)),
            'd' => Some(Self::Edit(Edit::DeleteNextChar)),
            'w' => Some(Self::Edit(Edit::DeletePrevWord)),
            'u' => Some(Self::Edit(Edit::DeleteFromStart)),
            'k' => Some(Self::Edit(Edit::DeleteTillEnd)),
            _ => None,
        }
    }

    /// A line end or a tab in a paste is a space, and other control characters are nothing.
    pub fn pasted(character: char) -> Option<Self> {
        match character {
            '\r' | '\n' | '\t' => Some(Self::Pasted(' ')),
            _ if character.is_control() => None,
            _ => Some(Self::Pasted(character)),
        }
    }
}

/// In the order in which steering keys are listed.
const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Left,
    Direction::Down,
    Direction::Right,
];
const WASD: [char; 4] = ['w', 'a', 's', 'd'];
const VI: [char; 4] = ['k', 'h', 'j', 'l'];

/// The player's own four steering keys: up, left, down, right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keymap([char; 4]);

impl Keymap {
    /// Steering keys become arrows, which is how they outrank commands. Other letters lose their case.
    pub fn translate(self, key: Key) -> Key {
        let Key::Char(typed) = key else {
            return key;
        };
        let letter = lowercase(typed);
        for letters in [self.0, WASD, VI] {
            if let Some(index) = letters.iter().position(|&steers| steers == letter) {
                return Key::Arrow(DIRECTIONS[index]);
            }
        }
        Key::Char(letter)
    }

    /// With two at the keyboard, these letters are the second player's.
    pub fn direction_of_letter(self, key: Key) -> Option<Direction> {
        let (Key::Char(typed) | Key::AfterEsc(typed)) = key else {
            return None;
        };
        let index = self
            .0
            .iter()
            .position(|&steers| steers == lowercase(typed))?;
        Some(DIRECTIONS[index])
    }

    /// What to show for a command: its letter, unless the player has made that steer.
    pub fn hint(self, letter: &'static str, otherwise: &'static str) -> &'static str {
        if letter.contains(self.0) {
            otherwise
        } else {
            letter
        }
    }

    pub fn letters(self) -> String {
        self.0.iter().collect()
    }
}

fn lowercase(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

impl Default for Keymap {
    fn default() -> Self {
        Self(WASD)
    }
}

impl FromStr for Keymap {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let keys: Vec<char> = text
            .chars()
            .filter(|key| !key.is_whitespace())
            .map(lowercase)
            .collect();
        let distinct: BTreeSet<&char> = keys.iter().filter(|key| !key.is_control()).collect();
        match keys[..] {
            [up, left, down, right] if distinct.len() == 4 => Ok(Self([up, left, down, right])),
            _ => Err(Invalid(
                "give four different keys, for up, left, down and right, such as zqsd".into(),
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chosen_keys_steer_in_either_case_and_outrank_commands() {
        let azerty: Keymap = " Z Q S D ".parse().unwrap();
        assert_eq!(
            azerty.translate(Key::Char('Q')),
            Key::Arrow(Direction::Left)
        );
        assert_eq!(azerty.translate(Key::Char('k')), Key::Arrow(Direction::Up));
        assert_eq!(azerty.translate(Key::Char('R')), Key::Char('r'));
        assert_eq!(azerty.hint("q", "Esc"), "Esc");
        assert_eq!(azerty.hint("r", "Enter"), "r");
        for text in ["was", "wasdx", "wWsd", "was\x1b"] {
            assert!(text.parse::<Keymap>().is_err(), "{text:?}");
        }
    }
}
