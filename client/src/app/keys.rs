//! Keys, apart from the terminal they came from, and what they mean in a game.

use std::str::FromStr;

use snake_protocol::{Direction, Invalid, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Arrow(Direction),
    Enter,
    Esc,
    Tab,
    Backspace,
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-Z.
    Suspend,
}

impl Key {
    pub fn with_control(letter: char) -> Option<Self> {
        match letter.to_ascii_lowercase() {
            'c' => Some(Self::Interrupt),
            'z' => Some(Self::Suspend),
            'h' => Some(Self::Backspace),
            'j' => Some(Self::Enter),
            _ => None,
        }
    }
}

const ORDER: [Direction; 4] = [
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
        let Key::Char(typed) = key else { return key };
        let typed = lower(typed);
        let place = [self.0, WASD, VI]
            .iter()
            .find_map(|keys| keys.iter().position(|&key| key == typed));
        place.map_or(Key::Char(typed), |place| Key::Arrow(ORDER[place]))
    }

    /// The first of a command's keys that does not steer.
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

fn lower(letter: char) -> char {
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
            .map(lower)
            .collect();
        let sound = |(at, key): (usize, &char)| !key.is_control() && !keys[..at].contains(key);
        require!(
            keys.len() == 4 && keys.iter().enumerate().all(sound),
            "give four different keys, for up, left, down and right, such as zqsd"
        );
        Ok(Self([keys[0], keys[1], keys[2], keys[3]]))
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
        assert_eq!(
            (azerty.hint("q", "Esc"), azerty.hint("r", "Enter")),
            ("Esc", "r")
        );
        assert!(
            ["was", "wasdx", "wWsd", "was\x1b"]
                .iter()
                .all(|it| it.parse::<Keymap>().is_err())
        );
    }
}
