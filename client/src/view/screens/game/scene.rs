//! The screen of a game, whether it is live or a replay.

use ratatui::{layout::Rect, text::Line};

use super::{header::replay_header, layout::GameLayout, sidebar, wall};
use crate::{
    app::{Camera, GameView, Prediction},
    view::{
        board::{
            labels, overview,
            pixels::{SmoothBoard, Timing},
            text::BoardPainter,
            viewport::Viewport,
        },
        terminal::canvas::Canvas,
        widgets::{invitation, news, panel::Panel},
    },
};

pub struct Scene<'a> {
    pub game: &'a GameView,
    /// The board is drawn from this, which differs from the game during an action replay.
    pub action: &'a GameView,
    pub layout: GameLayout,
    /// The snakes of those at this keyboard, as they are drawn.
    pub yours: Vec<Prediction>,
    /// This is the time that they show, if it is not that of the rest.
    pub your_timing: Option<Timing>,
    pub header: Line<'static>,
    pub footer: Line<'static>,
    pub panel: Option<Panel>,
    /// A wall screen shows this link.
    pub web_link: Option<String>,
    /// Someone who is alone is shown this command, to pass on.
    pub join_command: Option<String>,
}

impl<'a> Scene<'a> {
    /// The scene of a game that no link steers: a replay, or a trial in the arena.
    pub fn unlinked(
        canvas: &Canvas,
        game: &'a GameView,
        footer: Line<'static>,
        panel: Option<Panel>,
    ) -> Self {
        let layout = GameLayout::new(canvas.area, &game.snapshot, canvas.look);
        Self {
            game,
            action: game,
            header: replay_header(game, &layout, canvas),
            layout,
            yours: Vec::new(),
            your_timing: None,
            footer,
            panel,
            web_link: None,
            join_command: None,
        }
    }

    pub fn draw(self, canvas: &mut Canvas, timing: Timing) {
        let game = self.game;
        let layout = &self.layout;
        let mut focus_row = None;
        if game.shows_overview {
            overview::draw(canvas, layout.board, &game.snapshot);
        } else {
            for (area, camera) in self.views() {
                focus_row = Some(self.draw_board(canvas, area, camera, timing));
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
            panel.draw(canvas, layout.board, layout.footer_row, focus_row);
        }
    }

    /// If two at one keyboard cannot see the whole board, each has a half of the screen, on the side
    /// of their keys.
    fn views(&self) -> Vec<(Rect, &Camera)> {
        let whole = self.layout.board;
        let cameras = &self.action.cameras;
        if cameras.len() < 2 || !self.layout.is_cropped {
            return vec![(whole, &cameras[0])];
        }
        let width = whole.width / 2;
        let width = width - width % self.layout.cell_columns;
        let left = Rect { width, ..whole };
        let right = Rect {
            x: whole.right() - width,
            ..left
        };
        vec![(left, &cameras[1]), (right, &cameras[0])]
    }

    /// Returns the row that the camera is on.
    fn draw_board(&self, canvas: &mut Canvas, area: Rect, camera: &Camera, timing: Timing) -> u16 {
        let Self {
            action: game,
            yours,
            ..
        } = self;
        let look = canvas.look;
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
                your_timing: self.your_timing.unwrap_or(timing),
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
            labels::draw(canvas, viewport, game, yours);
        }
        viewport.locate(focus).y
    }
}
