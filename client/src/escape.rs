//! Puts together an escape sequence that has arrived in pieces.
//!
//! An arrow key is `ESC [ D`. If a link or a multiplexer splits that after its first byte, a
//! terminal library reports Esc, `[` and `D`, and the Esc would leave the game.

use std::time::Duration;

use snake_protocol::Direction;

use crate::key::Key;

/// An Esc with nothing after it for this long is the key.
const LONE_ESC_TIMEOUT: Duration = Duration::from_millis(300);
/// Nobody means to type `ESC [`, so its end is worth a longer wait.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default)]
pub enum EscapeFilter {
    #[default]
    Idle,
    AfterEsc,
    InSequence,
}

impl EscapeFilter {
    /// The key that this one completes, if any.
    pub fn feed(&mut self, key: Key) -> Option<Key> {
        let (next, completed) = match (*self, key) {
            (_, Key::Esc) => (Self::AfterEsc, None),
            (Self::AfterEsc, Key::Char('[' | 'O')) => (Self::InSequence, None),
            (Self::AfterEsc, Key::Char(letter)) => (Self::Idle, Some(Key::AfterEsc(letter))),
            (Self::InSequence, Key::Char('0'..='9' | ';' | '[')) => (Self::InSequence, None),
            (Self::InSequence, Key::Char(last)) => (Self::Idle, arrow(last)),
            (_, key) => (Self::Idle, Some(key)),
        };
        *self = next;
        completed
    }

    /// How long after the last key to call [`Self::flush`], if no other has come.
    pub fn timeout(self) -> Option<Duration> {
        match self {
            Self::Idle => None,
            Self::AfterEsc => Some(LONE_ESC_TIMEOUT),
            Self::InSequence => Some(SEQUENCE_TIMEOUT),
        }
    }

    /// No more is coming: returns a lone Esc, and forgets any other start of a sequence.
    pub fn flush(&mut self) -> Option<Key> {
        let was_esc = matches!(self, Self::AfterEsc);
        *self = Self::Idle;
        was_esc.then_some(Key::Esc)
    }
}

fn arrow(last_of_sequence: char) -> Option<Key> {
    let direction = match last_of_sequence {
        'A' => Direction::Up,
        'B' => Direction::Down,
        'C' => Direction::Right,
        'D' => Direction::Left,
        _ => return None,
    };
    Some(Key::Arrow(direction))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What comes of text that is reported one character at a time.
    fn keys(text: &str) -> Vec<Key> {
        let mut filter = EscapeFilter::default();
        let mut keys = Vec::new();
        for character in text.chars() {
            keys.extend(filter.feed(match character {
                '\x1b' => Key::Esc,
                '\x03' => Key::Interrupt,
                letter => Key::Char(letter),
            }));
        }
        keys.extend(filter.flush());
        keys
    }

    #[test]
    fn every_form_of_an_arrow_is_put_together() {
        for text in ["\x1b[D", "\x1bOD", "\x1b[1;5D", "\x1b\x1b[D"] {
            assert_eq!(keys(text), [Key::Arrow(Direction::Left)], "{text:?}");
        }
    }

    #[test]
    fn other_sequences_are_dropped_whole_and_only_a_lone_esc_is_esc() {
        for text in [
            "\x1bOq",
            "\x1bOQ",
            "\x1b[1;2Q",
            "\x1b[15~",
            "\x1b[",
            "\x1b[1;",
        ] {
            assert_eq!(keys(text), [], "{text:?}");
        }
        assert_eq!(keys("\x1b[3~q\x1b"), [Key::Char('q'), Key::Esc]);
        assert_eq!(keys("\x1bq"), [Key::AfterEsc('q')]);
        assert_eq!(keys("\x1b[\x03"), [Key::Interrupt]);
    }
}
