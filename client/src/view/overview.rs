//! The whole board, small: each character is two dots, one above the other.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Rect},
    style::{Color, Style},
    widgets::{Block, Widget},
};
use snake_protocol::Cell;

use super::theme::{self, Look, snake_colour};
use crate::app::Stage;

pub fn draw(screen: &mut Buffer, area: Rect, look: &Look, stage: &Stage) {
    let (now, size) = (&stage.now, stage.now.size.0);
    let (cols, rows) = (size.cols() as u16, size.rows() as u16);
    let room = |length: u16| length.saturating_sub(2).max(1);
    let scale = cols
        .div_ceil(room(area.width))
        .max(rows.div_ceil(2 * room(area.height)));
    let (width, height) = (cols.div_ceil(scale), rows.div_ceil(2 * scale));
    let area = area.centered(
        Constraint::Length(width + 2),
        Constraint::Length(height + 2),
    );
    let frame = Block::bordered()
        .border_set(look.panel)
        .border_style(theme::WALL);
    let inside = frame.inner(area);
    frame.render(area, screen);

    // For each character, its two dots and what to show where there is no colour. Later wins.
    let mut dots = vec![([None::<Color>; 2], ' '); usize::from(width) * usize::from(height)];
    let mut plot = |cell: Cell, colour: Color, shape: char| {
        let (x, y) = (cell.x as u16 / scale, cell.y as u16 / scale);
        let dot = &mut dots[usize::from(y / 2) * usize::from(width) + usize::from(x)];
        (dot.0[usize::from(y % 2)], dot.1) = (Some(colour), shape);
    };
    if now.inset() > 0 {
        size.cells()
            .filter(|&cell| size.depth(cell) < now.inset())
            .for_each(|cell| plot(cell, theme::WALL, '#'));
    }
    now.stones
        .iter()
        .for_each(|&cell| plot(cell, theme::MUTED, '#'));
    now.fruit
        .iter()
        .for_each(|&cell| plot(cell, theme::RED, 'o'));
    for snake in now.snakes.iter().chain(now.your_snake()) {
        let yours = Some(snake.id) == now.you;
        snake.body.iter().for_each(|&cell| {
            plot(
                cell,
                snake_colour(snake.seat, yours),
                if yours { '@' } else { '+' },
            )
        });
    }

    for at in inside.positions() {
        let (halves, shape) =
            dots[usize::from(at.y - inside.y) * usize::from(width) + usize::from(at.x - inside.x)];
        let (symbol, style) = match halves {
            [None, None] => continue,
            [Some(colour), _] | [_, Some(colour)] if !look.filled => {
                (shape, Style::new().fg(colour))
            }
            [Some(top), Some(bottom)] => ('▀', Style::new().fg(top).bg(bottom)),
            [Some(top), None] => ('▀', Style::new().fg(top)),
            [None, Some(bottom)] => ('▄', Style::new().fg(bottom)),
        };
        screen[at].set_char(symbol).set_style(style);
    }
}
