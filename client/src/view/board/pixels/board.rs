//! The board in pixels, or as much of it as is in sight.

use std::time::Duration;

use ratatui::style::Style;
use snake_protocol::{Board, Cell, Direction, PlayerId};

use super::{
    bitmap::{Grid, Pixels, Point, Region},
    effects, ground,
    moment::{Moment, Timing},
    snake::SnakeSprite,
    sprites::{self, BLACK, GOLD, PAPER, STONE, WHITE},
};
use crate::{
    app::{GameView, Prediction},
    link::snapshot::Snake,
    view::{
        board::{
            cues::{AIM_LENGTH, fruit_out_of_sight, is_waiting_to_start, seams},
            viewport::Viewport,
        },
        colour_depth::ColourDepth,
        terminal::{canvas::Canvas, paint::Paint},
        theme::{self, shade},
    },
};

/// Each player at the keyboard has spots of their own.
const SPOTS: [Paint; 2] = [WHITE, BLACK];
/// The arrows are in the order of [`Direction::ALL`].
const ARROWS: [&str; 4] = ["↑", "→", "↓", "←"];
/// The first pixel inside the border, which takes a column and a row.
const VIEW_START: Point = Point::new(1, 2);

pub struct SmoothBoard<'a> {
    pub game: &'a GameView,
    /// They are drawn in place of your confirmed snakes.
    pub yours: &'a [Prediction],
    /// The snake that the viewport is centred on.
    pub following: Option<PlayerId>,
    pub viewport: Viewport,
    pub timing: Timing,
    pub your_timing: Timing,
    pub colours: ColourDepth,
}

impl SmoothBoard<'_> {
    /// What is solid is drawn from the back to the front. The rest takes what ground is left.
    pub fn draw(&self, canvas: &mut Canvas) {
        let snapshot = &self.game.snapshot;
        let viewport = self.viewport;
        let moment = Moment::new(self.timing, snapshot, viewport.cell_columns);
        let grid = self.grid();
        let cells = Point::from(viewport.last) - Point::from(viewport.first) + Point::new(1, 1);
        let view = Region::new(VIEW_START, cells.x * grid.size, cells.y * grid.size);

        let mut pixels = Pixels::new(viewport.area, PAPER);
        ground::draw_edges(&mut pixels, view, viewport, snapshot.board);
        pixels.clip_to(view);
        ground::draw_floor(&mut pixels, grid, viewport);
        ground::draw_rings(&mut pixels, grid, viewport, snapshot);
        ground::draw_hazards(&mut pixels, grid, snapshot);
        ground::draw_countdown(&mut pixels, snapshot);
        self.draw_wrecks(&mut pixels, grid);
        for &cell in snapshot.walls() {
            sprites::draw_wall(&mut pixels, grid, cell);
        }
        for &cell in snapshot.loose_stones() {
            sprites::draw_stone(&mut pixels, grid, cell);
        }
        let next_glide = self.draw_snakes(&mut pixels, grid);
        self.draw_fruit(&mut pixels, grid);
        self.draw_aim(&mut pixels, grid);
        let rivals = self
            .game
            .wrecks
            .iter()
            .filter(|wreck| !snapshot.is_you(wreck.id));
        for wreck in rivals {
            sprites::draw_faint_crash(&mut pixels, grid, wreck.crashed_at);
        }
        let has_effects = effects::draw(&mut pixels, grid, self.game, moment);
        pixels.clip_to(view.inset(-1, -1));
        self.draw_your_crash(&mut pixels, grid);
        pixels.show(canvas);

        self.point_to_fruit(canvas);
        let next_effect = moment.time_to_next_picture().filter(|_| has_effects);
        canvas.changes_after = next_glide.into_iter().chain(next_effect).min();
    }

    /// The view glides along with the snake that it follows.
    fn grid(&self) -> Grid {
        let viewport = self.viewport;
        let size = viewport.cell_columns.into();
        let mut origin = VIEW_START - Point::from(viewport.first) * size;
        if let Some(snake) = self.following.and_then(|id| self.game.snapshot.snake(id))
            && let Some(neck) = self
                .game
                .happenings
                .step(snake.id)
                .and_then(|step| step.head_from)
        {
            let before = Viewport::new(viewport.area, viewport.board, viewport.cell_columns, neck);
            let scroll = Point::from(viewport.first) - Point::from(before.first);
            if scroll.x.abs() + scroll.y.abs() == 1 {
                origin = origin + scroll * (size - self.sprite(snake).glide);
            }
        }
        Grid { origin, size }
    }

    fn sprite<'a>(&'a self, snake: &'a Snake) -> SnakeSprite<'a> {
        let snapshot = &self.game.snapshot;
        let prediction = Prediction::find(self.yours, snake.id);
        let spots = snapshot
            .place_at_keyboard(snake.id)
            .map(|place| SPOTS[place]);
        let body = prediction.map_or(&snake.body, |prediction| &prediction.body);
        let facing = prediction.map_or(snake.heading, |prediction| prediction.facing);
        // A key puts the head on the cell where it will turn, at once.
        let is_going_on = |neck| snapshot.board.step(neck, facing) == body[0];
        let step = self.game.happenings.step(snake.id);
        let step = step.filter(|step| step.head_from.is_some_and(is_going_on));
        SnakeSprite {
            body,
            facing,
            colour: snake.colour,
            colours: self.colours,
            spots,
            has_fang: snake.has_fang,
            glide: step.map_or(self.viewport.cell_columns.into(), |_| {
                self.moment_of(snake).glide()
            }),
            tail_from: step.and_then(|step| step.tail_from),
        }
    }

    fn moment_of(&self, snake: &Snake) -> Moment {
        let timing =
            Prediction::find(self.yours, snake.id).map_or(self.timing, |_| self.your_timing);
        Moment::new(timing, &self.game.snapshot, self.viewport.cell_columns)
    }

    /// Returns how soon any will have glided further.
    fn draw_snakes(&self, pixels: &mut Pixels, grid: Grid) -> Option<Duration> {
        let mut snakes = Vec::from_iter(&self.game.snapshot.snakes);
        snakes.sort_by_key(|snake| self.game.snapshot.is_you(snake.id));
        let mut waits = Vec::new();
        for snake in snakes {
            let sprite = self.sprite(snake);
            sprite.draw(pixels, grid);
            if grid.is_coarse() {
                self.draw_seams(pixels, grid, sprite.body);
            }
            if sprite.glide < grid.size {
                waits.extend(self.moment_of(snake).time_to_next_picture());
            }
        }
        waits.into_iter().min()
    }

    fn draw_seams(&self, pixels: &mut Pixels, grid: Grid, body: &[Cell]) {
        for seam in seams(body, self.viewport) {
            let line = match (seam.is_left, seam.is_below) {
                (true, true) => "▏▁",
                (true, false) => "▏",
                (false, _) => "▁▁",
            };
            if seam.cell != body[0] {
                pixels.write_on_solid(grid.corner(seam.cell), line, PAPER);
            }
        }
    }

    fn draw_fruit(&self, pixels: &mut Pixels, grid: Grid) {
        let is_left = |cell: &&Cell| !Prediction::has_eaten(self.yours, **cell);
        for &cell in self.game.snapshot.fruit.iter().filter(is_left) {
            sprites::draw_fruit(pixels, grid, cell);
        }
        for &cell in self.game.snapshot.gold.iter().filter(is_left) {
            sprites::draw_gold(pixels, grid, cell);
        }
    }

    fn point_to_fruit(&self, canvas: &mut Canvas) {
        if let Some((cell, side)) = fruit_out_of_sight(&self.game.snapshot, self.viewport) {
            let style = Style::new().fg(theme::WHITE).bg(theme::RED).bold();
            let arrow = ARROWS[side as usize].chars().next().unwrap_or(' ');
            canvas.put(self.viewport.locate(cell), arrow, style.into());
        }
    }

    /// Arrows show the way that your snake will go, while it waits.
    fn draw_aim(&self, pixels: &mut Pixels, grid: Grid) {
        let snapshot = &self.game.snapshot;
        let unwrapped = Board {
            wrap: false,
            ..snapshot.board
        };
        let is_waiting = |snake: &Snake| is_waiting_to_start(snake, snapshot);
        for yours in self.yours {
            if snapshot.snake(yours.id).is_some_and(is_waiting) {
                for cell in unwrapped.ray(yours.head(), yours.facing).take(AIM_LENGTH) {
                    draw_arrow(pixels, grid, cell, yours.facing);
                }
            }
        }
    }

    /// The faint shapes of snakes that have crashed.
    fn draw_wrecks(&self, pixels: &mut Pixels, grid: Grid) {
        for wreck in &self.game.wrecks {
            let paint = wreck.colour.map_or(STONE, |one| Paint::of(shade(one)));
            let is_yours = self.game.snapshot.is_you(wreck.id);
            let percent_darker = if is_yours { 40 } else { 60 };
            for &cell in &wreck.body {
                pixels.speckle(grid.square(cell), paint.mix(BLACK, percent_darker));
            }
        }
    }

    /// It lies on whatever you hit. The border has room for only a bar.
    fn draw_your_crash(&self, pixels: &mut Pixels, grid: Grid) {
        for wreck in self.game.your_wrecks() {
            let square = grid.square(wreck.crashed_at);
            if self.viewport.board.contains(wreck.crashed_at) {
                sprites::draw_crash(pixels, square);
            } else {
                pixels.fill_solid(square, GOLD);
            }
        }
    }
}

/// A chevron, where there are pixels enough.
fn draw_arrow(pixels: &mut Pixels, grid: Grid, cell: Cell, direction: Direction) {
    if grid.size <= 3 {
        let middle = grid.corner(cell) + Point::new(1, 1) * (grid.size - 2);
        return pixels.write_on_ground(middle, ARROWS[direction as usize], WHITE);
    }
    let back = Point::towards(direction.opposite());
    let side = Point::towards(direction.clockwise());
    for offset in [Point::default(), back + side, back - side] {
        let point = grid.centre(cell) + offset;
        pixels.glow(Region::square(point, 1), GOLD);
    }
}
