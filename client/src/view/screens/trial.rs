//! The screen of `snake-arena try`: a person against bots, in games that follow one another.

use std::time::Duration;

use super::{
    game::{announcement, scene::Scene},
    options::prepare,
};
use crate::{
    app::{GameView, appearance::Appearance},
    view::{
        terminal::canvas::Canvas,
        widgets::{panel::Panel, text::Footer},
    },
};

#[derive(Clone, Copy, Default)]
pub struct TrialStatus {
    /// The counts are of games that have ended.
    pub played: u32,
    pub won: u32,
    /// Nothing moves until the person steers.
    pub is_waiting: bool,
}

pub fn draw_trial(
    canvas: &mut Canvas,
    game: &GameView,
    status: TrialStatus,
    appearance: Appearance,
    since_tick: Duration,
) {
    let timing = prepare(canvas, appearance, since_tick);
    let TrialStatus { played, won, .. } = status;
    let snapshot = &game.snapshot;
    let hints = if snapshot.you_are_out() {
        vec![("Enter", "next game")]
    } else {
        vec![("arrows", "steer"), ("p", "pause")]
    };
    let panel = if status.is_waiting {
        let has_started = snapshot.your_snake().is_none_or(|snake| snake.wait == 0);
        Some(Panel::banner(
            if has_started {
                "Paused: steer to go on"
            } else {
                "Steer to start"
            },
            None,
        ))
    } else {
        announcement::for_game(game, &hints, canvas.look)
    };
    let footer = Footer {
        status: (played > 0).then(|| format!("You have won {won} of {played}")),
        hints,
        essential: vec![("q", "quit")],
    };
    let footer = footer.fitted_to(canvas.area.width);
    let scene = Scene::unlinked(canvas, game, footer, panel);
    scene.draw(canvas, timing);
}
