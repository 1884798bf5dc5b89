//! A visitor's bytes, as keys.

use std::time::Duration;

use encoding_rs::{Decoder, UTF_8};
use snake_client::input::{escape::EscapeFilter, key::Key};

/// An Esc with nothing after it for this long is passed on. The console waits longer still for the
/// rest of an arrow key.
const LONE_ESC_TIMEOUT: Duration = Duration::from_millis(50);

pub struct Keyboard {
    /// It keeps the start of a character whose end is in the next packet.
    decoder: Decoder,
    /// The console has one too, but the door's rate limit must count an arrow as one key.
    escapes: EscapeFilter,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            decoder: UTF_8.new_decoder_without_bom_handling(),
            escapes: EscapeFilter::default(),
        }
    }
}

impl Keyboard {
    /// The keys that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Key> {
        let capacity = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(capacity.unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut text, false);
        text.chars()
            .filter_map(key_for)
            .filter_map(|key| self.escapes.feed(key))
            // That is a letter with Alt.
            .filter(|key| !matches!(key, Key::AfterEsc(_)))
            .collect()
    }

    /// How long to wait for another byte before calling [`Self::flush`].
    pub fn timeout(&self) -> Option<Duration> {
        if self.escapes.is_after_esc() {
            return Some(LONE_ESC_TIMEOUT);
        }
        self.escapes.timeout()
    }

    /// No more is coming: gives a lone Esc, and forgets any other start of a sequence.
    pub fn flush(&mut self) -> Option<Key> {
        self.escapes.flush()
    }
}

fn key_for(character: char) -> Option<Key> {
    match character {
        '\x1b' => Some(Key::Esc),
        '\r' => Some(Key::Enter),
        '\t' => Some(Key::Tab),
        '\x7f' => Some(Key::Backspace),
        // Ctrl-A to Ctrl-Z.
        '\x01'..='\x1a' => Key::with_control(char::from(b'a' - 1 + character as u8)),
        char::REPLACEMENT_CHARACTER => None,
        _ if character.is_control() => None,
        _ => Some(Key::Char(character)),
    }
}

#[cfg(test)]
mod tests {
    use snake_protocol::Direction;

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
    fn a_character_may_be_split_between_packets_and_junk_is_no_key() {
        let mut keyboard = Keyboard::default();
        assert_eq!(keyboard.feed(b"\xff\x00\xe8\x9b"), []);
        assert_eq!(
            keyboard.feed(b"\x87\x7f"),
            [Key::Char('蛇'), Key::Backspace]
        );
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
