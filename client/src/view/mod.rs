//! Drawing. Each function here puts state onto a [`Canvas`] and changes nothing else. The
//! [`Renderer`] turns one canvas after another into bytes for a terminal.

mod board;
mod canvas;
mod champion;
mod dialog;
mod footer;
mod header;
mod invitation;
mod labels;
mod large_text;
mod layout;
mod list;
mod lobby;
mod map_preview;
mod menu;
mod menu_pages;
mod news;
mod options;
mod overview;
mod panel;
mod play;
mod qr_code;
mod renderer;
mod replay;
mod results;
mod scene;
mod sidebar;
#[cfg(test)]
mod tests;
mod text;
mod viewport;
mod wall;

use snake_protocol::Cell;

use board::BoardPainter;
pub use canvas::{Canvas, WindowSize};
use options::ViewOptions;
pub use renderer::Renderer;
pub use replay::{Progress, draw_replay};
pub use text::fit;
use viewport::Viewport;

use crate::{
    app::{App, GameView},
    theme::Theme,
};

pub fn draw(canvas: &mut Canvas, app: &App) {
    let options = ViewOptions {
        look: app.menu.theme.look(canvas.has_colour),
        keymap: app.keymap,
        has_menu: !app.once,
        is_encrypted: app.is_encrypted,
    };
    let notice = app.menu.notice.as_deref();
    if let Some(play) = &app.play {
        play::draw(canvas, play, options);
    } else if let Some(form) = &app.menu.form {
        menu_pages::draw_form(canvas, form, notice, options.look);
    } else if let Some(history) = &app.menu.history {
        menu_pages::draw_history(canvas, history, notice);
    } else {
        menu::draw(canvas, &app.menu, options);
    }
}

/// A whole board as lines of plain text, with a mark where a snake crashed.
pub fn board_as_text(game: &GameView, crash: Option<Cell>, theme: Theme) -> String {
    let board_size = game.snapshot.board.size;
    let mut canvas = Canvas::new(viewport::full_size(board_size, 1), false);
    let viewport = Viewport::new(canvas.area, board_size, 1, Cell::default());
    let mut painter = BoardPainter {
        canvas: &mut canvas,
        look: theme.look(false),
        viewport,
    };
    painter.draw(game, None);
    if let Some(cell) = crash {
        painter.draw_crash(cell);
    }
    let mut lines = canvas.plain_lines();
    lines.retain(|line| !line.trim().is_empty());
    lines.join("\n")
}
