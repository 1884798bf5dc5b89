//! A table in large letters, for a screen on a wall.

use ratatui::{
    layout::{Position, Rect},
    style::{Style, Stylize},
    text::Line,
};
use snake_protocol::limits::NAME_COLUMNS;

use super::{
    large_text::{LargeText, Pixel},
    table::{Row, Table},
};
use crate::view::{
    terminal::canvas::{Canvas, take_rows},
    theme::{self, shade},
};

pub const ROW_HEIGHT: u16 = Pixel::SMALL.rows();
/// A digit is this wide with the gap before it. Between two numbers there is another as wide.
const DIGIT_WIDTH: u16 = 4;
const SWATCH_WIDTH: u16 = 5;
const MIN_NAME_WIDTH: u16 = 28;
const COLUMN_GAP: u16 = 6;
const MAX_COLUMN_WIDTH: u16 = 100;

/// How many rows [`draw_in_columns`] can show.
pub fn capacity(table: &Table, area: Rect) -> usize {
    rows_that_fit(area) * most_columns(table, area)
}

/// Draws the rows down one column after another, in the fewest columns that hold them.
pub fn draw_in_columns(canvas: &mut Canvas, area: Rect, table: &Table) {
    let rows_that_fit = rows_that_fit(area);
    let count = table.rows.len();
    let columns = count
        .div_ceil(rows_that_fit)
        .clamp(1, most_columns(table, area));
    let per_column = count.div_ceil(columns).clamp(1, rows_that_fit);
    let width = (area.width / columns as u16).min(MAX_COLUMN_WIDTH);
    let left = area.x + (area.width - width * columns as u16 + COLUMN_GAP) / 2;

    for (index, rows) in (0..).zip(table.rows.chunks(per_column).take(columns)) {
        let x = left + index * width;
        let column = Rect::new(x, area.y, width.saturating_sub(COLUMN_GAP), area.height);
        draw_rows(canvas, column, table, rows);
    }
    if count > columns * per_column {
        let note = format!("the first {} of {count}", columns * per_column);
        canvas.draw_line(Rect { x: left, ..area }, &note.fg(theme::AMBER).into());
    }
}

/// Draws the headings and these of the rows. Returns what is left of the area below them.
pub fn draw_rows(canvas: &mut Canvas, mut area: Rect, table: &Table, rows: &[Row]) -> Rect {
    let widths = number_widths(table);
    let mut headings = String::new();
    for (heading, &width) in table.headings.iter().zip(&widths) {
        headings += &format!("{heading:>0$}", usize::from(width));
    }
    let line = format!("{headings:>0$}", usize::from(area.width));
    canvas.draw_line(take_rows(&mut area, 1), &line.fg(theme::MUTED).into());
    for row in rows {
        let space = take_rows(&mut area, ROW_HEIGHT);
        draw_swatch(canvas, space, row);
        let right = draw_numbers(canvas, space, row, &widths);
        let left = space.x + SWATCH_WIDTH + 2;
        let for_name = Rect::new(left, space.y, right.saturating_sub(left), ROW_HEIGHT);
        draw_name(canvas, for_name, table, row);
    }
    area
}

fn rows_that_fit(area: Rect) -> usize {
    usize::from(area.height.saturating_sub(1) / ROW_HEIGHT).max(1)
}

fn most_columns(table: &Table, area: Rect) -> usize {
    let numbers: u16 = number_widths(table).iter().sum();
    let min_width = SWATCH_WIDTH + MIN_NAME_WIDTH + numbers + COLUMN_GAP;
    usize::from(area.width / min_width).max(1)
}

fn number_widths(table: &Table) -> Vec<u16> {
    let width_of = |(column, heading): (usize, &&str)| {
        let digits = table.widest_cell(column).max(1) as u16;
        (DIGIT_WIDTH * (digits + 1)).max(heading.trim().len() as u16 + 1)
    };
    table.headings.iter().enumerate().map(width_of).collect()
}

/// Large letters take only the colour of a row's style.
fn ink(row: &Row) -> Style {
    row.style
        .fg
        .map_or(Style::new(), |colour| Style::new().fg(colour))
}

fn draw_swatch(canvas: &mut Canvas, area: Rect, row: &Row) {
    let swatch = Style::new().fg(row.colour.map_or(theme::MUTED, shade));
    for x in area.x..area.x + SWATCH_WIDTH {
        canvas.put(Position::new(x, area.y), ' ', swatch.reversed().into());
        canvas.put(Position::new(x, area.y + 1), ' ', swatch.reversed().into());
        canvas.put(Position::new(x, area.y + 2), '▀', swatch.into());
    }
    if let Some(colour) = row.colour.filter(|_| canvas.has_paper()) {
        let eye = Style::new().fg(theme::BLACK).bg(shade(colour));
        for y in [area.y, area.y + 1] {
            canvas.put(Position::new(area.x + SWATCH_WIDTH - 2, y), '•', eye.into());
        }
    }
}

/// Returns the column at which the numbers start.
fn draw_numbers(canvas: &mut Canvas, area: Rect, row: &Row, widths: &[u16]) -> u16 {
    let mut right = area.right();
    for (cell, &width) in row.cells.iter().zip(widths).rev() {
        if let Some(large) = LargeText::new(&cell.to_string(), Pixel::SMALL) {
            let x = right.saturating_sub(large.width());
            large.draw(canvas, Position::new(x, area.y), ink(row));
        }
        right = right.saturating_sub(width);
    }
    right
}

/// Where there is room, the note follows, under the same name as it is really spelled.
fn draw_name(canvas: &mut Canvas, space: Rect, table: &Table, row: &Row) {
    let cuts = (1..=NAME_COLUMNS)
        .rev()
        .map(|columns| table.cut_name(row, columns));
    let mut large_names = cuts.map_while(|name| LargeText::new(name.trim_end(), Pixel::SMALL));
    let large_name = large_names.find(|large| large.width() <= space.width);
    let mut caption = space;
    if let Some(large) = &large_name {
        large.draw(canvas, space.as_position(), ink(row));
        caption.x += large.width() + 2;
        caption = caption.intersection(space);
    }
    let small_name = Line::styled(&*row.name.content, ink(row)).bold();
    let has_room = usize::from(caption.width) >= small_name.width();
    if large_name.is_none() || (row.note.is_some() && has_room) {
        canvas.draw_lines(caption, &[small_name, row.note.clone().unwrap_or_default()]);
    }
}
