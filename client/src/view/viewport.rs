//! The part of the board that is in sight, and where on the screen each cell of it is.

use ratatui::layout::{Position, Rect};
use snake_protocol::{BoardSize, Cell};

use super::canvas::WindowSize;

/// A cell is this many columns wide, so that it looks square.
pub const CELL_COLUMNS: u16 = 2;
/// The border takes one column or row on each side.
const BORDERS: u16 = 2;

/// What a whole board takes, with its border.
pub fn full_size(board: BoardSize) -> WindowSize {
    WindowSize {
        cols: CELL_COLUMNS * board.cols() as u16 + BORDERS,
        rows: board.rows() as u16 + BORDERS,
    }
}

#[derive(Clone, Copy)]
pub struct Viewport {
    /// With the border.
    pub area: Rect,
    pub board: BoardSize,
    /// The top left cell that is in sight.
    pub first: Cell,
    /// The bottom right.
    pub last: Cell,
}

impl Viewport {
    /// As much as fits in `area`, with `focus` as near to the middle as the edges allow.
    pub fn new(area: Rect, board: BoardSize, focus: Cell) -> Self {
        let cols_that_fit = area.width.saturating_sub(BORDERS) / CELL_COLUMNS;
        let rows_that_fit = area.height.saturating_sub(BORDERS);
        let (left, right) = visible_range(cols_that_fit, board.cols(), focus.x);
        let (top, bottom) = visible_range(rows_that_fit, board.rows(), focus.y);
        Self {
            area,
            board,
            first: Cell::new(left, top),
            last: Cell::new(right, bottom),
        }
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x)
            && (self.first.y..=self.last.y).contains(&cell.y)
    }

    pub fn centre(self) -> Cell {
        Cell::new(
            (self.first.x + self.last.x) / 2,
            (self.first.y + self.last.y) / 2,
        )
    }

    /// Where a cell starts on the screen. Any that is out of sight is somewhere on the border.
    pub fn locate(self, cell: Cell) -> Position {
        // Counted from the border, so the first cell in sight is at 1.
        let across = (cell.x.clamp(self.first.x - 1, self.last.x + 1) - self.first.x + 1) as u16;
        let down = (cell.y.clamp(self.first.y - 1, self.last.y + 1) - self.first.y + 1) as u16;
        // The left border is one column narrower than a cell.
        let column = (CELL_COLUMNS * across).saturating_sub(1);
        Position::new(self.area.x + column, self.area.y + down)
    }
}

/// The first and the last that are in sight, along one side of the board.
fn visible_range(space: u16, side: i16, focus: i16) -> (i16, i16) {
    let count = (space as i16).clamp(1, side);
    let first = (focus - count / 2).clamp(0, side - count);
    (first, first + count - 1)
}
