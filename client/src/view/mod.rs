//! Drawing. Each function here puts state onto a [`Canvas`] and changes nothing else. The
//! [`Renderer`] turns one canvas after another into bytes for a terminal.

mod board;
pub mod colour_depth;
pub mod look;
mod screens;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

use std::time::Duration;

use snake_protocol::Cell;

use crate::app::{App, GameView, Screen, appearance::Theme};
use board::{
    text::BoardPainter,
    viewport::{self, CELL_COLUMNS, Viewport},
};
use colour_depth::ColourDepth;
use look::Look;
use screens::{
    forms, menu,
    options::{ViewOptions, prepare},
    playing,
};

pub use screens::{
    replay::{Progress, draw_replay},
    trial::{TrialStatus, draw_trial},
};
pub use terminal::{
    canvas::{Canvas, WindowSize},
    renderer::Renderer,
};
pub use widgets::{standings::standings_table, text::fit};

/// The times are those since the game's latest tick came, and since your own snake last moved on.
pub fn draw(canvas: &mut Canvas, app: &App, since_tick: Duration, since_your_step: Duration) {
    let options = ViewOptions {
        timing: prepare(canvas, app.menu.appearance, since_tick),
        your_timing: prepare(canvas, app.menu.appearance, since_your_step),
        keymap: app.keymap,
        has_menu: !app.once,
        shows_ping: app.is_across_a_network(),
    };
    match &app.screen {
        Screen::Menu => menu::draw(canvas, app, options),
        Screen::Form(form) => forms::draw(canvas, form, app.notice.as_deref()),
        Screen::Playing(screen) => playing::draw(canvas, screen, options),
    }
}

/// A whole board as lines of plain text, with a mark where a snake crashed.
pub fn board_as_text(game: &GameView, crash: Option<Cell>, theme: Theme) -> String {
    let board_size = game.snapshot.board.size;
    let size = viewport::full_size(board_size, CELL_COLUMNS);
    let mut canvas = Canvas::new(size, ColourDepth::None);
    let viewport = Viewport::new(canvas.area, board_size, CELL_COLUMNS, Cell::default());
    let mut painter = BoardPainter {
        canvas: &mut canvas,
        look: Look::of(theme, ColourDepth::None),
        viewport,
    };
    painter.draw(game, &[]);
    if let Some(cell) = crash {
        painter.draw_crash(cell);
    }
    let mut lines = canvas.plain_lines();
    lines.retain(|line| !line.trim().is_empty());
    lines.join("\n")
}
