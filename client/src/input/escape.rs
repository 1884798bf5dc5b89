//! Puts together an escape sequence that has arrived in pieces, and marks what is pasted.
//!
//! An arrow key is `ESC [ D`. If a link or a multiplexer splits that after its first byte, a
//! terminal library reports Esc, `[` and `D`, and the Esc would leave the game.

use std::time::Duration;

use snake_protocol::Direction;

use super::key::{Edit, Key};

/// An Esc with nothing after it for this long is the key.
const LONE_ESC_TIMEOUT: Duration = Duration::from_millis(300);
/// Nobody means to type `ESC [`, so its end is worth a longer wait.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(2);
const PASTE_START: u16 = 200;
const PASTE_END: u16 = 201;

#[derive(Default)]
pub struct EscapeFilter {
    state: State,
    is_in_paste: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    AfterEsc,
    /// The sequence has this number so far.
    InSequence(u16),
}

impl EscapeFilter {
    /// The key that this one completes, if any.
    pub fn feed(&mut self, key: Key) -> Option<Key> {
        let (next, completed) = match (self.state, key) {
            (_, Key::Esc) => (State::AfterEsc, None),
            (State::AfterEsc, Key::Char('[' | 'O')) => (State::InSequence(0), None),
            (State::AfterEsc, Key::Char(letter)) => (State::Idle, Some(Key::AfterEsc(letter))),
            (State::InSequence(number), Key::Char(digit @ '0'..='9')) => {
                let number = number.saturating_mul(10);
                let number = number.saturating_add(digit as u16 - '0' as u16);
                (State::InSequence(number), None)
            }
            (State::InSequence(_), Key::Char(';' | '[')) => (State::InSequence(0), None),
            (State::InSequence(mark @ (PASTE_START | PASTE_END)), Key::Char('~')) => {
                self.is_in_paste = mark == PASTE_START;
                (State::Idle, None)
            }
            (State::InSequence(number), Key::Char(last)) => (State::Idle, named_key(number, last)),
            (_, key) => (State::Idle, Some(key)),
        };
        self.state = next;
        if self.is_in_paste {
            return as_pasted(completed?);
        }
        completed
    }

    pub fn is_after_esc(&self) -> bool {
        self.state == State::AfterEsc && !self.is_in_paste
    }

    /// How long after the last key to call [`Self::flush`], if no other has come.
    pub fn timeout(&self) -> Option<Duration> {
        if self.is_after_esc() {
            return Some(LONE_ESC_TIMEOUT);
        }
        (self.state != State::Idle || self.is_in_paste).then_some(SEQUENCE_TIMEOUT)
    }

    /// No more is coming: returns a lone Esc, and forgets any other start of a sequence or a paste.
    pub fn flush(&mut self) -> Option<Key> {
        std::mem::take(self).is_after_esc().then_some(Key::Esc)
    }
}

fn named_key(number: u16, last_of_sequence: char) -> Option<Key> {
    Some(match (number, last_of_sequence) {
        (_, 'A') => Key::Arrow(Direction::Up),
        (_, 'B') => Key::Arrow(Direction::Down),
        (_, 'C') => Key::Arrow(Direction::Right),
        (_, 'D') => Key::Arrow(Direction::Left),
        (_, 'H') | (1 | 7, '~') => Key::Edit(Edit::GoToStart),
        (_, 'F') | (4 | 8, '~') => Key::Edit(Edit::GoToEnd),
        (3, '~') => Key::Edit(Edit::DeleteNextChar),
        _ => return None,
    })
}

/// Ctrl-C and signals get through, in case the end of the paste is lost.
fn as_pasted(key: Key) -> Option<Key> {
    match key {
        Key::Char(character) => Key::pasted(character),
        Key::Enter | Key::Tab => Some(Key::Pasted(' ')),
        Key::Interrupt | Key::Terminate => Some(key),
        _ => None,
    }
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
    fn a_paste_is_only_text_and_ends_at_its_mark() {
        let pasted = ['q', ' ', 'r'].map(Key::Pasted);
        let after = [Key::Char('q'), Key::Edit(Edit::DeleteNextChar)];
        assert_eq!(
            keys("\x1b[200~q\n\x1b[Ar\x1b[201~q\x1b[3~"),
            [&pasted[..], &after].concat()
        );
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
        assert_eq!(keys("\x1b[5~q\x1b"), [Key::Char('q'), Key::Esc]);
        assert_eq!(keys("\x1bq"), [Key::AfterEsc('q')]);
        assert_eq!(keys("\x1b[\x03"), [Key::Interrupt]);
    }
}
