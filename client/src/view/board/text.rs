//! The board in a theme's symbols, or as much of it as is in sight.

use ratatui::{
    layout::{Position, Rect},
    style::{Color, Style},
};
use snake_protocol::{Board, Cell, Colour, Direction};

use super::{
    cues::{AIM_LENGTH, closing_ring_depth, fruit_out_of_sight, is_waiting_to_start, seams},
    viewport::{CELL_COLUMNS, Viewport},
};
use crate::{
    app::{GameView, Prediction},
    link::snapshot::{Snake, Snapshot},
    view::{
        look::Look,
        terminal::canvas::{Canvas, CellStyle},
        theme::{self, shade},
    },
};

/// The arrows are in the order of [`Direction::ALL`].
const ARROWS: [&str; 4] = ["^ ", "> ", "v ", "< "];

const GOLDEN: Style = Style::new().fg(theme::BLACK).bg(theme::YELLOW).bold();

pub struct BoardPainter<'a> {
    pub canvas: &'a mut Canvas,
    pub look: &'static Look,
    pub viewport: Viewport,
}

impl BoardPainter<'_> {
    /// Draws from the back to the front. `yours` are drawn in place of your confirmed snakes.
    pub fn draw(&mut self, game: &GameView, yours: &[Prediction]) {
        let snapshot = &game.snapshot;
        self.draw_ground(snapshot);
        self.put_all(
            &snapshot.hazards,
            self.look.danger,
            Style::new().fg(theme::RED),
        );
        self.draw_border(snapshot.board);
        for wreck in &game.wrecks {
            self.put_all(&wreck.body, self.look.wreck, Style::new().fg(theme::MUTED));
        }
        for wound in &game.happenings.wounds {
            self.put_all(
                &wound.lost,
                self.look.wreck,
                Style::new().fg(shade(wound.colour)),
            );
        }
        self.put_all(
            snapshot.walls(),
            self.look.inner_wall,
            self.solid(theme::WALL),
        );
        self.put_all(
            snapshot.loose_stones(),
            self.look.stone,
            self.solid(theme::MUTED),
        );
        self.draw_fruit(snapshot, yours);
        self.point_to_fruit(snapshot);
        for snake in &snapshot.snakes {
            if !snapshot.is_you(snake.id) {
                self.draw_rival(snake);
            }
        }
        for wreck in &game.wrecks {
            self.draw_crash(wreck.crashed_at);
        }
        for snake in snapshot.your_snakes() {
            self.draw_yours(game, snake, Prediction::find(yours, snake.id));
        }
    }

    fn draw_ground(&mut self, snapshot: &Snapshot) {
        let Viewport {
            first, last, board, ..
        } = self.viewport;
        let closing_depth = closing_ring_depth(snapshot);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let cell = Cell::new(x, y);
                if snapshot.is_wall(cell) {
                    self.put(cell, self.look.inner_wall, self.solid(theme::WALL));
                } else if closing_depth == Some(board.depth(cell)) {
                    self.put(cell, self.look.danger, Style::new().fg(theme::RED));
                } else {
                    self.draw_floor(cell);
                }
            }
        }
    }

    /// Its spaces are left undrawn, which costs the terminal no change of colour.
    fn draw_floor(&mut self, cell: Cell) {
        let [dotted, between] = self.look.ground;
        let is_dotted = cell.x % 2 == 0 && cell.y % 2 == 0;
        let glyph = if is_dotted { dotted } else { between };
        let mut position = self.viewport.locate(cell);
        for character in glyph.chars() {
            if character != ' ' {
                self.put_character(position, character, Style::new().fg(theme::FAINT).into());
            }
            position.x += 1;
        }
    }

    fn draw_border(&mut self, board: Board) {
        let Viewport { first, last, .. } = self.viewport;
        let look = self.look;
        let wall = (&look.wall, self.solid(theme::WALL));
        let open = (&look.open_edge, Style::new().fg(theme::WALL));
        let side = |is_edge: bool| if is_edge && !board.wrap { wall } else { open };
        let (top, top_style) = side(first.y == 0);
        let (bottom, bottom_style) = side(last.y == board.size.rows() - 1);
        let (left, left_style) = side(first.x == 0);
        let (right, right_style) = side(last.x == board.size.cols() - 1);

        let near = self.viewport.locate(Cell::new(first.x - 1, first.y - 1));
        let far = self.viewport.locate(Cell::new(last.x + 1, last.y + 1));
        let mut put = |x, y, symbol, style| self.write(Position::new(x, y), symbol, style);
        for x in near.x..far.x {
            put(x, near.y, top.horizontal_top, top_style);
            put(x, far.y, bottom.horizontal_bottom, bottom_style);
        }
        for y in near.y..far.y {
            put(near.x, y, left.vertical_left, left_style);
            put(far.x, y, right.vertical_right, right_style);
        }
        put(near.x, near.y, top.top_left, top_style);
        put(far.x, near.y, top.top_right, top_style);
        put(near.x, far.y, bottom.bottom_left, bottom_style);
        put(far.x, far.y, bottom.bottom_right, bottom_style);
    }

    fn draw_fruit(&mut self, snapshot: &Snapshot, yours: &[Prediction]) {
        let style = if self.look.filled {
            Style::new().fg(theme::WHITE).bg(theme::RED).bold()
        } else {
            Style::new().fg(theme::RED).bold()
        };
        let is_left = |cell: &&Cell| !Prediction::has_eaten(yours, **cell);
        for &cell in snapshot.fruit.iter().filter(is_left) {
            self.put_once(cell, self.look.fruit, style);
        }
        for &cell in snapshot.gold.iter().filter(is_left) {
            self.put_once(cell, self.look.gold, GOLDEN);
        }
    }

    /// With no fruit in sight, an arrow on the border points to the nearest.
    fn point_to_fruit(&mut self, snapshot: &Snapshot) {
        if let Some((cell, side)) = fruit_out_of_sight(snapshot, self.viewport) {
            let style = Style::new().fg(theme::RED).bold().reversed();
            let arrow = ARROWS[side as usize].trim_end();
            self.write(self.viewport.locate(cell), arrow, style);
        }
    }

    fn draw_rival(&mut self, snake: &Snake) {
        let colour = snake.colour;
        self.put_all(
            &snake.body,
            self.look.rival_body,
            self.solid(shade(colour)).bold(),
        );
        self.draw_details(snake, &snake.body, self.look.rival_head, snake.heading);
    }

    fn draw_yours(&mut self, game: &GameView, snake: &Snake, prediction: Option<&Prediction>) {
        let body = prediction.map_or(&snake.body, |prediction| &prediction.body);
        let facing = prediction.map_or(snake.heading, |prediction| prediction.facing);
        let colour = snake.colour;
        let place = game.snapshot.place_at_keyboard(snake.id).unwrap_or(0);
        let pattern = self.look.your_bodies[place];
        self.put_all(body, pattern, self.patterned(colour));
        self.draw_details(snake, body, self.look.your_head, facing);

        if is_waiting_to_start(snake, &game.snapshot) && !self.look.is_minimal {
            self.draw_aim(game, snake.head(), facing);
        }
    }

    fn draw_details(&mut self, snake: &Snake, body: &[Cell], heads: [&str; 4], facing: Direction) {
        let style = self.patterned(snake.colour);
        if self.look.filled {
            self.draw_seams(body, style);
        }
        let is_large = self.viewport.cell_columns > CELL_COLUMNS;
        if snake.has_fang {
            self.put(body[0], self.look.fang, GOLDEN);
        } else if self.look.filled && is_large && self.viewport.contains(body[0]) {
            self.draw_large_head(body[0], facing, style);
        } else {
            self.put(body[0], heads[facing as usize], style);
        }
    }

    /// Two eyes, in the corners at the front.
    fn draw_large_head(&mut self, cell: Cell, facing: Direction, style: Style) {
        self.put(cell, "  ", style);
        let area = self.viewport.area_of(cell);
        let left = area.left();
        let right = area.right() - 1;
        let top = area.top();
        let bottom = area.bottom() - 1;
        let eyes = match facing {
            Direction::Up => [(left, top), (right, top)],
            Direction::Right => [(right - 1, top), (right - 1, bottom)],
            Direction::Down => [(left, bottom), (right, bottom)],
            Direction::Left => [(left + 1, top), (left + 1, bottom)],
        };
        for eye in eyes {
            self.write(eye.into(), "O", style);
        }
    }

    fn draw_seams(&mut self, body: &[Cell], style: Style) {
        for seam in seams(body, self.viewport) {
            self.put(seam.cell, "  ", style);
            let area = self.viewport.area_of(seam.cell);
            let last_row = area.rows().next_back().filter(|_| seam.is_below);
            let first_column = area.columns().next().filter(|_| seam.is_left);
            self.fill(last_row.unwrap_or_default(), "__", style);
            self.fill(first_column.unwrap_or_default(), "|", style);
        }
    }

    pub fn draw_crash(&mut self, cell: Cell) {
        self.put(cell, self.look.crash, GOLDEN);
    }

    /// Arrows show the way that a waiting snake will go, wherever they would hide nothing.
    fn draw_aim(&mut self, game: &GameView, head: Cell, facing: Direction) {
        for cell in self.unwrapped_board().ray(head, facing).take(AIM_LENGTH) {
            if self.viewport.contains(cell) && is_bare_floor(game, cell) {
                self.put_once(
                    cell,
                    ARROWS[facing as usize],
                    Style::new().fg(theme::ACCENT).bold(),
                );
            }
        }
    }

    /// The board for marks that must stay beside a head, even at an edge that wraps.
    fn unwrapped_board(&self) -> Board {
        Board {
            size: self.viewport.board,
            wrap: false,
        }
    }

    /// In a filled theme, a block whose characters do not show.
    fn solid(&self, colour: Color) -> Style {
        let style = Style::new().fg(colour);
        if self.look.filled {
            style.bg(colour)
        } else {
            style
        }
    }

    /// In a filled theme, a block whose characters do.
    fn patterned(&self, colour: Colour) -> Style {
        let style = self.solid(shade(colour)).bold();
        if self.look.filled {
            style.fg(theme::ink_on(colour))
        } else {
            style
        }
    }

    fn put_all(&mut self, cells: &[Cell], glyph: &str, style: Style) {
        for &cell in cells {
            self.put(cell, glyph, style);
        }
    }

    /// Draws a cell that is in sight, or on a wall that is. A large one repeats the glyph.
    fn put(&mut self, cell: Cell, glyph: &str, style: Style) {
        let board = self.viewport.board;
        let nearest_on_board = Cell::new(
            cell.x.clamp(0, board.cols() - 1),
            cell.y.clamp(0, board.rows() - 1),
        );
        if !self.viewport.contains(nearest_on_board) {
            return;
        }
        // A wall is only one character thick.
        let mut area = self.viewport.area_of(cell);
        let mut glyph = glyph;
        if cell.x != nearest_on_board.x {
            area.width = 1;
            glyph = glyph.trim_start();
        }
        if cell.y != nearest_on_board.y {
            area.height = 1;
        }
        self.fill(area, glyph, style);
    }

    /// A large cell of a filled theme has the glyph once, in its middle.
    fn put_once(&mut self, cell: Cell, glyph: &str, style: Style) {
        if !self.look.filled || !self.viewport.contains(cell) {
            return self.put(cell, glyph, style);
        }
        self.put(cell, "  ", style);
        let area = self.viewport.area_of(cell);
        let x = area.x + (area.width - CELL_COLUMNS) / 2;
        let y = area.y + (area.height - 1) / 2;
        self.write(Position::new(x, y), glyph, style);
    }

    fn fill(&mut self, area: Rect, glyph: &str, style: Style) {
        let style = style.into();
        for y in area.top()..area.bottom() {
            for (x, character) in (area.left()..area.right()).zip(glyph.chars().cycle()) {
                self.put_character(Position::new(x, y), character, style);
            }
        }
    }

    /// Every character must be one column wide.
    fn write(&mut self, mut position: Position, text: &str, style: Style) {
        let style = style.into();
        for character in text.chars() {
            self.put_character(position, character, style);
            position.x += 1;
        }
    }

    fn put_character(&mut self, position: Position, character: char, style: CellStyle) {
        if self.viewport.area.contains(position) {
            self.canvas.put(position, character, style);
        }
    }
}

fn is_bare_floor(game: &GameView, cell: Cell) -> bool {
    let snapshot = &game.snapshot;
    let is_in_ring = snapshot.is_wall(cell)
        || closing_ring_depth(snapshot) == Some(snapshot.board.size.depth(cell));
    let has_item = [&snapshot.fruit[..], &snapshot.gold, &snapshot.stones[..]]
        .iter()
        .any(|cells| cells.contains(&cell));
    let has_snake = snapshot
        .snakes
        .iter()
        .any(|snake| snake.body.contains(&cell));
    let has_wreck = game
        .wrecks
        .iter()
        .any(|wreck| wreck.crashed_at == cell || wreck.body.contains(&cell));
    !(is_in_ring || has_item || has_snake || has_wreck)
}
