//! A picture in square pixels. Each character of the screen holds two, one above the other.

use std::ops::{Add, Mul, Sub};

use ratatui::layout::{Position, Rect};
use snake_protocol::{Cell, Direction};

use crate::view::terminal::{
    canvas::{Canvas, CellStyle},
    paint::Paint,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// From its first pixel to just past its last.
#[derive(Clone, Copy)]
pub struct Region {
    pub start: Point,
    pub end: Point,
}

/// Where the cells of a board are among the pixels.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The first pixel of the board's first cell, which may be out of sight.
    pub origin: Point,
    /// A cell's side is this many pixels.
    pub size: i32,
}

pub struct Pixels {
    area: Rect,
    /// Nothing is drawn outside it.
    pub clip: Region,
    /// Row by row.
    paints: Vec<Paint>,
    /// Whether each belongs to something that a snake could run into, or has a character on it.
    is_solid: Vec<bool>,
    marks: Vec<Mark>,
}

/// A character in place of two pixels, for detail that is finer than they are.
struct Mark {
    position: Position,
    character: char,
    style: CellStyle,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// One pixel that way.
    pub fn towards(direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::new(0, -1),
            Direction::Right => Self::new(1, 0),
            Direction::Down => Self::new(0, 1),
            Direction::Left => Self::new(-1, 0),
        }
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x.into(), cell.y.into())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self::new(self.x * times, self.y * times)
    }
}

impl Region {
    pub fn new(start: Point, width: i32, height: i32) -> Self {
        let end = start + Point::new(width, height);
        Self { start, end }
    }

    pub fn square(start: Point, side: i32) -> Self {
        Self::new(start, side, side)
    }

    /// The least that holds both.
    pub fn join(self, other: Self) -> Self {
        Self {
            start: Point::new(
                self.start.x.min(other.start.x),
                self.start.y.min(other.start.y),
            ),
            end: Point::new(self.end.x.max(other.end.x), self.end.y.max(other.end.y)),
        }
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            start: Point::new(
                self.start.x.max(other.start.x),
                self.start.y.max(other.start.y),
            ),
            end: Point::new(self.end.x.min(other.end.x), self.end.y.min(other.end.y)),
        }
    }

    pub fn moved(self, by: Point) -> Self {
        Self {
            start: self.start + by,
            end: self.end + by,
        }
    }

    /// Smaller by so much on each side.
    pub fn inset(self, x: i32, y: i32) -> Self {
        Self {
            start: self.start + Point::new(x, y),
            end: self.end - Point::new(x, y),
        }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.start.x..self.end.x).contains(&point.x)
            && (self.start.y..self.end.y).contains(&point.y)
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        let row = move |y| (self.start.x..self.end.x).map(move |x| Point::new(x, y));
        (self.start.y..self.end.y).flat_map(row)
    }
}

impl Grid {
    pub fn corner(self, cell: Cell) -> Point {
        self.origin + Point::from(cell) * self.size
    }

    pub fn square(self, cell: Cell) -> Region {
        Region::square(self.corner(cell), self.size)
    }

    pub fn centre(self, cell: Cell) -> Point {
        self.corner(cell) + Point::new(1, 1) * (self.size / 2)
    }

    /// At two pixels, detail has to be drawn with characters.
    pub fn is_coarse(self) -> bool {
        self.size == 2
    }
}

impl Pixels {
    pub fn new(area: Rect, background: Paint) -> Self {
        let count = 2 * area.area() as usize;
        Self {
            area,
            clip: Self::whole(area),
            paints: vec![background; count],
            is_solid: vec![false; count],
            marks: Vec::new(),
        }
    }

    fn whole(area: Rect) -> Region {
        let height = 2 * i32::from(area.height);
        Region::new(Point::default(), area.width.into(), height)
    }

    pub fn clip_to(&mut self, region: Region) {
        self.clip = region.within(Self::whole(self.area));
    }

    fn index(&self, point: Point) -> usize {
        (point.y * i32::from(self.area.width) + point.x) as usize
    }

    fn indices(&self, region: Region) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let Region { start, end } = region.within(self.clip);
        let width = i32::from(self.area.width);
        let rows = (start.y..end.y).filter(move |_| start.x < end.x);
        rows.map(move |y| (y * width + start.x) as usize..(y * width + end.x) as usize)
    }

    pub fn fill_ground(&mut self, region: Region, paint: Paint) {
        for row in self.indices(region) {
            self.paints[row].fill(paint);
        }
    }

    /// Repeats the first so many rows of the clip all the way down it.
    pub fn repeat_ground(&mut self, rows: i32) {
        let distance = (rows * i32::from(self.area.width)) as usize;
        for row in self.indices(self.clip).skip(rows as usize) {
            self.paints
                .copy_within(row.start - distance..row.end - distance, row.start);
        }
    }

    pub fn fill_solid(&mut self, region: Region, paint: Paint) {
        for row in self.indices(region) {
            self.paints[row.clone()].fill(paint);
            self.is_solid[row].fill(true);
        }
    }

    /// Leaves what is solid already as it is.
    pub fn fill_behind(&mut self, region: Region, paint: Paint) {
        self.glow(region, paint);
        for row in self.indices(region) {
            self.is_solid[row].fill(true);
        }
    }

    /// Only where there is nothing solid.
    pub fn glow(&mut self, region: Region, paint: Paint) {
        for index in self.indices(region).flatten() {
            if !self.is_solid[index] {
                self.paints[index] = paint;
            }
        }
    }

    /// Glows on every second pixel, which cannot be taken for a wall.
    pub fn speckle(&mut self, region: Region, paint: Paint) {
        for point in region
            .within(self.clip)
            .points()
            .filter(|point| (point.x + point.y) % 2 == 0)
        {
            self.glow(Region::square(point, 1), paint);
        }
    }

    /// Only if there is nothing solid under any of it.
    pub fn write_on_ground(&mut self, start: Point, text: &str, ink: Paint) {
        let length = text.chars().count() as i32;
        let points = Region::new(start, length, 1).points();
        if points
            .into_iter()
            .all(|point| self.solid_halves(point) == Some(0))
        {
            self.write(start, text, ink);
        }
    }

    /// Only if it is on something solid all over.
    pub fn write_on_solid(&mut self, start: Point, text: &str, ink: Paint) {
        let length = text.chars().count() as i32;
        let points = Region::new(start, length, 1).points();
        if points
            .into_iter()
            .all(|point| self.solid_halves(point) == Some(2))
        {
            self.write(start, text, ink);
        }
    }

    /// This finds the character that a pixel is in. There is none outside the clip.
    fn solid_halves(&self, point: Point) -> Option<usize> {
        let halves = [point.y & !1, point.y | 1].map(|y| Point { y, ..point });
        let is_solid = |half: &&Point| self.is_solid[self.index(**half)];
        let is_inside = halves.iter().all(|&half| self.clip.contains(half));
        is_inside.then(|| halves.iter().filter(is_solid).count())
    }

    /// Each character has the colour of its pixel in `start`'s row behind it.
    fn write(&mut self, start: Point, text: &str, ink: Paint) {
        for (x, character) in (start.x..).zip(text.chars()) {
            let style = CellStyle {
                foreground: ink,
                background: self.paints[self.index(Point { x, ..start })],
                bold: true,
                reversed: false,
            };
            for y in [start.y & !1, start.y | 1] {
                let index = self.index(Point::new(x, y));
                self.is_solid[index] = true;
            }
            let position = Position::new(self.area.x + x as u16, self.area.y + start.y as u16 / 2);
            self.marks.push(Mark {
                position,
                character,
                style,
            });
        }
    }

    pub fn show(self, canvas: &mut Canvas) {
        let width = usize::from(self.area.width).max(1);
        for (row, paints) in self.area.rows().zip(self.paints.chunks(2 * width)) {
            let (upper, lower) = paints.split_at(width);
            canvas.put_row(row, upper.iter().zip(lower).map(half_block));
        }
        for mark in self.marks {
            canvas.put(mark.position, mark.character, mark.style);
        }
    }
}

fn half_block((&upper, &lower): (&Paint, &Paint)) -> (char, CellStyle) {
    let style = CellStyle {
        background: upper,
        foreground: lower,
        ..CellStyle::PLAIN
    };
    (if upper == lower { ' ' } else { '▄' }, style)
}
