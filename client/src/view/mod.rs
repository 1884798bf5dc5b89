//! Drawing. Each function here puts state onto a canvas and changes nothing else.

mod board;
mod canvas;
mod game;
mod menu;
mod overview;
mod painter;
mod panel;
mod sidebar;
#[cfg(test)]
mod tests;
mod theme;

use std::time::Duration;

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::Cell;

pub use canvas::Canvas;
pub use painter::Painter;
pub use theme::Theme;

use crate::app::{App, Keymap, Stage};

/// One viewer's tastes.
#[derive(Clone, Copy)]
pub struct Style {
    pub theme: Theme,
    pub colour: bool,
    pub keymap: Keymap,
    /// There is no menu to go back to.
    pub once: bool,
}

impl Style {
    /// The hint for the key that leaves a game.
    fn leave(self) -> (&'static str, &'static str) {
        (
            self.keymap.hint("q", "Esc"),
            if self.once { "quit" } else { "menu" },
        )
    }

    fn look(self) -> &'static theme::Look {
        self.theme.look(self.colour)
    }
}

pub fn draw(app: &App, screen: &mut Canvas) {
    match &app.play {
        Some(play) => game::draw_play(screen, play, app.style()),
        None => screen.patch(screen.area, |all| menu::draw(all, &app.menu, app.style())),
    }
}

/// Where a replay has got to.
pub struct Progress {
    pub time: Duration,
    pub length: Duration,
    pub paused: bool,
}

pub fn draw_replay(screen: &mut Canvas, stage: &Stage, progress: &Progress, style: Style) {
    const BAR: usize = 12;
    let Progress {
        time,
        length,
        paused,
    } = *progress;
    let panel = panel::Panel::for_stage(stage, hints(&[("0", "from the start")]));
    game::draw(
        screen,
        game::Scene {
            stage,
            yours: None,
            tick_ms: None,
            panel,
        },
        style,
        |_| {
            let done = if time == length {
                BAR
            } else {
                (BAR as f64 * time.div_duration_f64(length)) as usize
            };
            let clock =
                |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
            let bar = format!(
                "[{:BAR$}] {}/{}   ",
                "=".repeat(done),
                clock(time),
                clock(length)
            );
            let pause = if paused { "resume" } else { "pause" };
            let mut line = hints(&[
                ("p", pause),
                (", .", "step"),
                ("arrows 0-9", "jump"),
                ("q", "quit"),
            ]);
            line.spans.insert(0, bar.fg(theme::AMBER));
            line
        },
    );
}

/// A whole board as lines of plain text, with a mark where a snake crashed.
pub fn board_as_text(stage: &Stage, crash: Option<Cell>, theme: Theme) -> String {
    let size = stage.now.size.0;
    let (width, height) = board::extent(size);
    let mut screen = Canvas::new(width, height);
    let area = screen.area;
    let mut camera =
        board::Camera::new(&mut screen, area, theme.look(false), size, Cell::default());
    camera.draw(stage, None);
    crash.into_iter().for_each(|cell| camera.draw_crash(cell));
    let rows = screen.marks.chunks(width.into()).map(|row| {
        row.iter()
            .filter_map(|mark| mark.character())
            .collect::<String>()
    });
    rows.filter(|row| !row.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Drops whole hints from the end of a line until the rest fit.
fn shorten(mut line: Line<'static>, width: u16) -> Line<'static> {
    const GAP_KEY_AND_MEANING: usize = 3;
    while line.width() > width.into() && line.spans.len() > GAP_KEY_AND_MEANING {
        line.spans.truncate(line.spans.len() - GAP_KEY_AND_MEANING);
    }
    line
}

/// Keys, each with what it does.
fn hints(keys: &[(&str, &str)]) -> Line<'static> {
    let hint = |(key, what): &(&str, &str)| {
        [
            "   ".into(),
            key.to_string().bold(),
            format!(" {what}").fg(theme::MUTED),
        ]
    };
    keys.iter().flat_map(hint).skip(1).collect()
}

/// Cut or padded to exactly this many columns, whatever the script.
pub fn fit(text: &str, columns: usize) -> String {
    if text.is_ascii() {
        return format!("{text:columns$.columns$}");
    }
    let (mut fitted, mut left) = (String::new(), columns);
    for grapheme in Span::raw(text).styled_graphemes(ratatui::style::Style::new()) {
        let Some(rest) = left.checked_sub(Span::raw(grapheme.symbol).width()) else {
            break;
        };
        fitted.push_str(grapheme.symbol);
        left = rest;
    }
    fitted + &" ".repeat(left)
}
