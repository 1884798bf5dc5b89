//! The rows of a list that the arrow keys go through.

use ratatui::{
    style::{Style, Styled, Stylize},
    text::{Line, Span},
};

use crate::view::theme;

pub const HIGHLIGHT: Style = Style::new().fg(theme::ACCENT).bold();

pub fn action_row(label: &str, is_selected: bool) -> Line<'static> {
    if is_selected {
        Line::from(format!("> {label}").set_style(HIGHLIGHT)).bg(theme::SELECTION)
    } else {
        format!("  {label}").into()
    }
}

/// Left and right change its value.
pub fn setting_row(label: &str, value: String, is_selected: bool) -> Line<'static> {
    action_row(&format!("{label:8}"), is_selected) + Span::raw(setting_value(&value, is_selected))
}

pub fn setting_value(value: &str, is_selected: bool) -> String {
    if is_selected {
        format!("< {value} >")
    } else {
        format!("  {value}")
    }
}
