//! What a replay adds to its scene: a progress bar, and its own keys.

use std::time::Duration;

use ratatui::text::Line;

use super::{
    canvas::Canvas, champion, header::clock, layout::GameLayout, panel::Panel, scene::Scene,
    text::Footer,
};
use crate::{app::GameView, theme::Theme};

const BAR_WIDTH: usize = 12;

/// Where a replay has got to.
#[derive(Clone, Copy)]
pub struct Progress {
    pub elapsed: Duration,
    pub total: Duration,
    pub paused: bool,
}

pub fn draw_replay(canvas: &mut Canvas, game: &GameView, progress: Progress, theme: Theme) {
    let look = theme.look(canvas.has_colour);
    let footer = footer(progress, canvas.area.width);
    if game.shows_champion() {
        return champion::draw(canvas, game, None, &footer, look);
    }
    let scene = Scene {
        game,
        layout: GameLayout::new(canvas.area, &game.snapshot, look),
        prediction: None,
        footer,
        panel: Panel::for_game(game, &[("0", "from the start")]),
    };
    scene.draw(canvas, look);
}

fn footer(progress: Progress, width: u16) -> Line<'static> {
    let Progress {
        elapsed,
        total,
        paused,
    } = progress;
    let share = if elapsed == total {
        1.0
    } else {
        elapsed.div_duration_f64(total)
    };
    let filled = "=".repeat((BAR_WIDTH as f64 * share) as usize);
    let bar = format!(
        "[{filled:BAR_WIDTH$}] {}/{}",
        clock(elapsed.as_secs()),
        clock(total.as_secs())
    );

    let pause = if paused { "resume" } else { "pause" };
    let footer = Footer {
        status: Some(bar),
        hints: vec![("p", pause), (", .", "step"), ("arrows 0-9", "jump")],
        essential: vec![("q", "quit")],
    };
    footer.fitted_to(width)
}
