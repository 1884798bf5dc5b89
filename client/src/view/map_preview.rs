//! A small picture of the map that is being chosen.

use ratatui::{
    layout::{Position, Rect},
    style::Style,
};
use snake_protocol::{Cell, Map, Settings};

use super::canvas::Canvas;
use crate::theme::{self, Look};

/// With its border: that of a default board, at one column and half a row to a cell.
pub const WIDTH: u16 = 32;
pub const HEIGHT: u16 = 12;

/// Over whatever is there. It draws nothing for an empty board, or a map known only by its name.
pub fn draw(canvas: &mut Canvas, top_left: Position, settings: &Settings, look: &Look) {
    let Some(layout) = settings.map.as_ref().and_then(Map::layout) else {
        return;
    };
    let (rows, cols): (u16, u16) = layout.size.into();
    let scale = cols
        .div_ceil(WIDTH - 2)
        .max(rows.div_ceil(2 * (HEIGHT - 2)));
    let inside = Rect::new(
        top_left.x + 1,
        top_left.y + 1,
        cols.div_ceil(scale),
        rows.div_ceil(2 * scale),
    );
    let whole = Rect::new(top_left.x, top_left.y, inside.width + 2, inside.height + 2);

    let mut wall = Style::new().fg(theme::WALL);
    if look.filled {
        wall = wall.bg(theme::WALL);
    }
    for position in whole.positions() {
        if inside.contains(position) {
            canvas.put(position, ' ', Style::new().into());
        } else {
            canvas.put(position, '#', wall.into());
        }
    }
    for &Cell { x, y } in &layout.walls {
        let position = Position::new(
            inside.x + x as u16 / scale,
            inside.y + y as u16 / (2 * scale),
        );
        canvas.put(position, '#', wall.into());
    }
}
