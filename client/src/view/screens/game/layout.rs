//! Where the parts of a game's screen go: a header, the board beside the scores, and a footer.

use ratatui::layout::Rect;

use crate::{
    app::game::crowd::is_crowd,
    link::snapshot::Snapshot,
    view::{
        board::viewport::{self, CELL_COLUMNS},
        look::Look,
        terminal::canvas::WindowSize,
    },
};

/// What the default board leaves of 80 columns.
const MIN_SIDEBAR_WIDTH: u16 = 18;
const MAX_SIDEBAR_WIDTH: u16 = 27;
/// The sidebar may be this wide beside a board whose cells have grown.
const MAX_WIDE_SIDEBAR_WIDTH: u16 = 40;
/// A scoreboard in large letters needs this much.
const MIN_WALL_SIDEBAR_WIDTH: u16 = 52;
const MAX_WALL_SIDEBAR_WIDTH: u16 = 84;
/// The scores and the news get this many rows even beside a small board.
const MIN_SIDEBAR_HEIGHT: u16 = 14;
/// The sidebar is left out rather than leave the board less than this.
const MIN_BOARD_WIDTH: u16 = 32;
const MAX_NEWS_ROWS_BELOW: u16 = 6;
const HEADER_AND_FOOTER_ROWS: u16 = 2;
const SMALLEST_WALL: WindowSize = WindowSize {
    cols: 140,
    rows: 36,
};

pub struct GameLayout {
    pub header_row: u16,
    pub board: Rect,
    pub cell_columns: u16,
    /// The board and the sidebar together are this wide.
    pub width: u16,
    pub sidebar: Option<Rect>,
    /// The sidebar is for large letters.
    pub is_wall: bool,
    /// The news goes here if the window has rows to spare and no room for a sidebar.
    pub news_below: Option<Rect>,
    /// In a window of one row, the footer shares the header's.
    pub footer_row: u16,
    /// Part of the board is out of sight.
    pub is_cropped: bool,
}

/// A spectator with a large window is taken to be a screen on a wall.
pub fn is_wall_screen(window: Rect, snapshot: &Snapshot, look: &Look) -> bool {
    let is_large = window.width >= SMALLEST_WALL.cols && window.height >= SMALLEST_WALL.rows;
    let is_spectator = snapshot.you.is_none() && snapshot.personal.place_in_line.is_none();
    // Its scoreboard has no room for health.
    is_large && is_spectator && snapshot.rules.is_none() && look.has_half_blocks
}

impl GameLayout {
    pub fn new(window: Rect, snapshot: &Snapshot, look: &Look) -> Self {
        let is_alone = snapshot.solo && snapshot.players.len() < 2 && snapshot.round.is_none();
        let rows_for_board = window.height.saturating_sub(HEADER_AND_FOOTER_ROWS);
        let cell_columns = cell_size(window, snapshot, look, is_alone);
        let full_board = viewport::full_size(snapshot.board.size, cell_columns);

        let spare = window.width.saturating_sub(full_board.cols);
        // No wall holds a hall's board anyway, and its crowd wants to see who leads.
        let has_room = spare >= MIN_WALL_SIDEBAR_WIDTH || is_crowd(snapshot);
        let is_wall = is_wall_screen(window, snapshot, look) && has_room;
        let wanted = wanted_sidebar_width(spare, cell_columns, is_wall);
        let fits = window.width >= wanted + full_board.cols.min(MIN_BOARD_WIDTH);
        let sidebar_width = if fits && !is_alone { wanted } else { 0 };

        let columns_left = window.width - sidebar_width;
        let board_width = if full_board.cols <= columns_left {
            full_board.cols
        } else {
            columns_left - columns_left % CELL_COLUMNS
        };
        let board_height = full_board.rows.min(rows_for_board);
        let middle_height = if is_wall {
            rows_for_board
        } else if sidebar_width > 0 {
            board_height.max(MIN_SIDEBAR_HEIGHT).min(rows_for_board)
        } else if snapshot.solo {
            board_height
        } else {
            (board_height + MAX_NEWS_ROWS_BELOW).min(rows_for_board)
        };

        // All of it together is centred in the window.
        let width = board_width + sidebar_width;
        let height = (middle_height + HEADER_AND_FOOTER_ROWS).min(window.height);
        let left = (window.width - width).div_ceil(2);
        let top = (window.height - height).div_ceil(2);

        let spare_rows = middle_height - board_height;
        let board_top = top + 1 + if is_wall { spare_rows / 2 } else { 0 };
        let board = Rect::new(left, board_top, board_width, board_height).intersection(window);
        let gap = u16::from(sidebar_width > MIN_SIDEBAR_WIDTH) + u16::from(is_wall);
        let sidebar = Rect::new(
            board.right() + gap,
            top + 1,
            sidebar_width - gap - u16::from(look.is_smooth && gap == 1),
            middle_height,
        );
        let below = Rect::new(left, board.bottom(), board_width, spare_rows);
        Self {
            header_row: top,
            board,
            cell_columns,
            width,
            sidebar: (sidebar_width > 0).then_some(sidebar),
            is_wall,
            news_below: (sidebar_width == 0 && spare_rows > 0).then_some(below),
            footer_row: top + height - 1,
            is_cropped: board_width < full_board.cols || board_height < full_board.rows,
        }
    }
}

/// `spare` is what the whole board would leave of the window.
fn wanted_sidebar_width(spare: u16, cell_columns: u16, is_wall: bool) -> u16 {
    if is_wall {
        spare.clamp(MIN_WALL_SIDEBAR_WIDTH, MAX_WALL_SIDEBAR_WIDTH)
    } else if cell_columns == CELL_COLUMNS {
        spare.clamp(MIN_SIDEBAR_WIDTH, MAX_SIDEBAR_WIDTH)
    } else {
        spare.clamp(MIN_SIDEBAR_WIDTH, MAX_WIDE_SIDEBAR_WIDTH)
    }
}

/// A wall gives up some of its board for large letters, unless that leaves only the smallest cells.
fn cell_size(window: Rect, snapshot: &Snapshot, look: &Look, is_alone: bool) -> u16 {
    let largest_beside = |sidebar_width| largest_cell(window, snapshot, look, sidebar_width);
    let beside_large_letters = largest_beside(MIN_WALL_SIDEBAR_WIDTH);
    let is_smooth_wall = look.is_smooth && is_wall_screen(window, snapshot, look);
    if is_smooth_wall && beside_large_letters > CELL_COLUMNS {
        return beside_large_letters;
    }
    largest_beside(if is_alone { 0 } else { MIN_SIDEBAR_WIDTH })
}

/// Its width in columns. Cells grow for as long as the whole board fits beside a sidebar.
fn largest_cell(window: Rect, snapshot: &Snapshot, look: &Look, sidebar_width: u16) -> u16 {
    let fits = |&cell_columns: &u16| {
        let board = viewport::full_size(snapshot.board.size, cell_columns);
        board.cols + sidebar_width <= window.width
            && board.rows + HEADER_AND_FOOTER_ROWS <= window.height
    };
    // Symbols need whole rows, and keep their size in a standard window.
    let standard = WindowSize::STANDARD;
    let is_large = window.width > standard.cols && window.height > standard.rows;
    let is_allowed = |cell_columns: &u16| {
        look.is_smooth || (is_large && !look.is_minimal && cell_columns.is_multiple_of(2))
    };
    let sizes = (CELL_COLUMNS..).take_while(fits).filter(is_allowed);
    sizes.last().unwrap_or(CELL_COLUMNS)
}
