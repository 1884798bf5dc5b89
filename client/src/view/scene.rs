//! The screen of a game, whether it is live or a replay.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use snake_protocol::Phase;

use super::{
    board::BoardPainter, canvas::Canvas, layout::GameLayout, overview, panel::Panel, sidebar,
    text::GAP, viewport::Viewport,
};
use crate::{
    app::{GameView, Prediction},
    theme::{self, Look},
};

pub struct Scene<'a> {
    pub game: &'a GameView,
    pub layout: GameLayout,
    pub prediction: Option<Prediction>,
    pub footer: Line<'static>,
    pub panel: Option<Panel>,
}

impl Scene<'_> {
    pub fn draw(self, canvas: &mut Canvas, look: &'static Look) {
        let Self {
            game,
            layout,
            prediction,
            footer,
            panel,
        } = self;
        let width = canvas.area.width;

        let mut focus_row = None;
        if game.shows_overview {
            canvas.patch(layout.board, |buffer| {
                overview::draw(buffer, layout.board, look, &game.snapshot);
            });
        } else {
            let focus = prediction
                .as_ref()
                .map_or(game.camera.focus, Prediction::head);
            let viewport = Viewport::new(layout.board, game.snapshot.board.size, focus);
            BoardPainter {
                canvas,
                look,
                viewport,
            }
            .draw(game, prediction.as_ref());
            focus_row = Some(viewport.locate(focus).y);
        }
        if let Some(area) = layout.sidebar {
            sidebar::draw(canvas, area, game);
        }
        canvas.draw_centered(layout.header_row, &header(game, &layout, width.into()));
        if layout.footer_row != layout.header_row {
            canvas.draw_centered(layout.footer_row, &footer);
        }
        if let Some(panel) = panel {
            panel.draw(canvas, look, layout.board, layout.footer_row, focus_row);
        }
    }
}

/// As many of the facts as fit. Those at the start are the first to go.
fn header(game: &GameView, layout: &GameLayout, width: usize) -> Line<'static> {
    let mut line = Line::default();
    for fact in facts(game, layout) {
        if !line.spans.is_empty() {
            line.push_span(GAP);
        }
        line.push_span(fact);
    }
    while line.width() > width && line.spans.len() > 1 {
        // A fact, and the gap after it.
        line.spans.drain(..2);
    }
    line
}

fn facts(game: &GameView, layout: &GameLayout) -> Vec<Span<'static>> {
    let snapshot = &game.snapshot;
    let mut facts = vec![snapshot.mode.to_string().fg(theme::ACCENT).bold()];
    if !snapshot.solo {
        facts.push(format!("room {}", snapshot.room).into());
    }
    if layout.sidebar.is_none() {
        facts.extend(sidebar::summary(snapshot));
    }
    if let Some(score) = your_score(game) {
        facts.push(format!("score {score}").bold());
    }
    if snapshot.period_varies {
        let cells_per_second = 1.0 / snapshot.period.as_secs_f64();
        facts.push(format!("pace {cells_per_second:.1} cells/s").fg(theme::AMBER));
    }
    if snapshot.phase() == Some(Phase::Playing) {
        facts.push(format!("{} alive", snapshot.snakes.len()).into());
        if let Some(seconds) = snapshot.seconds_left() {
            facts.push(format!("walls close in {seconds}").fg(theme::AMBER));
        }
    }
    facts
}

/// Of this run, or else of the last.
fn your_score(game: &GameView) -> Option<u32> {
    if let Some(snake) = game.snapshot.your_snake() {
        return Some(snake.score);
    }
    let ending_score = game.ending.as_ref().map(|ending| ending.score);
    game.snapshot.personal.last_score.or(ending_score)
}
