//! What a replay adds to its scene: the tick, a progress bar, and its own keys.

use std::time::Duration;

use ratatui::text::Line;

use super::{
    champion,
    game::{announcement, scene::Scene},
    options::prepare,
    overlay,
};
use crate::{
    app::{GameView, appearance::Appearance},
    view::{
        look::Look,
        terminal::canvas::Canvas,
        theme,
        widgets::{
            marks,
            panel::Panel,
            text::{Footer, clock},
        },
    },
};

const BAR_WIDTH: usize = 12;

/// Where a replay has got to.
#[derive(Clone, Copy)]
pub struct Progress {
    pub elapsed: Duration,
    pub total: Duration,
    /// 1 is as it was played.
    pub speed: f64,
    pub paused: bool,
    pub shows_help: bool,
    /// Another file follows this one.
    pub has_next: bool,
}

pub fn draw_replay(
    canvas: &mut Canvas,
    game: &GameView,
    progress: Progress,
    appearance: Appearance,
    since_tick: Duration,
) {
    let timing = prepare(canvas, appearance, since_tick);
    let footer = footer(progress, canvas.area.width, canvas.look);
    if game.shows_champion() && !progress.shows_help {
        return champion::draw(canvas, game, &[], &footer, timing);
    }
    let panel = if progress.shows_help {
        Some(help())
    } else {
        announcement::for_game(game, &[("0", "from the start")], canvas.look)
    };
    let scene = Scene::unlinked(canvas, game, footer, panel);
    scene.draw(canvas, timing);
}

fn help() -> Panel {
    let keys = [
        ("p", "pause, as does Space"),
        ("+ -", "faster; slower"),
        (", .", "step back or forward a tick"),
        ("n b", "next death; the one before"),
        ("arrows", "jump 10 seconds, or a minute"),
        ("0-9", "jump to that tenth"),
        ("Tab", "follow the next snake"),
        ("z", "show the whole board small"),
        ("q", "quit"),
    ];
    Panel::new(theme::ACCENT, "Keys", keys.map(overlay::help_line))
}

fn footer(progress: Progress, width: u16, look: &Look) -> Line<'static> {
    let Progress {
        elapsed,
        total,
        speed,
        paused,
        ..
    } = progress;
    let share = if elapsed == total {
        1.0
    } else {
        elapsed.div_duration_f64(total)
    };
    let done = (BAR_WIDTH as f64 * share) as usize;
    let bar = marks::progress(done, BAR_WIDTH, look);
    let mut times = format!("{}/{}", clock(elapsed.as_secs()), clock(total.as_secs()));
    if speed != 1.0 {
        times += &format!(" at {speed}x");
    }

    let pause = if paused { "resume" } else { "pause" };
    let mut footer = Footer {
        status: Some(format!("{bar} {times}")),
        hints: vec![
            ("p", pause),
            ("+ -", "speed"),
            ("n", "next death"),
            (", .", "step"),
            ("arrows 0-9", "jump"),
        ],
        essential: vec![("q", "quit"), ("?", "help")],
    };
    if progress.has_next {
        footer.essential.insert(0, ("Enter", "next game"));
    }
    footer.fitted_to(width)
}
