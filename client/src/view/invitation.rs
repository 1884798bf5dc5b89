//! How to join, as the screens between matches say it.

use ratatui::{
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::{
    canvas::Canvas,
    text::{width, wrap},
};
use crate::theme;

const LEAD_IN: &str = "Join: ";

/// Returns how many rows it took.
pub fn draw_at_bottom(canvas: &mut Canvas, area: Rect, command: &str) -> u16 {
    let columns = usize::from(area.width);
    let lines: Vec<Line> = if LEAD_IN.len() + width(command) <= columns {
        vec![LEAD_IN.fg(theme::MUTED) + command.bold()]
    } else {
        let rows = wrap(command, columns).into_iter();
        rows.map(|row| Span::raw(row).bold().into()).collect()
    };
    let height = area.height.min(lines.len() as u16);
    for (y, line) in (area.bottom() - height..area.bottom()).zip(&lines) {
        canvas.draw_centered(y, line);
    }
    height
}
