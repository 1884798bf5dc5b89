//! Lines of hints, and text cut to fit.

use ratatui::{
    style::{Style, Stylize},
    text::{Line, Span},
};

use crate::theme;

/// Between the items on a line.
pub const GAP: &str = "   ";
/// The gap, the key and what it does.
const SPANS_PER_HINT: usize = 3;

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

/// Drops whole hints from the end of a line until the rest fit.
pub fn drop_hints_to_fit(mut line: Line<'static>, width: u16) -> Line<'static> {
    while line.width() > width.into() && line.spans.len() > SPANS_PER_HINT {
        line.spans.truncate(line.spans.len() - SPANS_PER_HINT);
    }
    line
}

/// Cut or padded to exactly this many columns, whatever the script.
pub fn fit(text: &str, columns: usize) -> String {
    if text.is_ascii() {
        return format!("{text:columns$.columns$}");
    }
    let mut fitted = String::new();
    let mut columns_left = columns;
    for grapheme in Span::raw(text).styled_graphemes(Style::new()) {
        let width = Span::raw(grapheme.symbol).width();
        if width > columns_left {
            break;
        }
        fitted.push_str(grapheme.symbol);
        columns_left -= width;
    }
    fitted + &" ".repeat(columns_left)
}
