//! The screen of a game, whether it is live or a replay.

use ratatui::text::Line;

use super::{
    board::BoardPainter,
    canvas::Canvas,
    labels,
    layout::GameLayout,
    news, overview,
    panel::Panel,
    sidebar,
    smooth::{SmoothBoard, Timing},
    viewport::Viewport,
    wall,
};
use crate::{
    app::{GameView, Prediction},
    theme::Look,
};

pub struct Scene<'a> {
    pub game: &'a GameView,
    pub layout: GameLayout,
    pub prediction: Option<Prediction>,
    pub header: Line<'static>,
    pub footer: Line<'static>,
    pub panel: Option<Panel>,
    /// For a wall screen to show.
    pub web_link: Option<String>,
}

impl Scene<'_> {
    pub fn draw(self, canvas: &mut Canvas, look: &'static Look, timing: Timing) {
        let Self {
            game,
            layout,
            prediction,
            header,
            footer,
            panel,
            web_link,
        } = self;

        let mut focus_row = None;
        if game.shows_overview {
            overview::draw(canvas, layout.board, look, &game.snapshot);
        } else {
            let focus = prediction
                .as_ref()
                .map_or(game.camera.focus, Prediction::head);
            let size = game.snapshot.board.size;
            let viewport = Viewport::new(layout.board, size, layout.cell_columns, focus);
            if look.is_smooth {
                let board = SmoothBoard {
                    game,
                    prediction: prediction.as_ref(),
                    viewport,
                    timing,
                    colours: canvas.colours,
                };
                board.draw(canvas);
            } else {
                let mut painter = BoardPainter {
                    canvas,
                    look,
                    viewport,
                };
                painter.draw(game, prediction.as_ref());
            }
            if !look.is_minimal {
                labels::draw(canvas, viewport, &game.snapshot, prediction.as_ref());
            }
            focus_row = Some(viewport.locate(focus).y);
        }
        match layout.sidebar {
            Some(area) if layout.is_wall => {
                wall::draw_sidebar(canvas, area, game, web_link.as_deref());
            }
            Some(area) => sidebar::draw(canvas, area, game),
            None => news::draw(canvas, layout.news_below.unwrap_or_default(), game),
        }
        canvas.draw_centered(layout.header_row, &header);
        if layout.footer_row != layout.header_row {
            canvas.draw_centered(layout.footer_row, &footer);
        }
        if let Some(panel) = panel {
            panel.draw(canvas, look, layout.board, layout.footer_row, focus_row);
        }
    }
}
