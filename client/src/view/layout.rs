//! Where the parts of a game's screen go: a header, the board beside the scores, and a footer.

use ratatui::layout::Rect;

use super::viewport::{self, CELL_COLUMNS};
use crate::snapshot::Snapshot;

/// What the default board leaves of 80 columns.
const MIN_SIDEBAR_WIDTH: u16 = 18;
const MAX_SIDEBAR_WIDTH: u16 = 27;
/// The scores and the news get this many rows even beside a small board.
const MIN_SIDEBAR_HEIGHT: u16 = 14;
/// The sidebar is left out rather than leave the board less than this.
const MIN_BOARD_WIDTH: u16 = 32;
const HEADER_AND_FOOTER_ROWS: u16 = 2;

pub struct GameLayout {
    pub header_row: u16,
    pub board: Rect,
    pub sidebar: Option<Rect>,
    /// In a window of one row it is the header's.
    pub footer_row: u16,
    /// Part of the board is out of sight.
    pub is_cropped: bool,
}

impl GameLayout {
    pub fn new(window: Rect, snapshot: &Snapshot) -> Self {
        let full_board = viewport::full_size(snapshot.board.size);
        let sidebar_width = sidebar_width(window.width, full_board.cols, snapshot);
        let whole_cells = (window.width - sidebar_width) / CELL_COLUMNS;
        let board_width = full_board.cols.min(whole_cells * CELL_COLUMNS);
        let rows_for_board = window.height.saturating_sub(HEADER_AND_FOOTER_ROWS);
        let board_height = full_board.rows.min(rows_for_board);
        let middle_height = if sidebar_width > 0 {
            board_height.max(MIN_SIDEBAR_HEIGHT).min(rows_for_board)
        } else {
            board_height
        };

        // All of it together is centred in the window.
        let width = board_width + sidebar_width;
        let height = (middle_height + HEADER_AND_FOOTER_ROWS).min(window.height);
        let left = (window.width - width).div_ceil(2);
        let top = (window.height - height).div_ceil(2);

        let board = Rect::new(left, top + 1, board_width, board_height).intersection(window);
        let gap = u16::from(sidebar_width > MIN_SIDEBAR_WIDTH);
        let sidebar = Rect::new(
            board.right() + gap,
            board.y,
            sidebar_width - gap,
            middle_height,
        );
        Self {
            header_row: top,
            board,
            sidebar: (sidebar_width > 0).then_some(sidebar),
            footer_row: top + height - 1,
            is_cropped: board_width < full_board.cols || board_height < full_board.rows,
        }
    }
}

/// 0 if there is to be no sidebar.
fn sidebar_width(window_width: u16, board_width: u16, snapshot: &Snapshot) -> u16 {
    let is_alone = snapshot.solo && snapshot.players.len() < 2 && snapshot.round.is_none();
    let spare = window_width.saturating_sub(board_width);
    let width = spare.clamp(MIN_SIDEBAR_WIDTH, MAX_SIDEBAR_WIDTH);
    let fits = window_width >= width + board_width.min(MIN_BOARD_WIDTH);
    if fits && !is_alone { width } else { 0 }
}
