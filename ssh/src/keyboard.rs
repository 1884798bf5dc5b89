//! A visitor's bytes, as keys.

use std::time::Duration;

use snake_client::key::Key;
use snake_protocol::Direction;
use termina::{
    Event, Parser,
    event::{KeyCode, Modifiers},
};

/// An Esc with nothing after it for this long is the key, not the start of a sequence.
pub const ESCAPE_TIMEOUT: Duration = Duration::from_millis(50);
/// No key is this long. A paste or a report that has not ended by then is thrown away.
const LONGEST_SEQUENCE: usize = 64;

#[derive(Default)]
pub struct Keyboard {
    parser: Parser,
    /// Bytes since the last whole event.
    unfinished: usize,
}

impl Keyboard {
    /// The keys that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Key> {
        bytes
            .iter()
            .filter_map(|&byte| self.feed_byte(byte))
            .collect()
    }

    fn feed_byte(&mut self, byte: u8) -> Option<Key> {
        let more_may_come = true;
        self.parser.parse(&[byte], more_may_come);
        if let Some(event) = self.parser.pop() {
            self.unfinished = 0;
            return translate(event);
        }
        self.unfinished += 1;
        if self.unfinished > LONGEST_SEQUENCE {
            *self = Self::default();
        }
        None
    }

    pub fn is_mid_sequence(&self) -> bool {
        self.unfinished > 0
    }

    /// No more is coming: gives a lone Esc, and forgets any other start of a sequence.
    pub fn flush(&mut self) -> Option<Key> {
        let more_may_come = false;
        self.parser.parse(&[], more_may_come);
        let event = self.parser.pop();
        *self = Self::default();
        translate(event?)
    }
}

fn translate(event: Event) -> Option<Key> {
    let Event::Key(key) = event else { return None };
    Some(match key.code {
        KeyCode::Char(letter) if key.modifiers == Modifiers::CONTROL => Key::with_control(letter)?,
        KeyCode::Char(letter) => Key::Char(letter),
        KeyCode::Up => Key::Arrow(Direction::Up),
        KeyCode::Down => Key::Arrow(Direction::Down),
        KeyCode::Left => Key::Arrow(Direction::Left),
        KeyCode::Right => Key::Arrow(Direction::Right),
        KeyCode::Enter => Key::Enter,
        KeyCode::Escape => Key::Esc,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(bytes: &[u8]) -> Vec<Key> {
        let mut keyboard = Keyboard::default();
        let mut keys = keyboard.feed(bytes);
        keys.extend(keyboard.flush());
        keys
    }

    #[test]
    fn keys_in_one_packet_all_arrive() {
        let expected = [
            Key::Arrow(Direction::Up),
            Key::Arrow(Direction::Left),
            Key::Char('é'),
            Key::Interrupt,
            Key::Esc,
        ];
        assert_eq!(keys("\x1b[A\x1bODé\x03\x1b".as_bytes()), expected);
    }

    #[test]
    fn a_paste_that_never_ends_does_not_swallow_the_keyboard() {
        assert_eq!(
            keys(&[&b"\x1b[200~"[..], &[b'x'; 100], b"\x03"].concat()).last(),
            Some(&Key::Interrupt)
        );
    }
}
