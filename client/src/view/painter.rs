//! Turns one screen after another into the fewest bytes that change the terminal between them.
//!
//! ratatui finds the changed cells. Its own backend is not used to write them: that repeats both
//! colours at every change of either, and obeys `NO_COLOR` for the whole process, where each SSH
//! visitor has a setting of their own.

use std::fmt::Write;

use ratatui::{
    buffer::{Buffer, Cell, CellWidth},
    layout::Rect,
    style::{Color, Modifier},
};

/// Past this, a window is drawn in its top left corner.
const LARGEST: (u16, u16) = (600, 260);

pub struct Painter {
    shown: Buffer,
    next: Buffer,
    colour: bool,
    /// What is on the terminal is not known.
    blank_first: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Pen {
    bold: bool,
    reversed: bool,
    paper: Option<u8>,
    ink: Option<u8>,
}

impl Painter {
    /// A size of 0, which some terminals report, is taken as 80×24.
    pub fn new(cols: u16, rows: u16, colour: bool) -> Self {
        let (cols, rows) = if cols == 0 || rows == 0 { (80, 24) } else { (cols, rows) };
        let blank = Buffer::empty(Rect::new(0, 0, cols.min(LARGEST.0), rows.min(LARGEST.1)));
        Self { shown: blank.clone(), next: blank, colour, blank_first: true }
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        *self = Self::new(cols, rows, self.colour);
    }

    /// Never empty, so that every call finds out whether the terminal is still there.
    pub fn paint(&mut self, draw: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        self.next.reset();
        draw(&mut self.next);
        let hidden = |x: u16, y: u16| x > 0 && self.next[(x - 1, y)].cell_width() > 1;
        let changed = self.shown.diff_iter(&self.next).filter(|&(x, y, _)| !hidden(x, y));
        let mut changes: Vec<_> =
            changed.map(|(x, y, cell)| (self.pen(cell), y, x, cell)).collect();
        // All of one colour together: a snake's new head and its neck cost one change of pen.
        changes.sort_by_key(|&(pen, ..)| pen);

        let mut out =
            String::from(if std::mem::take(&mut self.blank_first) { "\x1b[2J" } else { "" });
        let (mut held, mut cursor) = (Pen::default(), None);
        for (pen, y, x, cell) in changes {
            if cursor != Some((x, y)) {
                let _ = write!(out, "\x1b[{};{}H", y + 1, x + 1);
            }
            if pen != held {
                held.change_to(pen, &mut out);
            }
            out.push_str(cell.symbol());
            // Terminals disagree about how far anything but a single narrow character moves them.
            cursor = (cell.cell_width() == 1 && cell.symbol().chars().count() == 1)
                .then_some((x + 1, y));
        }
        out.push_str("\x1b[m");
        std::mem::swap(&mut self.shown, &mut self.next);
        out.into_bytes()
    }

    fn pen(&self, cell: &Cell) -> Pen {
        let index = |colour| {
            if let (Color::Indexed(index), true) = (colour, self.colour) {
                Some(index)
            } else {
                None
            }
        };
        let has = |modifier| cell.modifier.contains(modifier);
        Pen {
            bold: has(Modifier::BOLD),
            reversed: has(Modifier::REVERSED),
            paper: index(cell.bg),
            ink: index(cell.fg),
        }
    }
}

impl Pen {
    fn change_to(&mut self, new: Self, out: &mut String) {
        out.push_str("\x1b[");
        for (was, is, codes) in
            [(self.bold, new.bold, ["22;", "1;"]), (self.reversed, new.reversed, ["27;", "7;"])]
        {
            out.push_str(if was == is { "" } else { codes[usize::from(is)] });
        }
        for (was, is, layer) in [(self.ink, new.ink, 3), (self.paper, new.paper, 4)] {
            let _ = match is {
                _ if was == is => Ok(()),
                Some(index) => write!(out, "{layer}8;5;{index};"),
                None => write!(out, "{layer}9;"),
            };
        }
        out.pop();
        out.push('m');
        *self = new;
    }
}
