//! The board, or as much of it as fits around the camera.

use ratatui::{
    layout::{Position, Rect},
    style::{Color, Style},
};
use snake_protocol::{BoardSize, Cell, Direction, Phase};

use super::{
    canvas::{Canvas, Pen},
    theme::{self, Look, snake_colour},
};
use crate::{
    app::{Projection, Stage},
    snapshot::{Snake, Snapshot},
};

/// For how long before it closes a ring is shown.
const RING_WARNING_SECONDS: u32 = 3;

/// The columns and rows that a whole board takes, with its walls.
pub fn extent(size: BoardSize) -> (u16, u16) {
    (2 * size.cols() as u16 + 2, size.rows() as u16 + 2)
}

/// A window onto the board, with a frame one column or row thick.
pub struct Camera<'a> {
    screen: &'a mut Canvas,
    look: &'static Look,
    area: Rect,
    size: BoardSize,
    first: Cell,
    last: Cell,
}

impl<'a> Camera<'a> {
    pub fn new(
        screen: &'a mut Canvas,
        area: Rect,
        look: &'static Look,
        size: BoardSize,
        focus: Cell,
    ) -> Self {
        let span = |room: u16, side: i16, focus: i16| {
            let seen = (room as i16).clamp(1, side);
            let first = (focus - seen / 2).clamp(0, side - seen);
            (first, first + seen - 1)
        };
        let (left, right) = span(area.width.saturating_sub(2) / 2, size.cols(), focus.x);
        let (top, bottom) = span(area.height.saturating_sub(2), size.rows(), focus.y);
        Self {
            screen,
            look,
            area,
            size,
            first: Cell::new(left, top),
            last: Cell::new(right, bottom),
        }
    }

    /// `yours` is drawn in place of your confirmed snake.
    pub fn draw(&mut self, stage: &Stage, yours: Option<&Projection>) {
        let now = &stage.now;
        self.draw_ground(now);
        for wreck in &stage.wrecks {
            wreck
                .body
                .iter()
                .for_each(|&cell| self.put(cell, self.look.wreck, Style::new().fg(theme::MUTED)));
        }
        self.draw_things(now, yours.map_or(&[], |it| &it.eaten));
        for snake in now.snakes.iter().filter(|snake| Some(snake.id) != now.you) {
            self.draw_snake(snake, false, &snake.body, snake.heading);
        }
        stage
            .wrecks
            .iter()
            .for_each(|wreck| self.draw_crash(wreck.at));
        if let Some(snake) = now.your_snake() {
            match yours {
                Some(yours) => self.draw_snake(snake, true, &yours.body, yours.facing),
                None => self.draw_snake(snake, true, &snake.body, snake.heading),
            }
            if snake.wait > snake.lead.into()
                && self.look.labels
                && now.phase() != Some(Phase::Over)
            {
                self.mark_as_yours(snake.body[0], yours.map_or(snake.heading, |it| it.facing));
            }
        }
    }

    fn draw_ground(&mut self, now: &Snapshot) {
        let Self {
            look,
            first,
            last,
            size,
            ..
        } = *self;
        let closing = now.phase() == Some(Phase::Playing)
            && now
                .seconds_left()
                .is_some_and(|it| it <= RING_WARNING_SECONDS);
        for cell in
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
        {
            let (glyph, ink) = match size.depth(cell) - now.inset() {
                ..0 => (look.closed_ring, theme::WALL),
                0 if closing => (look.closing_ring, theme::RED),
                _ => (
                    look.ground[usize::from((cell.x | cell.y) & 1 == 1)],
                    theme::FAINT,
                ),
            };
            if glyph != "  " {
                self.put(cell, glyph, Style::new().fg(ink));
            }
        }

        let edge = |seen: bool| {
            if seen && !now.wrap {
                &look.wall
            } else {
                &look.open_edge
            }
        };
        let (top, bottom) = (edge(first.y == 0), edge(last.y == size.rows() - 1));
        let (left, right) = (edge(first.x == 0), edge(last.x == size.cols() - 1));
        let (near, far) = (
            self.locate(Cell::new(first.x - 1, first.y - 1)),
            self.locate(Cell::new(last.x + 1, last.y + 1)),
        );
        let mut put = |x, y, symbol: &str| {
            self.write(Position::new(x, y), symbol, Style::new().fg(theme::WALL))
        };
        for x in near.x..far.x {
            put(x, near.y, top.horizontal_top);
            put(x, far.y, bottom.horizontal_bottom);
        }
        for y in near.y..far.y {
            put(near.x, y, left.vertical_left);
            put(far.x, y, right.vertical_right);
        }
        put(near.x, near.y, top.top_left);
        put(far.x, near.y, top.top_right);
        put(near.x, far.y, bottom.bottom_left);
        put(far.x, far.y, bottom.bottom_right);
    }

    fn draw_things(&mut self, now: &Snapshot, eaten: &[Cell]) {
        let (look, red) = (self.look, Style::new().fg(theme::RED).bold());
        let fruit = if look.filled {
            red.fg(theme::WHITE).bg(theme::RED)
        } else {
            red
        };
        now.stones
            .iter()
            .for_each(|&cell| self.put(cell, look.stone, self.solid(theme::MUTED)));
        now.fruit
            .iter()
            .filter(|it| !eaten.contains(it))
            .for_each(|&cell| self.put(cell, look.fruit, fruit));

        // With no fruit in sight, the frame points to the nearest.
        let Self { first, last, .. } = *self;
        let middle = Cell::new((first.x + last.x) / 2, (first.y + last.y) / 2);
        let nearest = now
            .fruit
            .iter()
            .min_by_key(|&&cell| now.board().distance(middle, cell));
        if let Some(&fruit) = nearest.filter(|_| !now.fruit.iter().any(|&cell| self.sees(cell))) {
            let arrow = match fruit {
                Cell { x, .. } if x < first.x => "<",
                Cell { x, .. } if x > last.x => ">",
                Cell { y, .. } if y < first.y => "^",
                _ => "v",
            };
            self.write(self.locate(fruit), arrow, red.reversed());
        }
    }

    fn draw_snake(&mut self, snake: &Snake, yours: bool, body: &[Cell], facing: Direction) {
        let look = self.look;
        let (heads, segment) = if yours {
            (look.your_head, look.your_body)
        } else {
            (look.rival_head, look.rival_body)
        };
        let style = self.solid(snake_colour(snake.seat, yours)).bold();
        body.iter().for_each(|&cell| self.put(cell, segment, style));
        if look.filled {
            self.draw_seams(body, style);
        }
        self.put(body[0], heads[facing as usize], style);
    }

    /// A thin line wherever a filled snake lies alongside itself, or a coil would be one slab.
    fn draw_seams(&mut self, body: &[Cell], style: Style) {
        let path = || body.chunk_by(Cell::eq).map(|stack| Some(stack[0]));
        let links = [None]
            .into_iter()
            .chain(path())
            .zip(path().skip(1).chain([None]));
        for (cell, (ahead, behind)) in path().flatten().zip(links) {
            let touches = |other: Cell| {
                let painted = || self.screen.pen(self.locate(other)) == Some(style.into());
                ![ahead, behind].contains(&Some(other)) && self.sees(other) && painted()
            };
            match (
                touches(Cell::new(cell.x - 1, cell.y)),
                touches(Cell::new(cell.x, cell.y - 1)),
            ) {
                (false, false) => {}
                (true, false) => self.put(cell, "▏ ", style),
                (false, true) => self.put(cell, "▔▔", style),
                (true, true) => self.put(cell, "▏▔", style),
            }
        }
    }

    pub fn draw_crash(&mut self, at: Cell) {
        self.put(
            at,
            self.look.crash,
            Style::new().fg(theme::BLACK).bg(theme::YELLOW).bold(),
        );
    }

    /// Arrows show the way it will go, and the label keeps clear of them.
    fn mark_as_yours(&mut self, head: Cell, facing: Direction) {
        let (walled, style) = (
            snake_protocol::Board {
                size: self.size,
                wrap: false,
            },
            Style::new().fg(theme::YOU).bold(),
        );
        let arrow = ["^ ", "> ", "v ", "< "][facing as usize];
        for cell in walled.ray(head, facing).take(2) {
            if self.sees(cell)
                && self
                    .screen
                    .pen(self.locate(cell))
                    .is_some_and(|it| it.ink == 0 || Color::Indexed(it.ink) == theme::FAINT)
            {
                self.put(cell, arrow, style);
            }
        }
        let side = if facing == Direction::Up {
            Direction::Down
        } else {
            Direction::Up
        };
        let Position { x, y } = self.locate(walled.step(head, side));
        let x = x
            .saturating_sub(2)
            .min(self.area.right().saturating_sub(5))
            .max(self.area.x);
        self.write(Position::new(x, y), " YOU ", Style::new().bold().reversed());
    }

    fn solid(&self, colour: Color) -> Style {
        if self.look.filled {
            Style::new().fg(theme::BLACK).bg(colour)
        } else {
            Style::new().fg(colour)
        }
    }

    fn sees(&self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x)
            && (self.first.y..=self.last.y).contains(&cell.y)
    }

    /// Where a cell starts on the screen. Any that is out of sight is somewhere on the frame.
    pub fn locate(&self, cell: Cell) -> Position {
        let along = |at: i16, first: i16, last: i16| at.clamp(first - 1, last + 1) - first;
        let x = (2 * along(cell.x, self.first.x, self.last.x) + 1).max(0);
        let y = along(cell.y, self.first.y, self.last.y) + 1;
        Position::new(self.area.x + x as u16, self.area.y + y as u16)
    }

    /// Draws a cell that is in sight, or on a wall that is. A side wall has room for one column.
    fn put(&mut self, cell: Cell, glyph: &str, style: Style) {
        let nearest = Cell::new(
            cell.x.clamp(0, self.size.cols() - 1),
            cell.y.clamp(0, self.size.rows() - 1),
        );
        if self.sees(nearest) {
            let half = glyph
                .trim_start()
                .split_inclusive(|_| true)
                .next()
                .filter(|_| cell.x != nearest.x);
            self.write(self.locate(cell), half.unwrap_or(glyph), style);
        }
    }

    /// Replaces what is there, style and all. Every character is one column wide.
    fn write(&mut self, at: Position, text: &str, style: Style) {
        let pen = Pen::from(style);
        for (x, symbol) in (at.x..self.area.right())
            .zip(text.chars())
            .filter(|_| at.y < self.area.bottom())
        {
            // Plain ground is left plain, which costs the terminal no change of colour.
            let plain = symbol == ' ' && style.fg == Some(theme::FAINT);
            self.screen.put(
                Position::new(x, at.y),
                symbol,
                if plain { Pen::default() } else { pen },
            );
        }
    }
}
