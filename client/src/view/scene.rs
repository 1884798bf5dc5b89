//! The screen of a game, whether it is live or a replay.

use ratatui::{layout::Rect, text::Line};

use super::{
    board::BoardPainter,
    canvas::Canvas,
    invitation, labels,
    layout::GameLayout,
    news, overview,
    panel::Panel,
    sidebar,
    smooth::{SmoothBoard, Timing},
    viewport::Viewport,
    wall,
};
use crate::{
    app::{Camera, GameView, Prediction},
    theme::Look,
};

pub struct Scene<'a> {
    pub game: &'a GameView,
    pub layout: GameLayout,
    /// The snakes of those at this keyboard, as they are drawn.
    pub yours: Vec<Prediction>,
    pub header: Line<'static>,
    pub footer: Line<'static>,
    pub panel: Option<Panel>,
    /// For a wall screen to show.
    pub web_link: Option<String>,
    /// For someone who is alone to pass on.
    pub join_command: Option<String>,
}

impl Scene<'_> {
    pub fn draw(self, canvas: &mut Canvas, look: &'static Look, timing: Timing) {
        let game = self.game;
        let layout = &self.layout;
        let mut focus_row = None;
        if game.shows_overview {
            overview::draw(canvas, layout.board, look, &game.snapshot);
        } else {
            for (area, camera) in self.views() {
                focus_row = Some(self.draw_board(canvas, area, camera, look, timing));
            }
        }
        match layout.sidebar {
            Some(area) if layout.is_wall => {
                wall::draw_sidebar(canvas, area, game, self.web_link.as_deref());
            }
            Some(mut area) => {
                if let Some(command) = &self.join_command {
                    area.height -= invitation::draw_in_sidebar(canvas, area, command);
                }
                sidebar::draw(canvas, area, game);
            }
            None => news::draw(canvas, layout.news_below.unwrap_or_default(), game),
        }
        canvas.draw_centered(layout.header_row, &self.header);
        if layout.footer_row != layout.header_row {
            canvas.draw_centered(layout.footer_row, &self.footer);
        }
        if let Some(panel) = self.panel {
            panel.draw(canvas, look, layout.board, layout.footer_row, focus_row);
        }
    }

    /// If two at one keyboard cannot see the whole board, each has a half of the screen, on the side
    /// of their keys.
    fn views(&self) -> Vec<(Rect, &Camera)> {
        let whole = self.layout.board;
        if self.game.snapshot.second.is_none() || !self.layout.is_cropped {
            return vec![(whole, &self.game.camera)];
        }
        let width = whole.width / 2;
        let width = width - width % self.layout.cell_columns;
        let left = Rect { width, ..whole };
        let right = Rect {
            x: whole.right() - width,
            ..left
        };
        vec![(left, &self.game.second_camera), (right, &self.game.camera)]
    }

    /// Returns the row that the camera is on.
    fn draw_board(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        camera: &Camera,
        look: &'static Look,
        timing: Timing,
    ) -> u16 {
        let Self { game, yours, .. } = self;
        let followed = camera.following.and_then(|id| Prediction::find(yours, id));
        let focus = followed.map_or(camera.focus, Prediction::head);
        let size = game.snapshot.board.size;
        let viewport = Viewport::new(area, size, self.layout.cell_columns, focus);
        if look.is_smooth {
            let board = SmoothBoard {
                game,
                yours,
                following: camera.following,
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
            painter.draw(game, yours);
        }
        if !look.is_minimal {
            labels::draw(canvas, viewport, &game.snapshot, yours);
        }
        viewport.locate(focus).y
    }
}
