//! Text from people and peers, made safe to put in a terminal or a log.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::{
    invalid::{Invalid, require},
    limits::{CHAT_BYTES, CHAT_CHARACTERS, NAME_BYTES, NAME_COLUMNS},
};

/// It is a symbol and not a space, but shows nothing.
const BLANK_BRAILLE: char = '\u{2800}';

/// Whether a character acts on a terminal, or on the text around it, rather than being text.
fn is_control(character: char) -> bool {
    let sets_direction = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}'
    );
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    character.is_control() || sets_direction || breaks_line
}

/// The name of a player, a room or a mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(Arc<str>);

impl Name {
    /// The nearest valid name to any text, for names that nobody typed as one, such as logins.
    pub fn sanitized(text: &str) -> Self {
        let printable = text.chars().filter(|&character| !is_control(character));
        let mut text: String = printable.take(NAME_BYTES).collect();
        while !text.is_empty() {
            if let Ok(name) = text.parse() {
                return name;
            }
            pop_grapheme(&mut text);
        }
        Self("player".into())
    }

    /// This name with a number after it, shortened to make room.
    pub fn numbered(&self, number: u32) -> Self {
        self.with_suffix(&format!(" {number}"))
    }

    /// The number at its end, if it has one as [`Self::numbered`] gives them.
    pub fn number(&self) -> Option<u32> {
        let (_, last_word) = self.0.rsplit_once(' ')?;
        last_word.parse().ok()
    }

    /// The suffix must be short enough to be a name itself.
    pub(crate) fn with_suffix(&self, suffix: &str) -> Self {
        let mut stem = self.to_string();
        loop {
            if let Ok(name) = format!("{stem}{suffix}").parse() {
                return name;
            }
            pop_grapheme(&mut stem);
        }
    }

    /// Unicode's tables change between its versions, so this is checked only of a name that is typed
    /// or is asking to be let in, and not of one that a server has already accepted. `what` is how
    /// to speak of it.
    pub fn check_fits(&self, what: &str) -> Result<(), Invalid> {
        let is_blank = self.0.width() == 0 || look_of(&self.0).is_empty();
        require!(!is_blank, "{what} cannot be blank");
        require!(
            self.0.width() <= NAME_COLUMNS,
            "{what} can have at most {NAME_COLUMNS} letters, or {} wide ones such as Japanese or emoji",
            NAME_COLUMNS / 2
        );
        Ok(())
    }

    /// Names look alike if they have either of these in common.
    ///
    /// Folding the case first makes `Ian` match `ian`, and folding it last makes it match `lan`.
    pub fn looks(&self) -> [String; 2] {
        let as_written = UniCase::new(look_of(&self.0));
        [self.look_key(), as_written.to_folded_case()]
    }

    /// The first of [`Self::looks`].
    pub fn look_key(&self) -> String {
        look_of(&self.key())
    }

    /// Equal for names that differ only in letter case.
    pub fn key(&self) -> String {
        UniCase::new(self.as_str()).to_folded_case()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let name = Self(normalize(text)?.into());
        name.check_fits("a name")?;
        check_length(&name.0)?;
        Ok(name)
    }
}

/// For a name from a peer or a file.
impl TryFrom<String> for Name {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let name = normalize(&text)?;
        require!(!name.is_empty(), "a name cannot be empty");
        check_length(&name)?;
        Ok(Self(name.into()))
    }
}

/// Trimmed, with single spaces, and with its accents composed.
fn normalize(text: &str) -> Result<String, Invalid> {
    let text = text.trim();
    require!(
        !text.contains(is_control),
        "a name cannot hold control or direction characters"
    );
    Ok(tidy(text))
}

fn tidy(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").nfc().collect()
}

/// The same for any two texts that could be taken for each other.
fn look_of(text: &str) -> String {
    let shapes: String = skeleton(text).collect();
    tidy(&shapes.replace(BLANK_BRAILLE, " "))
}

fn pop_grapheme(text: &mut String) {
    let last = text.grapheme_indices(true).next_back();
    text.truncate(last.map_or(0, |(start, _)| start));
}

/// A line of chat as others will see it: tidied as a name is, without any control characters.
pub fn clean_chat(typed: &str) -> Result<Text, Invalid> {
    let is_kept = |&character: &char| character.is_whitespace() || !is_control(character);
    let printable: String = typed.chars().filter(is_kept).collect();
    let line = tidy(&printable);
    require!(!line.is_empty(), "a chat line cannot be empty");
    check_chat_length(&line)?;
    Ok(Text(line))
}

/// A character is what a reader would count as one, such as a flag or a letter with its accents.
pub fn check_chat_length(line: &str) -> Result<(), Invalid> {
    require!(
        line.graphemes(true).count() <= CHAT_CHARACTERS,
        "a chat line is at most {CHAT_CHARACTERS} characters"
    );
    require!(
        line.len() <= CHAT_BYTES,
        "a chat line is at most {CHAT_BYTES} bytes"
    );
    Ok(())
}

fn check_length(name: &str) -> Result<(), Invalid> {
    require!(
        name.len() <= NAME_BYTES,
        "a name is at most {NAME_BYTES} bytes long"
    );
    Ok(())
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// One line of prose. Whatever would act on a terminal is replaced, and an endless line is cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Text(String);

impl Text {
    const MAX_CHARS: usize = 600;

    pub fn new(text: impl fmt::Display) -> Self {
        let mut clean = String::new();
        for character in text.to_string().chars().take(Self::MAX_CHARS) {
            if is_control(character) {
                clean.push(char::REPLACEMENT_CHARACTER);
            } else {
                clean.push(character);
            }
        }
        Self(clean)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The choice that `text` names, in any letter case.
pub fn parse_choice<T: Clone + fmt::Display>(text: &str, choices: &[T]) -> Result<T, Invalid> {
    for choice in choices {
        if choice.to_string().eq_ignore_ascii_case(text.trim()) {
            return Ok(choice.clone());
        }
    }
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    Err(Invalid(format!("choose from {}", names.join(", "))))
}

/// For `#[serde(deserialize_with)]`, in a file that people edit. It reads a word as a flag would.
pub fn as_typed<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: FromStr<Err = Invalid>,
{
    let text = String::deserialize(deserializer)?;
    text.parse().map_err(serde::de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Result<String, Invalid> {
        text.parse::<Name>().map(|name| name.to_string())
    }

    #[test]
    fn names_stop_at_16_columns_and_64_bytes() {
        assert!(name(&"a".repeat(16)).is_ok() && name(&"a".repeat(17)).is_err());
        assert!(name(&"蛇".repeat(8)).is_ok() && name(&format!("{}a", "蛇".repeat(8))).is_err());
        let marks = "\u{332}".repeat(31);
        assert_eq!(name(&format!("ab{marks}")).unwrap().len(), 64);
        assert!(
            name(&format!("abc{marks}"))
                .unwrap_err()
                .0
                .contains("64 bytes")
        );
        assert!(name("").is_err() && name("  ").is_err() && name("\u{200b}").is_err());
    }

    #[test]
    fn names_hold_no_commands() {
        for text in [
            "a\x1b[2J",
            "a\nb",
            "a\u{9b}2J",
            "a\u{202e}b",
            "a\u{2066}b",
            "a\u{2028}b",
        ] {
            assert!(name(text).unwrap_err().0.contains("control"), "{text:?}");
        }
    }

    #[test]
    fn spacing_case_and_composition_do_not_make_a_new_name() {
        assert_eq!(name("  cafe\u{301}   noir\r\n").unwrap(), "café noir");
        assert_eq!(
            Name::sanitized("STRASSE").key(),
            Name::sanitized("Straße").key()
        );
    }

    #[test]
    fn a_name_that_shows_nothing_is_blank() {
        for text in ["\u{115f}", "\u{3164} \u{ffa0}", "\u{2800}", "\u{fe0f}"] {
            assert_eq!(name(text).unwrap_err().0, "a name cannot be blank");
        }
    }

    #[test]
    fn names_are_shortened_to_fit() {
        let flags = Name::sanitized(&"🇳🇿".repeat(9));
        assert_eq!(flags.numbered(12).as_str(), "🇳🇿".repeat(6) + " 12");
        assert_eq!(
            Name::sanitized("a-very-long-login-name").as_str(),
            "a-very-long-logi"
        );
        assert_eq!(Name::sanitized("\x1b\n").as_str(), "player");
        assert_eq!(
            Name::sanitized("蛇蛇蛇蛇蛇蛇蛇蛇").numbered(12).as_str(),
            "蛇蛇蛇蛇蛇蛇 12"
        );
    }

    #[test]
    fn chat_is_cleaned_and_stops_at_120_characters_and_400_bytes() {
        let said = |typed: &str| clean_chat(typed).map(|line| line.0);
        assert_eq!(
            said(" Cafe\u{301}\t\x1b[2J \u{202e}at\u{2028}8\r\n").unwrap(),
            "Café [2J at 8"
        );
        assert!(said(&"蛇".repeat(120)).is_ok());
        assert!(said(&"x\u{332}".repeat(120)).is_ok());
        assert!(said(&"🐍".repeat(100)).is_ok());
        for (typed, complaint) in [
            ("a".repeat(121), "120 characters"),
            ("🐍".repeat(100) + "a", "400 bytes"),
            (" \x07 ".into(), "empty"),
        ] {
            assert!(said(&typed).unwrap_err().0.contains(complaint));
        }
    }

    #[test]
    fn text_is_cleaned() {
        assert_eq!(Text::new("a\x1b[2J\nb\u{202e}").as_str(), "a�[2J�b�");
    }
}
