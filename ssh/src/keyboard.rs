//! A visitor's bytes, as keys.

use std::time::Duration;

use snake_client::{escape::SEQUENCE_TIMEOUT, key::Key};
use snake_protocol::Direction;
use termina::{
    Event, Parser,
    event::{KeyCode, Modifiers},
};

/// An Esc with nothing after it for this long is passed on. The console waits longer still for the
/// rest of an arrow key.
const LONE_ESC_TIMEOUT: Duration = Duration::from_millis(50);
/// No key is this long. A paste or a report that has not ended by then is thrown away.
const LONGEST_SEQUENCE: usize = 64;

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 0x03;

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
        // These always start afresh, so that a garbled sequence cannot swallow them. And the parser
        // would take a second Esc as the end of the first.
        if byte == ESC || byte == CTRL_C {
            *self = Self::default();
        }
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

    /// How long to wait for another byte before calling [`Self::flush`].
    pub fn timeout(&self) -> Option<Duration> {
        match self.unfinished {
            0 => None,
            1 => Some(LONE_ESC_TIMEOUT),
            _ => Some(SEQUENCE_TIMEOUT),
        }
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
        KeyCode::Char(_) if key.modifiers.contains(Modifiers::ALT) => return None,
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
    fn a_key_with_alt_or_after_a_broken_sequence_is_no_esc_and_no_q() {
        let left = Key::Arrow(Direction::Left);
        assert_eq!(
            keys(b"\x1bq\x1b\x1b[D\x1b[1;\x1b[D\x1bP\x03"),
            [left, left, Key::Interrupt]
        );
    }

    #[test]
    fn a_paste_that_never_ends_does_not_swallow_the_keyboard() {
        assert_eq!(
            keys(&[&b"\x1b[200~"[..], &[b'x'; 100], b"\x03"].concat()).last(),
            Some(&Key::Interrupt)
        );
    }
}
