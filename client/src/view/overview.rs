//! The whole board, small: each character is two pixels, one above the other.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::{Color, Style},
    widgets::{Block, Widget},
};
use snake_protocol::Cell;

use crate::{
    snapshot::{Snake, Snapshot},
    theme::{self, Look, snake_colour},
};

const BORDERS: u16 = 2;

/// One character of the map.
#[derive(Clone, Copy, Default)]
struct PixelPair {
    top: Option<Color>,
    bottom: Option<Color>,
    /// What to show instead in a theme that is not filled with colour.
    shape: char,
}

struct Minimap {
    /// How many cells a pixel stands for, along each side.
    scale: u16,
    width: u16,
    height: u16,
    /// Row by row.
    characters: Vec<PixelPair>,
}

pub fn draw(buffer: &mut Buffer, space: Rect, look: &Look, snapshot: &Snapshot) {
    let map = Minimap::of(snapshot, space);
    let area = space.centered(
        Constraint::Length(map.width + BORDERS),
        Constraint::Length(map.height + BORDERS),
    );
    let frame = Block::bordered()
        .border_set(look.panel)
        .border_style(theme::WALL);
    let inside = frame.inner(area);
    frame.render(area, buffer);

    for position in inside.positions() {
        let pair = map.characters[map.index(position.x - inside.x, position.y - inside.y)];
        if let Some((symbol, style)) = pair.appearance(look) {
            buffer[position].set_char(symbol).set_style(style);
        }
    }
}

impl Minimap {
    /// At the largest scale that fits in `space` with a border.
    fn of(snapshot: &Snapshot, space: Rect) -> Self {
        let (rows, cols): (u16, u16) = snapshot.board.size.into();
        let pixels_across = space.width.saturating_sub(BORDERS).max(1);
        let pixels_down = 2 * space.height.saturating_sub(BORDERS).max(1);
        let scale = cols.div_ceil(pixels_across).max(rows.div_ceil(pixels_down));
        let width = cols.div_ceil(scale);
        let height = rows.div_ceil(2 * scale);
        let characters = vec![PixelPair::default(); usize::from(width) * usize::from(height)];
        let mut map = Self {
            scale,
            width,
            height,
            characters,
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
        for &cell in snapshot.stones.iter() {
            self.plot(cell, theme::MUTED, '#');
        }
        for &cell in &snapshot.fruit {
            self.plot(cell, theme::RED, 'o');
        }
        for snake in &snapshot.snakes {
            self.plot_snake(snake, snake_colour(snake.seat, false), '+');
        }
        if let Some(snake) = snapshot.your_snake() {
            self.plot_snake(snake, snake_colour(snake.seat, true), '@');
        }
    }

    fn plot_snake(&mut self, snake: &Snake, colour: Color, shape: char) {
        for &cell in &snake.body {
            self.plot(cell, colour, shape);
        }
    }

    fn plot(&mut self, cell: Cell, colour: Color, shape: char) {
        let x = cell.x as u16 / self.scale;
        let y = cell.y as u16 / self.scale;
        let index = self.index(x, y / 2);
        let pair = &mut self.characters[index];
        pair.shape = shape;
        if y.is_multiple_of(2) {
            pair.top = Some(colour);
        } else {
            pair.bottom = Some(colour);
        }
    }

    fn index(&self, column: u16, row: u16) -> usize {
        usize::from(row) * usize::from(self.width) + usize::from(column)
    }
}

impl PixelPair {
    /// None if it is empty.
    fn appearance(self, look: &Look) -> Option<(char, Style)> {
        let style = Style::new().fg(self.top.or(self.bottom)?);
        if !look.filled {
            return Some((self.shape, style));
        }
        Some(match (self.top, self.bottom) {
            (Some(_), Some(bottom)) => ('▀', style.bg(bottom)),
            (Some(_), None) => ('▀', style),
            (None, _) => ('▄', style),
        })
    }
}
