//! A box that appears over a game, and keeps clear of your snake.

use ratatui::{
    layout::Rect,
    style::{Color, Style, Stylize},
    text::Line,
    widgets::{Block, Padding, Paragraph, Widget, Wrap},
};
use snake_protocol::Colour;

use super::marks::swatch;
use crate::view::{terminal::canvas::Canvas, theme};

/// A box of this many lines has no way to keep clear of a snake.
const TOO_TALL_TO_DODGE: usize = 8;
/// The rows left between a box and the row that it keeps clear of.
const CLEARANCE: u16 = 2;
const MIN_TEXT_WIDTH: usize = 26;
const MAX_TEXT_WIDTH: usize = 66;
/// A border and a space on each side.
const FRAME_COLUMNS: u16 = 4;
const FRAME_ROWS: u16 = 2;

pub struct Panel {
    colour: Color,
    lines: Vec<Line<'static>>,
    /// It has no box. Its lines lie along the board's top and bottom walls, where they hide nothing.
    is_banner: bool,
}

impl Panel {
    pub fn new(
        colour: Color,
        title: impl Into<String>,
        body: impl IntoIterator<Item = Line<'static>>,
    ) -> Self {
        let mut lines = vec![Line::from(title.into()).fg(colour).bold()];
        lines.extend(body);
        Self {
            colour,
            lines,
            is_banner: false,
        }
    }

    pub fn banner(text: &str, colour: Option<Colour>) -> Self {
        Self {
            colour: theme::AMBER,
            lines: vec![strip(text, colour)],
            is_banner: true,
        }
    }

    /// Good news takes the place of a banner, and heads a box.
    pub fn under_good_news(panel: Option<Self>, news: &str) -> Self {
        match panel.filter(|panel| !panel.is_banner) {
            Some(panel) => Self::new(
                theme::ACCENT,
                news,
                panel.lines.into_iter().map(|line| line.style(Style::new())),
            ),
            None => Self::banner(news, Some(Colour::Green)),
        }
    }

    /// Gives a banner its second line.
    pub fn and_below(mut self, text: &str, colour: Option<Colour>) -> Self {
        self.lines.push(strip(text, colour));
        self
    }

    /// Draws it over the middle of the board, unless that would hide `focus_row`.
    pub fn draw(self, canvas: &mut Canvas, board: Rect, footer_row: u16, focus_row: Option<u16>) {
        if self.is_banner {
            for (line, row) in self
                .lines
                .iter()
                .zip([board.rows().next(), board.rows().next_back()])
            {
                let row = row.unwrap_or_default();
                let x = row.x + row.width.saturating_sub(line.width() as u16) / 2;
                canvas.draw_line(Rect { x, ..row }, line);
            }
            return;
        }
        let window = canvas.area;
        let row_to_dodge = focus_row.filter(|_| self.lines.len() < TOO_TALL_TO_DODGE);
        let widest_line = self.lines.iter().map(Line::width).max().unwrap_or(0);
        let text_width = widest_line.clamp(MIN_TEXT_WIDTH, MAX_TEXT_WIDTH) as u16;
        let width = (text_width + FRAME_COLUMNS).min(window.width);
        let text = Paragraph::new(self.lines)
            .centered()
            .wrap(Wrap { trim: false });
        let height = text.line_count(width.saturating_sub(FRAME_COLUMNS)) as u16 + FRAME_ROWS;

        let centred = Rect {
            x: (board.x + board.width / 2).saturating_sub(width / 2),
            y: (board.y + board.height / 2).saturating_sub(height / 2),
            width,
            height,
        };
        let middle = Rect {
            y: board.y,
            height: footer_row.saturating_sub(board.y),
            ..window
        };
        let area = place(centred, row_to_dodge, middle, window);

        // A line that the box would cut into is not left sticking out on either side.
        let header_row = board.y.saturating_sub(1);
        for row in [header_row, footer_row] {
            if covers_row(area, row) {
                canvas.clear_row(row);
            }
        }
        let frame = Block::bordered()
            .border_set(canvas.look.panel)
            .border_style(self.colour)
            .bg(theme::PAPER)
            .padding(Padding::horizontal(1));
        canvas.patch(area, |buffer| text.block(frame).render(area, buffer));
    }
}

fn strip(text: &str, colour: Option<Colour>) -> Line<'static> {
    let text = format!("  {text}  ");
    match colour {
        Some(colour) => swatch(text, colour).bold().into(),
        None => text
            .fg(theme::AMBER)
            .bg(theme::PAPER)
            .bold()
            .reversed()
            .into(),
    }
}

/// Moves a box clear of a row, and then into `middle`, which is between the header and the footer.
/// If it will not go there whole without hiding that row, anywhere in the window will do.
fn place(mut area: Rect, row_to_dodge: Option<u16>, middle: Rect, window: Rect) -> Rect {
    if let Some(row) = row_to_dodge
        && row + CLEARANCE >= area.top()
        && row <= area.bottom() + CLEARANCE
    {
        area.y = if row > window.height / 2 {
            row.saturating_sub(area.height + CLEARANCE)
        } else {
            row + 1 + CLEARANCE
        };
    }
    let in_middle = area.clamp(middle);
    let is_whole = in_middle.height == area.height;
    let hides_row = row_to_dodge.is_some_and(|row| covers_row(in_middle, row));
    if is_whole && !hides_row {
        in_middle
    } else {
        area.clamp(window)
    }
}

fn covers_row(area: Rect, row: u16) -> bool {
    (area.top()..area.bottom()).contains(&row)
}
