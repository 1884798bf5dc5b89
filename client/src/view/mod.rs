//! Drawing. Each function here puts state onto a [`Canvas`] and changes nothing else. The
//! [`Renderer`] turns one canvas after another into bytes for a terminal.

mod board;
mod canvas;
mod champion;
mod cues;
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
mod menu_details;
mod menu_pages;
mod menu_rows;
mod news;
mod options;
mod overview;
mod paint;
mod panel;
mod play;
mod qr_code;
mod renderer;
mod replay;
mod results;
mod scene;
mod sidebar;
mod smooth;
mod standings;
#[cfg(test)]
mod tests;
mod text;
mod trial;
mod viewport;
mod wall;

use std::time::Duration;

use snake_protocol::Cell;

use board::BoardPainter;
pub use canvas::{Canvas, WindowSize};
use options::{ViewOptions, prepare};
pub use renderer::Renderer;
pub use replay::{Progress, draw_replay};
pub use standings::standings_table;
pub use text::fit;
pub use trial::{TrialStatus, draw_trial};
use viewport::{CELL_COLUMNS, Viewport};

use crate::{
    app::{App, GameView, pages::Page},
    colour_depth::ColourDepth,
    theme::Theme,
};

/// `since_tick` is how long ago the game's latest tick came.
pub fn draw(canvas: &mut Canvas, app: &App, since_tick: Duration) {
    let (look, timing) = prepare(canvas, app.menu.appearance, since_tick);
    let options = ViewOptions {
        look,
        timing,
        keymap: app.keymap,
        has_menu: !app.once,
        shows_ping: app.is_across_a_network(),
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
        Some(Page::Join(form)) => menu_pages::draw_join(canvas, form, notice),
        Some(Page::Name(form)) => menu_pages::draw_name(canvas, form, notice),
        None if app.came_by_menu => menu::draw(canvas, &app.menu, "leave this server", options),
        None => menu::draw(canvas, &app.menu, "quit", options),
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
        look: theme.look(ColourDepth::None),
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
