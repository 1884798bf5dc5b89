//! A snake: a brush that is drawn along its cells from the tail, and then a head.

use snake_protocol::{Cell, Colour, Direction};

use super::{
    bitmap::{Grid, Pixels, Point, Region},
    sprites::{BLACK, GOLD, PAPER, WHITE, fill_rounded},
};
use crate::view::{
    colour_depth::ColourDepth,
    terminal::paint::Paint,
    theme::{darkening_shades, shade},
};

/// In true colour. Each band that moves costs the terminal bytes at every tick.
const PERCENT_DARKER_BY_BAND: [i32; 5] = [0, 11, 22, 33, 44];

pub struct SnakeSprite<'a> {
    /// Head first.
    pub body: &'a [Cell],
    pub facing: Direction,
    pub colour: Colour,
    pub colours: ColourDepth,
    /// Only a snake that is steered from this keyboard has them, and a white head.
    pub spots: Option<Paint>,
    /// Its head is then gold, and has teeth.
    pub has_fang: bool,
    /// How many pixels its head has gone into its cell.
    pub glide: i32,
    /// A cell that its tail is still leaving, by as many pixels.
    pub tail_from: Option<Cell>,
}

/// Part of the way from one cell to the next.
#[derive(Clone, Copy)]
struct Stroke {
    from: Cell,
    to: Cell,
    /// In pixels from `from`.
    start: i32,
    end: i32,
}

impl SnakeSprite<'_> {
    pub fn draw(&self, pixels: &mut Pixels, grid: Grid) {
        self.draw_body(pixels, grid);
        if let Some(paint) = self.spots {
            self.draw_spots(pixels, grid, self.paint().mix(paint, 85));
        }
        let mut neck = self.strokes(grid)[0];
        neck.start = self.glide;
        neck.end = self.glide;
        for square in neck.regions(grid, thickness(grid)) {
            self.draw_head(pixels, grid, square.start);
        }
    }

    pub fn draw_body(&self, pixels: &mut Pixels, grid: Grid) {
        let strokes = self.strokes(grid);
        let bands = self.bands();
        for (index, stroke) in strokes.iter().enumerate().rev() {
            let paint = bands[index * bands.len() / strokes.len().max(bands.len())];
            for region in stroke.regions(grid, thickness(grid)) {
                if !grid.is_coarse() {
                    pixels.glow(region.moved(Point::new(1, 1)), PAPER);
                }
                fill_rounded(pixels, region, paint);
            }
        }
    }

    fn paint(&self) -> Paint {
        Paint::of(shade(self.colour))
    }

    fn skin(&self) -> Paint {
        // A snake that has yet to unroll has nowhere else to show its colour.
        if self.has_fang && self.body.first() != self.body.last() {
            GOLD
        } else if self.spots.is_some() {
            WHITE
        } else {
            self.paint().mix(WHITE, 15)
        }
    }

    /// From the head.
    fn bands(&self) -> Vec<Paint> {
        if self.colours < ColourDepth::Rgb {
            let shades = darkening_shades(self.colour);
            return shades.map(|shade| Paint::of(shade).as_rgb()).into();
        }
        let darker = |percent| self.paint().mix(PAPER, percent);
        PERCENT_DARKER_BY_BAND.map(darker).into()
    }

    /// From the head. There is always one.
    fn strokes(&self, grid: Grid) -> Vec<Stroke> {
        let mut cells = self.body.to_vec();
        cells.extend(self.tail_from);
        cells.dedup();
        if let [only] = cells[..] {
            cells.push(only);
        }
        let whole = |pair: &[Cell]| Stroke {
            from: pair[1],
            to: pair[0],
            start: 0,
            end: grid.size,
        };
        let mut strokes: Vec<Stroke> = cells.windows(2).map(whole).collect();
        strokes[0].end = self.glide;
        if let (Some(last), Some(_)) = (strokes.last_mut(), self.tail_from) {
            last.start = self.glide;
        }
        strokes
    }

    fn draw_spots(&self, pixels: &mut Pixels, grid: Grid, paint: Paint) {
        // The head may still be on the second cell.
        let (front, rest) = self.body.split_at(self.body.len().min(2));
        for &cell in rest.iter().filter(|cell| !front.contains(cell)) {
            if grid.is_coarse() {
                pixels.write_on_solid(grid.corner(cell), "··", paint);
            } else {
                let side = (grid.size / 3).max(1);
                let offset = Point::new(1, 1) * ((grid.size - 1 - side) / 2);
                pixels.fill_solid(Region::square(grid.corner(cell) + offset, side), paint);
            }
        }
    }

    /// It is as long as a cell. Where there is room it is wider than the body, and fills the gaps
    /// on both sides.
    fn draw_head(&self, pixels: &mut Pixels, grid: Grid, end_of_body: Point) {
        let bulge = i32::from(!grid.is_coarse());
        let front = grid.size - 1;
        let sides = [-bulge, grid.size - 1];
        // From so far along the head, and so far across it.
        let locate = |along: i32, across: i32| {
            let offset = match self.facing {
                Direction::Up => Point::new(across, front - along),
                Direction::Right => Point::new(along, across),
                Direction::Down => Point::new(across, along),
                Direction::Left => Point::new(front - along, across),
            };
            end_of_body + offset
        };
        let skin = self.skin();
        for along in 0..=front {
            for across in sides[0]..=sides[1] {
                let is_corner = bulge > 0 && along == front && sides.contains(&across);
                let paint = if is_corner { skin.mix(BLACK, 45) } else { skin };
                let pixel = Region::square(locate(along, across), 1);
                if across < 0 {
                    pixels.fill_behind(pixel, paint);
                } else {
                    pixels.fill_solid(pixel, paint);
                }
            }
        }

        let margin = (grid.size + bulge) / 4;
        let eyes =
            |along| [sides[0] + margin, sides[1] - margin].map(|across| locate(along, across));
        if self.has_fang && grid.is_coarse() {
            let back = locate(0, 0).y;
            return pixels.write_on_solid(
                Point {
                    y: back,
                    ..end_of_body
                },
                "VV",
                PAPER,
            );
        }
        for across in sides.into_iter().filter(|_| self.has_fang) {
            let tooth = Region::square(locate(front, across), 1)
                .join(Region::square(locate(front + grid.size / 2, across), 1));
            pixels.glow(tooth, WHITE);
        }
        match (grid.size, self.facing) {
            // The back of the head is in a character that the snake fills.
            (2, Direction::Up | Direction::Down) => write_eyes(pixels, eyes(0)),
            (2 | 3, _) => write_eyes(pixels, eyes(front - margin)),
            _ => {
                for white in eyes(front - margin - 1) {
                    pixels.fill_solid(Region::square(white, 1), WHITE);
                }
                for pupil in eyes(front - margin) {
                    pixels.fill_solid(Region::square(pupil, 1), PAPER);
                }
            }
        }
    }
}

/// A small head has no pixels to spare for them.
fn write_eyes(pixels: &mut Pixels, [one, other]: [Point; 2]) {
    if one.x == other.x && one.y / 2 == other.y / 2 {
        return pixels.write_on_solid(one, ":", PAPER);
    }
    let [first, second] = if one.x == other.x {
        [".", "˙"]
    } else {
        ["•", "•"]
    };
    pixels.write_on_solid(one, first, PAPER);
    pixels.write_on_solid(other, second, PAPER);
}

/// Where there is room a body is thinner than its cells, so that its coils do not touch.
fn thickness(grid: Grid) -> i32 {
    grid.size - i32::from(!grid.is_coarse())
}

impl Stroke {
    /// What a square brush covers. Round an edge that wraps, it goes out and it also comes in.
    fn regions(self, grid: Grid, side: i32) -> impl Iterator<Item = Region> {
        let difference = Point::from(self.to) - Point::from(self.from);
        let unwrap = |cells: i32| {
            if cells.abs() > 1 {
                -cells.signum()
            } else {
                cells
            }
        };
        let step = Point::new(unwrap(difference.x), unwrap(difference.y));
        let going_out = grid.corner(self.from);
        let coming_in = (step != difference).then(|| grid.corner(self.to) - step * grid.size);
        let covered_from = move |corner: Point| {
            let first = Region::square(corner + step * self.start, side);
            first.join(Region::square(corner + step * self.end, side))
        };
        std::iter::once(going_out)
            .chain(coming_in)
            .map(covered_from)
    }
}
