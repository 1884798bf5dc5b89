//! Drawing. Each function here puts state onto a [`Canvas`] and changes nothing else. The
//! [`Renderer`] turns one canvas after another into bytes for a terminal.

mod board;
mod canvas;
mod champion;
mod colour_depth;
mod dialog;
mod footer;
mod header;
mod invitation;
mod labels;
mod large_text;
mod layout;
mod list;
mod lobby;
mod lobby_roster;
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
mod standings;
#[cfg(test)]
mod tests;
mod text;
mod viewport;
mod wall;

use snake_protocol::Cell;

use board::BoardPainter;
pub use canvas::{Canvas, WindowSize};
pub use colour_depth::ColourDepth;
use options::ViewOptions;
pub use renderer::Renderer;
pub use replay::{Progress, draw_replay};
pub use standings::standings_table;
pub use text::fit;
use viewport::Viewport;

use crate::{
    app::{App, GameView, pages::Page},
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
        return play::draw(canvas, play, options);
    }
    if let Some(prompt) = &app.code_prompt {
        return menu_pages::draw_code_prompt(canvas, prompt);
    }
    match &app.menu.page {
        Some(Page::NewRoom(form)) => menu_pages::draw_form(canvas, form, notice, options.look),
        Some(Page::Matches(page)) => menu_pages::draw_matches(canvas, page, notice),
        Some(Page::Standings(page)) => menu_pages::draw_standings(canvas, page, notice),
        None => menu::draw(canvas, &app.menu, options),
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
