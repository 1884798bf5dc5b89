//! Pictures for the screens that have no board: the logo, snakes in the margins, and a trophy.
//! They need paper, and are left out where there is none.

use ratatui::layout::{Position, Rect};
use snake_protocol::{Cell, Colour, Direction};

use super::{
    bitmap::{Grid, Pixels, Point, Region},
    snake::SnakeSprite,
    sprites::{self, GOLD, PAPER, WHITE},
};
use crate::view::terminal::canvas::Canvas;

const MAX_CELL_SIZE: u16 = 4;

/// Snakes and a fruit that keep still. All of it is measured in cells.
struct Picture {
    width: u16,
    height: u16,
    /// Lengths of body that have no head.
    joins: &'static [Path],
    snakes: &'static [Path],
    fruit: Cell,
}

struct Path {
    colour: Colour,
    tail: Cell,
    /// The way to its head, as the first letters of directions.
    moves: &'static str,
}

const fn path(colour: Colour, x: i16, y: i16, moves: &'static str) -> Path {
    Path {
        colour,
        tail: Cell::new(x, y),
        moves,
    }
}

const LOGO: Picture = Picture {
    width: 22,
    height: 5,
    joins: &[
        path(Colour::Orange, 8, 2, "RR"),
        path(Colour::Pink, 12, 2, "RR"),
        path(Colour::Cyan, 17, 2, "R"),
    ],
    snakes: &[
        path(Colour::Green, 0, 4, "RRUULLUURR"),
        path(Colour::Lavender, 4, 4, "UUUURRDDDD"),
        path(Colour::Orange, 8, 4, "UUUURRDDDD"),
        path(Colour::Pink, 12, 4, "UUUU"),
        path(Colour::Pink, 15, 4, "ULUURU"),
        path(Colour::Cyan, 19, 4, "LLUUUURR"),
    ],
    fruit: Cell::new(21, 0),
};
const LEFT_MARGIN: Picture = Picture {
    width: 4,
    height: 12,
    joins: &[],
    snakes: &[path(Colour::Blue, 0, 11, "UURRRUULLLUUURRU")],
    fruit: Cell::new(2, 0),
};
const RIGHT_MARGIN: Picture = Picture {
    snakes: &[path(Colour::Yellow, 2, 11, "ULLUURRRUULLU")],
    fruit: Cell::new(1, 2),
    ..LEFT_MARGIN
};

/// Its colours are gold, a lighter gold and a darker.
const TROPHY: [&str; 10] = [
    "  -####=  ",
    "##-####=##",
    "# -####= #",
    "# -####= #",
    " #-####=# ",
    "   -##=   ",
    "    #=    ",
    "    #=    ",
    "   -##=   ",
    "  ======  ",
];

/// The game's name, spelled by snakes.
pub struct Logo {
    cell_size: u16,
}

impl Logo {
    /// The largest that fits, if any does.
    pub fn fitting(canvas: &Canvas, rows: u16) -> Option<Self> {
        let cell_size = LOGO.largest_cell(canvas.area.width, rows)?;
        canvas.has_paper().then_some(Self { cell_size })
    }

    pub fn rows(&self) -> u16 {
        LOGO.area(self.cell_size).height
    }

    /// Draws it in the middle of the window's width.
    pub fn draw(&self, canvas: &mut Canvas, top: u16) {
        let width = LOGO.area(self.cell_size).width;
        let left = canvas.area.width.saturating_sub(width) / 2;
        LOGO.draw(canvas, Position::new(left, top), self.cell_size);
    }
}

/// Draws a snake at the bottom of the window, on each side of a column that is left clear, if there is room.
pub fn draw_margins(canvas: &mut Canvas, clear_width: u16) {
    let window = canvas.area;
    let margin = window.width.saturating_sub(clear_width) / 2;
    let cell_size = LEFT_MARGIN.largest_cell(margin.saturating_sub(4), window.height / 2 + 1);
    let Some(cell_size) = cell_size.filter(|_| canvas.has_paper()) else {
        return;
    };
    let area = LEFT_MARGIN.area(cell_size);
    let x = (margin - area.width) / 2;
    let y = window.height - area.height;
    LEFT_MARGIN.draw(canvas, Position::new(x, y), cell_size);
    let x = window.width - x - area.width;
    RIGHT_MARGIN.draw(canvas, Position::new(x, y), cell_size);
}

/// The columns that the trophies take beside the largest letters.
pub fn room_for_trophies(canvas: &Canvas) -> u16 {
    if canvas.has_paper() { 48 } else { 0 }
}

/// Draws one on each side of `name`, and as tall as it, if there is room. Returns the width of them all.
pub fn draw_trophies(canvas: &mut Canvas, name: Rect) -> u16 {
    let scale = 2 * name.height / TROPHY.len() as u16;
    let side = scale * TROPHY.len() as u16;
    let gap = 2 * scale;
    let Some(left) = name
        .x
        .checked_sub(side + gap)
        .filter(|_| canvas.has_paper())
    else {
        return name.width;
    };
    for x in [left, name.right() + gap] {
        let mut pixels = Pixels::new(Rect::new(x, name.y, side, side / 2), PAPER);
        for (y, row) in (0..).zip(TROPHY) {
            for (x, shade) in (0..).zip(row.chars()) {
                let paint = match shade {
                    '#' => GOLD,
                    '-' => GOLD.mix(WHITE, 60),
                    '=' => GOLD.mix(PAPER, 20),
                    _ => continue,
                };
                let corner = Point::new(x, y) * scale.into();
                pixels.fill_solid(Region::square(corner, scale.into()), paint);
            }
        }
        pixels.show(canvas);
    }
    name.width + 2 * (side + gap)
}

impl Picture {
    /// The pixels above it and to its left, for heads that are wider than their bodies.
    fn margin(cell_size: u16) -> u16 {
        u16::from(cell_size > 2)
    }

    fn area(&self, cell_size: u16) -> Rect {
        let margin = Self::margin(cell_size);
        let rows = (self.height * cell_size + margin).div_ceil(2);
        Rect::new(0, 0, self.width * cell_size + margin, rows)
    }

    fn largest_cell(&self, columns: u16, rows: u16) -> Option<u16> {
        (2..=MAX_CELL_SIZE).rev().find(|&cell_size| {
            let area = self.area(cell_size);
            area.width <= columns && area.height <= rows
        })
    }

    fn draw(&self, canvas: &mut Canvas, Position { x, y }: Position, cell_size: u16) {
        let mut pixels = Pixels::new(
            Rect {
                x,
                y,
                ..self.area(cell_size)
            },
            PAPER,
        );
        let grid = Grid {
            origin: Point::new(1, 1) * Self::margin(cell_size).into(),
            size: cell_size.into(),
        };
        for (index, path) in self.joins.iter().chain(self.snakes).enumerate() {
            let sprite = SnakeSprite {
                body: &path.body(),
                facing: path.directions().last().unwrap_or(Direction::Up),
                colour: path.colour,
                colours: canvas.colours,
                spots: None,
                has_fang: false,
                glide: grid.size,
                tail_from: None,
            };
            if index < self.joins.len() {
                sprite.draw_body(&mut pixels, grid);
            } else {
                sprite.draw(&mut pixels, grid);
            }
        }
        sprites::draw_fruit(&mut pixels, grid, self.fruit);
        pixels.show(canvas);
    }
}

impl Path {
    fn directions(&self) -> impl Iterator<Item = Direction> {
        self.moves.chars().map(|letter| match letter {
            'U' => Direction::Up,
            'R' => Direction::Right,
            'D' => Direction::Down,
            _ => Direction::Left,
        })
    }

    fn body(&self) -> Vec<Cell> {
        let mut body = vec![self.tail];
        for direction in self.directions() {
            let head = Point::from(body[0]) + Point::towards(direction);
            body.insert(0, Cell::new(head.x as i16, head.y as i16));
        }
        body
    }
}
