//! Lines of hints, and text cut to fit.

use ratatui::{
    style::{Style, Stylize},
    text::{Line, Span},
};
use textwrap::{core::Fragment, wrap_algorithms::wrap_first_fit};
use unicode_segmentation::UnicodeSegmentation;

use crate::{input::line_editor::LineEditor, view::theme};

/// This goes between the items on a line.
pub const GAP: &str = "   ";
const ELLIPSIS: &str = "...";

/// A key, and what it does.
pub type Hint<'a> = (&'a str, &'a str);

/// A hint with no key is left out: the player has made that key steer.
pub fn hint_line(hints: &[Hint]) -> Line<'static> {
    let mut line = Line::default();
    for (key, action) in hints.iter().filter(|(key, _)| !key.is_empty()) {
        if !line.spans.is_empty() {
            line.push_span(GAP);
        }
        line.push_span(key.to_string().bold());
        line.push_span(format!(" {action}").fg(theme::MUTED));
    }
    line
}

/// The line at the bottom of a screen.
#[derive(Default)]
pub struct Footer<'a> {
    pub status: Option<String>,
    pub hints: Vec<Hint<'a>>,
    /// These come last on the line, and are the last to be left out: how to leave, and get help.
    pub essential: Vec<Hint<'a>>,
}

impl<'a> Footer<'a> {
    pub fn new(hints: &[Hint<'a>], essential: &[Hint<'a>]) -> Self {
        Self {
            status: None,
            hints: hints.into(),
            essential: essential.into(),
        }
    }

    /// Whole hints are left out until the rest fit. Only then is the status shortened.
    pub fn fitted_to(mut self, width: u16) -> Line<'static> {
        let width = usize::from(width);
        loop {
            let line = self.line();
            if line.width() <= width {
                return line;
            }
            if self.hints.pop().is_none() && self.essential.pop().is_none() {
                let status = self.status.unwrap_or_default();
                return shorten(&status, width).fg(theme::AMBER).into();
            }
        }
    }

    fn line(&self) -> Line<'static> {
        let mut line = hint_line(&[&self.hints[..], &self.essential].concat());
        if let Some(status) = &self.status {
            let gap = if line.spans.is_empty() { "" } else { GAP };
            line.spans
                .insert(0, format!("{status}{gap}").fg(theme::AMBER));
        }
        line
    }
}

/// Text that is too wide ends after a whole word, with dots.
pub fn shorten(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    let mut kept = text;
    while width(kept) + ELLIPSIS.len() > columns {
        let Some((before_last_word, _)) = kept.rsplit_once(' ') else {
            return String::new();
        };
        kept = before_last_word.trim_end_matches([' ', ',', ';', ':']);
    }
    format!("{kept}{ELLIPSIS}")
}

/// A word, or a part of one that is longer than a row. textwrap's own takes some emoji to be
/// narrower than they are drawn.
#[derive(Debug)]
struct Word<'a>(&'a str);

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        width(self.0.trim_end()) as f64
    }

    fn whitespace_width(&self) -> f64 {
        (self.0.len() - self.0.trim_end().len()) as f64
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Breaks text into rows of at most so many columns.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut words = Vec::new();
    for word in text.split_inclusive(' ') {
        if width(word.trim_end()) <= columns {
            words.push(Word(word));
        } else {
            words.extend(word.graphemes(true).map(Word));
        }
    }
    let join = |row: &[Word]| {
        String::from_iter(row.iter().map(|word| word.0))
            .trim_end()
            .into()
    };
    wrap_first_fit(&words, &[columns as f64])
        .into_iter()
        .map(join)
        .collect()
}

/// This keeps as much of the end of the text as fits.
fn tail(text: &str, columns: usize) -> &str {
    let mut graphemes = text.graphemes(true);
    while width(graphemes.as_str()) > columns && graphemes.next().is_some() {}
    graphemes.as_str()
}

/// A line that is being typed, with its cursor, in at most so many columns. It scrolls to keep the
/// cursor in sight.
pub fn typed_line(editor: &LineEditor, columns: usize) -> Line<'static> {
    let (before, rest) = editor.halves();
    let mut after = rest.graphemes(true);
    let cursor = match after.next() {
        Some(under_cursor) => under_cursor.to_owned().reversed(),
        None => "_".into(),
    };
    let columns = columns.saturating_sub(cursor.width());
    let before = tail(before, columns - width(after.as_str()).min(columns / 3));
    let after = fit(after.as_str(), columns - width(before));
    Span::raw(before.to_owned()) + cursor + Span::raw(after.trim_end().to_owned())
}

/// A time as minutes and seconds.
pub fn clock(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub fn width(text: &str) -> usize {
    Span::raw(text).width()
}

/// Cuts or pads text to exactly this many columns, whatever the script.
pub fn fit(text: &str, columns: usize) -> String {
    if text.is_ascii() {
        return format!("{text:columns$.columns$}");
    }
    let mut fitted = String::new();
    let mut columns_left = columns;
    for grapheme in Span::raw(text).styled_graphemes(Style::new()) {
        let width = width(grapheme.symbol);
        if width > columns_left {
            break;
        }
        fitted.push_str(grapheme.symbol);
        columns_left -= width;
    }
    fitted + &" ".repeat(columns_left)
}

/// Unlike [`fit`], this keeps the part of a name that tells it from the others.
pub fn cut_name<'a>(name: &str, all: impl Iterator<Item = &'a str>, columns: usize) -> String {
    if width(name) <= columns {
        return fit(name, columns);
    }
    let others = all.filter(|&other| other != name);
    let shared = others
        .map(|other| shared_start(name, other))
        .max()
        .unwrap_or(0);
    let start = fit(name, columns.saturating_sub(1));
    let start = start.trim_end();
    if start.len() > shared {
        return fit(&format!("{start}~"), columns);
    }
    let rest = fit(name[shared..].trim_start(), columns / 2);
    let rest = rest.trim_end();
    let start = fit(name, columns.saturating_sub(1 + width(rest)));
    fit(&format!("{}~{rest}", start.trim_end()), columns)
}

/// How many bytes two names have in common at their start, short of any number that one is within.
fn shared_start(name: &str, other: &str) -> usize {
    let pairs = name.graphemes(true).zip(other.graphemes(true));
    let same = pairs.take_while(|(ours, theirs)| ours == theirs);
    let length = same.map(|(grapheme, _)| grapheme.len()).sum();
    name[..length]
        .trim_end_matches(|character: char| character.is_ascii_digit())
        .len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing_however_wide_its_symbols() {
        assert_eq!(wrap("I ❤️ you ❤️❤️ ok", 12), ["I ❤️ you", "❤️❤️ ok"]);
        assert_eq!(wrap("❤️❤️❤️ a-b", 5), ["❤️❤️", "❤️", "a-b"]);
    }
}
