//! A screenful of cells, at 16 bytes each. ratatui's buffer takes 48, which is too much to fill
//! and compare for every SSH visitor at every frame, so its widgets draw small patches onto this.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::Duration,
};

use ratatui::{
    buffer::{Buffer, CellWidth},
    layout::{Position, Rect},
    style::{Color, Modifier, Style},
    text::Line,
};

use super::paint::Paint;
use crate::{
    app::appearance::Theme,
    view::{colour_depth::ColourDepth, look::Look},
};

/// The symbol of the right half of a wide one.
const CONTINUATION: u32 = 0;
/// This bit is set in a symbol that is a hash, which puts it past all characters.
const HASH_FLAG: u32 = 1 << 31;
const BLANK: ScreenCell = ScreenCell {
    symbol: ' ' as u32,
    style: CellStyle::PLAIN,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WindowSize {
    pub cols: u16,
    pub rows: u16,
}

impl WindowSize {
    pub const STANDARD: Self = Self { cols: 80, rows: 24 };
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellStyle {
    pub bold: bool,
    pub reversed: bool,
    pub background: Paint,
    pub foreground: Paint,
}

impl CellStyle {
    pub const PLAIN: Self = Self {
        bold: false,
        reversed: false,
        background: Paint::DEFAULT,
        foreground: Paint::DEFAULT,
    };
}

impl From<Style> for CellStyle {
    fn from(style: Style) -> Self {
        Self {
            bold: style.add_modifier.contains(Modifier::BOLD),
            reversed: style.add_modifier.contains(Modifier::REVERSED),
            background: style.bg.map_or(Paint::DEFAULT, Paint::of),
            foreground: style.fg.map_or(Paint::DEFAULT, Paint::of),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScreenCell {
    /// A narrow character, [`CONTINUATION`], or the hash of any other symbol.
    symbol: u32,
    pub style: CellStyle,
}

impl ScreenCell {
    /// The cell's character, if it is a single narrow one.
    pub fn character(self) -> Option<char> {
        if self.is_continuation() {
            return None;
        }
        char::from_u32(self.symbol)
    }

    fn is_continuation(self) -> bool {
        self.symbol == CONTINUATION
    }
}

pub struct Canvas {
    pub area: Rect,
    pub colours: ColourDepth,
    /// Whether there can be another picture before the next tick.
    pub draws_between_ticks: bool,
    pub look: &'static Look,
    /// How soon this picture will be out of date, if nothing happens meanwhile.
    pub changes_after: Option<Duration>,
    /// The cells are in rows, from the top.
    cells: Vec<ScreenCell>,
    /// Wide symbols, and those of several characters, by their hashes.
    long_symbols: Vec<(u32, String)>,
}

impl Canvas {
    pub fn new(size: WindowSize, colours: ColourDepth) -> Self {
        let area = Rect::new(0, 0, size.cols, size.rows);
        Self {
            area,
            colours,
            draws_between_ticks: false,
            look: Look::of(Theme::default(), colours),
            changes_after: None,
            cells: vec![BLANK; area.area() as usize],
            long_symbols: Vec::new(),
        }
    }

    /// Whether the canvas is dark, whatever the terminal's own background is.
    pub fn has_paper(&self) -> bool {
        self.look.is_smooth
    }

    /// The character must be one column wide.
    pub fn put(&mut self, position: Position, character: char, style: CellStyle) {
        self.set(
            position,
            ScreenCell {
                symbol: character.into(),
                style,
            },
        );
    }

    /// This is faster than [`Self::put`] for each in turn, and keeps none of the old background.
    pub fn put_row(&mut self, row: Rect, characters: impl Iterator<Item = (char, CellStyle)>) {
        let row = row.intersection(self.area);
        if row.is_empty() {
            return;
        }
        // These deal with any wide symbol that an end would cut.
        self.set(row.as_position(), BLANK);
        self.set(Position::new(row.right() - 1, row.y), BLANK);
        let start = self.index_of(row.as_position());
        let cells = &mut self.cells[start..start + usize::from(row.width)];
        for (cell, (character, style)) in cells.iter_mut().zip(characters) {
            let symbol = character.into();
            *cell = ScreenCell { symbol, style };
        }
    }

    /// Where there is paper, gives an area a background that text which is drawn there will keep.
    pub fn tint(&mut self, area: Rect, background: Color) {
        if !self.has_paper() {
            return;
        }
        for position in area.intersection(self.area).positions() {
            let index = self.index_of(position);
            self.cells[index].style.background = Paint::of(background);
        }
    }

    /// Draws as much of a line as fits in the top row of `area`. The line's own background fills the row.
    pub fn draw_line(&mut self, area: Rect, line: &Line) {
        let area = area.intersection(self.area);
        if area.is_empty() {
            return;
        }
        if let Some(colour) = line.style.bg {
            self.tint(Rect { height: 1, ..area }, colour);
        }
        let mut position = area.as_position();
        let mut put_next = |symbol: &str, width: u16, style| {
            let end = position.x.saturating_add(width);
            if width > 0 && end <= area.right() {
                self.put_symbol(position, symbol, width, style);
            }
            position.x = end;
        };
        for span in &line.spans {
            let style = line.style.patch(span.style).into();
            // Finding graphemes and their widths is slow, and ASCII has no need of it.
            if span.content.is_ascii() {
                for index in 0..span.content.len() {
                    put_next(&span.content[index..=index], 1, style);
                }
            } else {
                for grapheme in span.styled_graphemes(Style::new()) {
                    put_next(grapheme.symbol, grapheme.symbol.cell_width(), style);
                }
            }
        }
    }

    /// Draws as many as fit, from the top.
    pub fn draw_lines(&mut self, area: Rect, lines: &[Line]) {
        for (row, line) in area.rows().zip(lines) {
            self.draw_line(row, line);
        }
    }

    pub fn draw_centered(&mut self, y: u16, line: &Line) {
        let x = self.area.width.saturating_sub(line.width() as u16) / 2;
        self.draw_line(Rect { x, y, ..self.area }, line);
    }

    /// Replaces `area` with whatever ratatui's widgets draw in a buffer that covers it.
    pub fn patch(&mut self, area: Rect, draw: impl FnOnce(&mut Buffer)) {
        let mut buffer = Buffer::empty(area.intersection(self.area));
        draw(&mut buffer);
        // The cells that a wide symbol covers are still in the buffer, and must be passed over.
        let mut covered = 0;
        for (position, cell) in buffer.area.positions().zip(&buffer.content) {
            if covered > 0 {
                covered -= 1;
                continue;
            }
            let width = cell.cell_width().max(1);
            self.put_symbol(position, cell.symbol(), width, cell.style().into());
            covered = width - 1;
        }
    }

    pub fn clear_row(&mut self, y: u16) {
        for x in 0..self.area.width {
            self.set(Position::new(x, y), BLANK);
        }
    }

    fn put_symbol(&mut self, position: Position, symbol: &str, width: u16, style: CellStyle) {
        if width == 1
            && let Ok(character) = symbol.parse()
        {
            self.put(position, character, style);
            return;
        }
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(symbol) as u32 | HASH_FLAG;
        self.long_symbols.push((hash, symbol.into()));
        self.set(
            position,
            ScreenCell {
                symbol: hash,
                style,
            },
        );
        for x in position.x + 1..position.x + width {
            self.set(
                Position { x, ..position },
                ScreenCell {
                    symbol: CONTINUATION,
                    style,
                },
            );
        }
    }

    fn index_of(&self, position: Position) -> usize {
        usize::from(position.y) * usize::from(self.area.width) + usize::from(position.x)
    }

    fn set(&mut self, position: Position, mut cell: ScreenCell) {
        if !self.area.contains(position) {
            return;
        }
        let index = self.index_of(position);
        if self.has_paper() && cell.style.background == Paint::DEFAULT {
            cell.style.background = self.cells[index].style.background;
        }
        // Half of a wide symbol cannot be shown, so the other half goes too.
        if self.cells[index].is_continuation() {
            self.cells[index - 1] = BLANK;
        }
        if let Some(next) = self.cells.get_mut(index + 1)
            && next.is_continuation()
        {
            *next = BLANK;
        }
        self.cells[index] = cell;
    }

    // These read the finished picture, and are not for drawing with.

    /// The cells, row by row.
    pub fn cells(&self) -> &[ScreenCell] {
        &self.cells
    }

    /// What to write for a cell that is not one narrow character.
    pub fn long_symbol(&self, cell: ScreenCell) -> &str {
        let found = self
            .long_symbols
            .iter()
            .find(|(hash, _)| *hash == cell.symbol);
        found.map_or("", |(_, symbol)| symbol)
    }

    /// The narrow characters of each row, without their styles.
    pub fn plain_lines(&self) -> Vec<String> {
        let text_of = |row: &[ScreenCell]| row.iter().filter_map(|cell| cell.character()).collect();
        self.cells
            .chunks(self.area.width.into())
            .map(text_of)
            .collect()
    }
}

/// Splits rows off the top of an area.
pub fn take_rows(area: &mut Rect, count: u16) -> Rect {
    let height = count.min(area.height);
    let taken = Rect { height, ..*area };
    area.y += height;
    area.height -= height;
    taken
}
