//! A link as a QR code, in half blocks.

use ratatui::{
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_cli::qr_rows;

use super::text::{shorten, width};
use crate::view::{terminal::canvas::Canvas, theme};

/// A code with its link under it.
pub struct QrPanel<'a> {
    link: &'a str,
    rows: Vec<String>,
}

impl<'a> QrPanel<'a> {
    /// None if it would not fit in so many columns and rows.
    pub fn fitting(link: &'a str, columns: u16, rows: u16) -> Option<Self> {
        let panel = Self {
            link,
            rows: qr_rows(link)?,
        };
        let fits = panel.width() <= columns && panel.height() <= rows;
        fits.then_some(panel)
    }

    pub fn width(&self) -> u16 {
        width(&self.rows[0]) as u16
    }

    pub fn height(&self) -> u16 {
        self.rows.len() as u16 + 1
    }

    /// In the middle of `area`.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let ink = Style::new().fg(theme::BLACK).bg(theme::WHITE);
        let mut lines: Vec<Line> = self
            .rows
            .iter()
            .map(|row| Span::styled(row.as_str(), ink).into())
            .collect();
        lines.push(shorten(self.link, area.width.into()).bold().into());
        let top = area.y + area.height.saturating_sub(self.height()) / 2;
        for (y, line) in (top..).zip(&lines) {
            let margin = area.width.saturating_sub(line.width() as u16) / 2;
            canvas.draw_line(Rect::new(area.x + margin, y, area.width - margin, 1), line);
        }
    }
}
