//! The whole board, small.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Margin, Rect},
    style::{Color, Style},
    widgets::{Block, Widget},
};
use snake_protocol::Cell;

use super::pixels::{GROUND, Pixels, Point, Region};
use crate::{
    link::snapshot::{Snake, Snapshot},
    view::{
        look::Look,
        terminal::{canvas::Canvas, paint::Paint},
        theme::{self, shade},
    },
};

const BORDERS: u16 = 2;

/// One character of the map, or in `smooth` one pixel.
#[derive(Clone, Copy)]
struct Mark {
    shape: char,
    colour: Color,
}

struct Minimap {
    /// How many columns of the board a mark stands for.
    scale: u16,
    /// And how many rows. A character is twice as tall as it is wide.
    row_scale: u16,
    width: u16,
    height: u16,
    /// Row by row.
    marks: Vec<Option<Mark>>,
}

pub fn draw(canvas: &mut Canvas, space: Rect, snapshot: &Snapshot) {
    let look = canvas.look;
    let map = Minimap::of(snapshot, space, look);
    let marks_to_a_row = if look.is_smooth { 2 } else { 1 };
    let area = space.centered(
        Constraint::Length(map.width + BORDERS),
        Constraint::Length(map.height.div_ceil(marks_to_a_row) + BORDERS),
    );
    let inside = area.inner(Margin::new(1, 1));
    let frame = Block::bordered()
        .border_set(look.panel)
        .border_style(theme::WALL);
    canvas.patch(area, |buffer| {
        frame.render(area, buffer);
        if !look.is_smooth {
            draw_symbols(buffer, inside, look, &map);
        }
    });
    if look.is_smooth {
        draw_pixels(canvas, inside, &map);
    }
}

fn draw_symbols(buffer: &mut Buffer, inside: Rect, look: &Look, map: &Minimap) {
    for position in inside.positions() {
        if let Some(Mark { shape, colour }) =
            map.marks[map.index(position.x - inside.x, position.y - inside.y)]
        {
            let style = if look.filled {
                Style::new().fg(theme::BLACK).bg(colour)
            } else {
                Style::new().fg(colour)
            };
            buffer[position].set_char(shape).set_style(style);
        }
    }
}

fn draw_pixels(canvas: &mut Canvas, inside: Rect, map: &Minimap) {
    let mut pixels = Pixels::new(inside, GROUND);
    let all = Region::new(Point::default(), map.width.into(), map.height.into());
    for (point, mark) in all.points().zip(&map.marks) {
        if let Some(mark) = mark {
            let colour = if mark.shape == '@' {
                theme::WHITE
            } else {
                mark.colour
            };
            pixels.fill_solid(Region::square(point, 1), Paint::of(colour));
        }
    }
    pixels.show(canvas);
}

impl Minimap {
    /// At the largest scale that fits in `space` with a border.
    fn of(snapshot: &Snapshot, space: Rect, look: &Look) -> Self {
        let (rows, cols): (u16, u16) = snapshot.board.size.into();
        let cols_that_fit = space.width.saturating_sub(BORDERS).max(1);
        let rows_that_fit = 2 * space.height.saturating_sub(BORDERS).max(1);
        let scale = cols
            .div_ceil(cols_that_fit)
            .max(rows.div_ceil(rows_that_fit));
        let width = cols.div_ceil(scale);
        let row_scale = if look.is_smooth { scale } else { 2 * scale };
        let height = rows.div_ceil(row_scale);
        let marks = vec![None; usize::from(width) * usize::from(height)];
        let mut map = Self {
            scale,
            row_scale,
            width,
            height,
            marks,
        };
        map.plot_all(snapshot);
        map
    }

    /// What is plotted later hides what was there.
    fn plot_all(&mut self, snapshot: &Snapshot) {
        if snapshot.inset() > 0 {
            for cell in snapshot
                .board
                .size
                .cells()
                .filter(|&cell| snapshot.is_wall(cell))
            {
                self.plot(cell, theme::WALL, '#');
            }
        }
        for &cell in &snapshot.hazards {
            self.plot(cell, theme::FAINT, '!');
        }
        for &cell in snapshot.walls() {
            self.plot(cell, theme::WALL, '#');
        }
        for &cell in snapshot.loose_stones() {
            self.plot(cell, theme::MUTED, '#');
        }
        for &cell in &snapshot.fruit {
            self.plot(cell, theme::RED, 'o');
        }
        for &cell in &snapshot.gold {
            self.plot(cell, theme::YELLOW, '$');
        }
        for snake in &snapshot.snakes {
            self.plot_snake(snake, '+');
        }
        for snake in snapshot.your_snakes() {
            self.plot_snake(snake, '@');
        }
    }

    fn plot_snake(&mut self, snake: &Snake, shape: char) {
        for &cell in &snake.body {
            self.plot(cell, shade(snake.colour), shape);
        }
    }

    fn plot(&mut self, cell: Cell, colour: Color, shape: char) {
        let column = cell.x as u16 / self.scale;
        let row = cell.y as u16 / self.row_scale;
        let index = self.index(column, row);
        self.marks[index] = Some(Mark { shape, colour });
    }

    fn index(&self, column: u16, row: u16) -> usize {
        usize::from(row) * usize::from(self.width) + usize::from(column)
    }
}
