//! A screenful of cells, at eight bytes each. ratatui's buffer takes 48, which is too much to fill
//! and compare for every SSH visitor at every frame, so its widgets draw small patches onto this.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use ratatui::{
    buffer::{Buffer, CellWidth},
    layout::{Position, Rect},
    style::{Color, Modifier, Style},
    text::Line,
};

/// Colours are places in the 256-colour palette, with 0 for the terminal's own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pen {
    pub bold: bool,
    pub reversed: bool,
    pub paper: u8,
    pub ink: u8,
}

impl From<Style> for Pen {
    fn from(style: Style) -> Self {
        let index = |colour| {
            if let Some(Color::Indexed(index)) = colour {
                index
            } else {
                0
            }
        };
        let has = |modifier| style.add_modifier.contains(modifier);
        Self {
            bold: has(Modifier::BOLD),
            reversed: has(Modifier::REVERSED),
            paper: index(style.bg),
            ink: index(style.fg),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    /// A narrow character, [`COVERED`], or past all characters, the hash of any other symbol.
    symbol: u32,
    pub pen: Pen,
}

/// The right half of a wide symbol.
const COVERED: u32 = 0;
const BLANK: Mark = Mark {
    symbol: ' ' as u32,
    pen: Pen {
        bold: false,
        reversed: false,
        paper: 0,
        ink: 0,
    },
};

impl Mark {
    /// None unless it is one narrow character.
    pub fn character(self) -> Option<char> {
        char::from_u32(self.symbol).filter(|_| self.symbol != COVERED)
    }
}

pub struct Canvas {
    pub area: Rect,
    /// Row by row.
    pub(super) marks: Vec<Mark>,
    /// Wide symbols, and those of several characters, by their hashes.
    others: Vec<(u32, String)>,
}

impl Canvas {
    pub(super) fn new(cols: u16, rows: u16) -> Self {
        let area = Rect::new(0, 0, cols, rows);
        Self {
            area,
            marks: vec![BLANK; area.area() as usize],
            others: Vec::new(),
        }
    }

    fn index(&self, at: Position) -> Option<usize> {
        let Rect { width, height, .. } = self.area;
        (at.x < width && at.y < height)
            .then(|| usize::from(at.y) * usize::from(width) + usize::from(at.x))
    }

    pub(super) fn pen(&self, at: Position) -> Option<Pen> {
        Some(self.marks[self.index(at)?].pen)
    }

    /// What to write for a mark that is not one narrow character.
    pub(super) fn other(&self, mark: Mark) -> &str {
        self.others
            .iter()
            .find(|other| other.0 == mark.symbol)
            .map_or("", |other| &other.1)
    }

    /// The character must be one column wide.
    pub(super) fn put(&mut self, at: Position, character: char, pen: Pen) {
        self.set(
            at,
            Mark {
                symbol: character.into(),
                pen,
            },
        );
    }

    fn set(&mut self, at: Position, mark: Mark) {
        let Some(index) = self.index(at) else { return };
        // Half of a wide symbol cannot be shown.
        if self.marks[index].symbol == COVERED {
            self.marks[index - 1] = BLANK;
        }
        if let Some(next) = self
            .marks
            .get_mut(index + 1)
            .filter(|next| next.symbol == COVERED)
        {
            *next = BLANK;
        }
        self.marks[index] = mark;
    }

    fn put_symbol(&mut self, at: Position, symbol: &str, width: u16, pen: Pen) {
        if let (Ok(character), 1) = (symbol.parse(), width) {
            return self.put(at, character, pen);
        }
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(symbol) as u32 | 1 << 31;
        self.others.push((hash, symbol.into()));
        self.set(at, Mark { symbol: hash, pen });
        (1..width).for_each(|right| {
            self.set(
                Position::new(at.x + right, at.y),
                Mark {
                    symbol: COVERED,
                    pen,
                },
            )
        });
    }

    /// As much of a line as fits in the top row of `area`.
    pub fn line(&mut self, area: Rect, line: &Line) {
        let area = area.intersection(self.area);
        let mut at = area.as_position();
        let mut put = |symbol: &str, width: u16, pen| {
            if width > 0 && at.x + width <= area.right() && !area.is_empty() {
                self.put_symbol(at, symbol, width, pen);
            }
            at.x = at.x.saturating_add(width).min(area.right());
        };
        for span in &line.spans {
            let pen = line.style.patch(span.style).into();
            match span.content.is_ascii() {
                true => span
                    .content
                    .split_inclusive(|_| true)
                    .for_each(|symbol| put(symbol, 1, pen)),
                false => span
                    .styled_graphemes(Style::new())
                    .for_each(|it| put(it.symbol, it.symbol.cell_width(), pen)),
            }
        }
    }

    pub(super) fn centered(&mut self, y: u16, line: &Line) {
        let x = self.area.width.saturating_sub(line.width() as u16) / 2;
        self.line(Rect { x, y, ..self.area }, line);
    }

    /// Replaces `area` with whatever ratatui's widgets draw in a buffer that covers it.
    pub(super) fn patch(&mut self, area: Rect, draw: impl FnOnce(&mut Buffer)) {
        let mut buffer = Buffer::empty(area.intersection(self.area));
        draw(&mut buffer);
        let mut cells = buffer.area.positions().zip(&buffer.content);
        while let Some((at, cell)) = cells.next() {
            let width = cell.cell_width().max(1);
            self.put_symbol(at, cell.symbol(), width, cell.style().into());
            cells.by_ref().take(usize::from(width) - 1).for_each(drop);
        }
    }
}
