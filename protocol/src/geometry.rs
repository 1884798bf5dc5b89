//! Cells, directions and boards. The origin is top left, and walls lie just outside the board.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    invalid::{Invalid, require},
    limits::{MAX_SIDE, MIN_SIDE},
    text::parse_choice,
};

/// A position, written `[x, y]`. It may be off the board: that is where a head meets a wall.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "(i16, i16)", into = "(i16, i16)")]
pub struct Cell {
    pub x: i16,
    pub y: i16,
}

impl Cell {
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }
}

impl From<(i16, i16)> for Cell {
    fn from((x, y): (i16, i16)) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for (i16, i16) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    /// Clockwise, in the order of their numbers on the wire.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn anticlockwise(self) -> Self {
        self.clockwise().opposite()
    }

    pub fn opposite(self) -> Self {
        self.clockwise().clockwise()
    }
}

impl FromStr for Direction {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        parse_choice(text, &[Self::Up, Self::Down, Self::Left, Self::Right])
    }
}

/// Rows and columns, each within the widest limits that any room has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "(u16, u16)", into = "(u16, u16)")]
pub struct BoardSize {
    rows: u8,
    cols: u8,
}

impl BoardSize {
    pub fn new(rows: u16, cols: u16) -> Result<Self, Invalid> {
        let sides = u16::from(MIN_SIDE)..=u16::from(MAX_SIDE);
        require!(
            sides.contains(&rows) && sides.contains(&cols),
            "a board is from {MIN_SIDE}x{MIN_SIDE} to {MAX_SIDE}x{MAX_SIDE}"
        );
        Ok(Self {
            rows: rows as u8,
            cols: cols as u8,
        })
    }

    /// A size written in the source.
    pub const fn of(rows: u8, cols: u8) -> Self {
        assert!(MIN_SIDE <= rows && rows <= MAX_SIDE);
        assert!(MIN_SIDE <= cols && cols <= MAX_SIDE);
        Self { rows, cols }
    }

    pub fn rows(self) -> i16 {
        self.rows.into()
    }

    pub fn cols(self) -> i16 {
        self.cols.into()
    }

    pub fn area(self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    pub fn centre(self) -> Cell {
        Cell::new(self.cols() / 2, self.rows() / 2)
    }

    /// How many rings of cells lie outside `cell`: 0 on the edge, negative off the board.
    #[inline]
    pub fn depth(self, cell: Cell) -> i16 {
        let from_right = (self.cols() - 1).saturating_sub(cell.x);
        let from_bottom = (self.rows() - 1).saturating_sub(cell.y);
        cell.x.min(cell.y).min(from_right).min(from_bottom)
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (0..self.cols()).contains(&cell.x) && (0..self.rows()).contains(&cell.y)
    }

    /// Where `cell` comes in [`Self::cells`].
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        if !self.contains(cell) {
            return None;
        }
        Some(cell.y as usize * usize::from(self.cols) + cell.x as usize)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows()).flat_map(move |y| (0..self.cols()).map(move |x| Cell { x, y }))
    }
}

impl TryFrom<(u16, u16)> for BoardSize {
    type Error = Invalid;

    fn try_from((rows, cols): (u16, u16)) -> Result<Self, Invalid> {
        Self::new(rows, cols)
    }
}

impl From<BoardSize> for (u16, u16) {
    fn from(size: BoardSize) -> Self {
        (size.rows.into(), size.cols.into())
    }
}

impl FromStr for BoardSize {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let malformed = || Invalid("write a size as ROWSxCOLS, such as 20x30".into());
        // A huge number is well formed, and is to be told the limits.
        let parse_side = |text: &str| match text.trim().parse::<u64>() {
            Ok(number) => Ok(u16::try_from(number).unwrap_or(u16::MAX)),
            Err(_) => Err(malformed()),
        };
        let (rows, cols) = text.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
        Self::new(parse_side(rows)?, parse_side(cols)?)
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// A size, and whether its edges join up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub size: BoardSize,
    pub wrap: bool,
}

impl Board {
    /// The cell next to `from`, which is off the board if a wall is in the way.
    #[inline]
    pub fn step(self, from: Cell, direction: Direction) -> Cell {
        match direction {
            Direction::Up => self.shift(from, 0, -1),
            Direction::Right => self.shift(from, 1, 0),
            Direction::Down => self.shift(from, 0, 1),
            Direction::Left => self.shift(from, -1, 0),
        }
    }

    /// The four cells next to `cell`, in the order of [`Direction::ALL`].
    #[inline]
    pub fn neighbours(self, cell: Cell) -> [Cell; 4] {
        Direction::ALL.map(|direction| self.step(cell, direction))
    }

    #[inline]
    pub fn shift(self, from: Cell, right: i16, down: i16) -> Cell {
        let to = Cell::new(from.x.saturating_add(right), from.y.saturating_add(down));
        if self.wrap && !self.size.contains(to) {
            return Cell::new(
                to.x.rem_euclid(self.size.cols()),
                to.y.rem_euclid(self.size.rows()),
            );
        }
        to
    }

    /// The cells straight ahead of `from`, without end.
    pub fn ray(self, from: Cell, direction: Direction) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(from), move |&cell| Some(self.step(cell, direction))).skip(1)
    }

    /// The step that leads from one cell to the other, if they are neighbours.
    #[inline]
    pub fn direction(self, from: Cell, to: Cell) -> Option<Direction> {
        Direction::ALL
            .into_iter()
            .find(|&direction| self.step(from, direction) == to)
    }

    /// The fewest steps between two cells of an empty board.
    pub fn distance(self, from: Cell, to: Cell) -> u16 {
        let across = self.shortest_way(from.x.abs_diff(to.x), self.size.cols);
        let down = self.shortest_way(from.y.abs_diff(to.y), self.size.rows);
        across + down
    }

    fn shortest_way(self, direct: u16, side: u8) -> u16 {
        let round_the_edge = direct.abs_diff(side.into());
        if self.wrap {
            direct.min(round_the_edge)
        } else {
            direct
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["15x30", "15X30", "15×30", " 15 x 30 ", "15x30\r\n"] {
            assert_eq!(text.parse(), Ok(BoardSize::of(15, 30)), "{text:?}");
        }
        for text in ["", "15", "15x", "ax9", "-5x9", "9x9x9"] {
            assert!(
                text.parse::<BoardSize>()
                    .unwrap_err()
                    .0
                    .contains("ROWSxCOLS"),
                "{text:?}"
            );
        }
    }

    #[test]
    fn sizes_stop_at_their_limits() {
        assert_eq!("4x250".parse(), Ok(BoardSize::of(4, 250)));
        for text in ["3x4", "4x3", "251x4", "4x251", "65540x10"] {
            assert!(
                text.parse::<BoardSize>()
                    .unwrap_err()
                    .0
                    .contains("4x4 to 250x250"),
                "{text}"
            );
        }
    }

    #[test]
    fn wrapping_joins_the_edges() {
        let walled = Board {
            size: BoardSize::of(4, 6),
            wrap: false,
        };
        let open = Board {
            wrap: true,
            ..walled
        };
        let corner = Cell::new(0, 0);
        let far = Cell::new(5, 3);
        assert_eq!(walled.step(corner, Direction::Left), Cell::new(-1, 0));
        assert_eq!(open.step(corner, Direction::Left), Cell::new(5, 0));
        assert_eq!(walled.distance(corner, far), 8);
        assert_eq!(open.distance(corner, far), 2);
    }
}
