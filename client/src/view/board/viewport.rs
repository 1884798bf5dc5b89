//! The part of the board that is in sight, and where on the screen each cell of it is.

use ratatui::layout::{Position, Rect};
use snake_protocol::{BoardSize, Cell};

use crate::view::terminal::canvas::WindowSize;

/// The columns of the smallest cell. A cell has half as many rows, so that it looks square.
pub const CELL_COLUMNS: u16 = 2;
/// The border takes one column or row on each side.
const BORDERS: u16 = 2;

/// What a whole board takes, with its border.
pub fn full_size(board: BoardSize, cell_columns: u16) -> WindowSize {
    WindowSize {
        cols: cell_columns * board.cols() as u16 + BORDERS,
        rows: (cell_columns * board.rows() as u16).div_ceil(2) + BORDERS,
    }
}

#[derive(Clone, Copy)]
pub struct Viewport {
    /// The area includes the border.
    pub area: Rect,
    pub board: BoardSize,
    /// The width of a cell. If it is odd, every other cell starts halfway down a row.
    pub cell_columns: u16,
    /// The top left cell that is in sight.
    pub first: Cell,
    /// The bottom right.
    pub last: Cell,
}

impl Viewport {
    /// It shows all that fits in `area`, with `focus` as near to the middle as the edges allow.
    pub fn new(area: Rect, board: BoardSize, cell_columns: u16, focus: Cell) -> Self {
        let cols_that_fit = area.width.saturating_sub(BORDERS) / cell_columns;
        let rows_that_fit = 2 * area.height.saturating_sub(BORDERS) / cell_columns;
        let (left, right) = visible_range(cols_that_fit, board.cols(), focus.x);
        let (top, bottom) = visible_range(rows_that_fit, board.rows(), focus.y);
        Self {
            area,
            board,
            cell_columns,
            first: Cell::new(left, top),
            last: Cell::new(right, bottom),
        }
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x)
            && (self.first.y..=self.last.y).contains(&cell.y)
    }

    pub fn is_whole_board(self) -> bool {
        let corner = Cell::new(self.board.cols() - 1, self.board.rows() - 1);
        self.contains(Cell::default()) && self.contains(corner)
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
        // The border is one character thick, whatever the size of a cell.
        let offset = |cells: u16, columns_to_one: u16| match cells {
            0 => 0,
            _ => 1 + (cells - 1) * self.cell_columns / columns_to_one,
        };
        Position::new(
            self.area.x + offset(across, 1),
            self.area.y + offset(down, 2),
        )
    }

    /// All that a cell covers, if it is in sight.
    pub fn area_of(self, cell: Cell) -> Rect {
        let Position { x, y } = self.locate(cell);
        Rect::new(x, y, self.cell_columns, self.cell_columns.div_ceil(2))
    }

    /// The cell under a position, unless that is on the border or outside it.
    pub fn cell_at(self, position: Position) -> Option<Cell> {
        let across = position.x.checked_sub(self.area.x + 1)? / self.cell_columns;
        let down = 2 * position.y.checked_sub(self.area.y + 1)? / self.cell_columns;
        let cell = Cell::new(self.first.x + across as i16, self.first.y + down as i16);
        self.contains(cell).then_some(cell)
    }
}

/// The first and the last that are in sight, along one side of the board.
fn visible_range(space: u16, side: i16, focus: i16) -> (i16, i16) {
    let count = (space as i16).clamp(1, side);
    let first = (focus - count / 2).clamp(0, side - count);
    (first, first + count - 1)
}
