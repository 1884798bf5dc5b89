//! A small picture of the map that is being chosen.

use std::collections::HashSet;

use ratatui::{
    layout::{Margin, Position, Rect},
    style::Style,
};
use snake_protocol::{Map, Settings};

use crate::view::{terminal::canvas::Canvas, theme};

/// The size is that of a default board with its border, at one column and half a row to a cell.
pub const WIDTH: u16 = 32;
pub const HEIGHT: u16 = 11;

/// Draws over whatever is there. It draws nothing for an empty board, or a map known only by its name.
pub fn draw(canvas: &mut Canvas, top_left: Position, settings: &Settings) {
    let Some(layout) = settings.map.as_ref().and_then(Map::layout) else {
        return;
    };
    let (rows, cols): (u16, u16) = layout.size.into();
    let scale = cols.div_ceil(WIDTH - 2).max(rows.div_ceil(2 * HEIGHT - 2));
    let pixels = Rect::new(0, 0, cols.div_ceil(scale) + 2, rows.div_ceil(scale) + 2);
    let inside = pixels.inner(Margin::new(1, 1));
    let border = pixels.positions().filter(|&pixel| !inside.contains(pixel));
    let mut walls: HashSet<Position> = border.collect();
    for cell in &layout.walls {
        let x = 1 + cell.x as u16 / scale;
        let y = 1 + cell.y as u16 / scale;
        walls.insert(Position::new(x, y));
    }

    let [both, upper, lower] = if canvas.look.has_half_blocks {
        ['█', '▀', '▄']
    } else {
        ['#', '"', '_']
    };
    for row in 0..pixels.height.div_ceil(2) {
        for x in 0..pixels.width {
            let is_wall = |y| walls.contains(&Position::new(x, y));
            let character = match [is_wall(2 * row), is_wall(2 * row + 1)] {
                [true, true] => both,
                [true, false] => upper,
                [false, true] => lower,
                [false, false] => ' ',
            };
            let position = Position::new(top_left.x + x, top_left.y + row);
            canvas.put(position, character, Style::new().fg(theme::WALL).into());
        }
    }
}
