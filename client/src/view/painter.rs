//! Turns one screen after another into the fewest bytes that change the terminal between them.

use std::fmt::Write;

use super::canvas::{Canvas, Pen};

/// Past this, a window is drawn in its top left corner.
const LARGEST: (u16, u16) = (600, 260);

pub struct Painter {
    size: (u16, u16),
    /// None while what is on the terminal is not known.
    shown: Option<Canvas>,
    /// Each SSH visitor has their own, where crossterm has one for the whole process.
    colour: bool,
}

impl Painter {
    /// A size of 0, which some terminals report, is taken as 80×24.
    pub fn new(cols: u16, rows: u16, colour: bool) -> Self {
        let (cols, rows) = if cols == 0 || rows == 0 {
            (80, 24)
        } else {
            (cols, rows)
        };
        Self {
            size: (cols.min(LARGEST.0), rows.min(LARGEST.1)),
            shown: None,
            colour,
        }
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        *self = Self::new(cols, rows, self.colour);
    }

    /// Empty if nothing has changed.
    pub fn paint(&mut self, draw: impl FnOnce(&mut Canvas)) -> Vec<u8> {
        let (cols, rows) = self.size;
        let mut out = String::with_capacity(512);
        let shown = self.shown.get_or_insert_with(|| {
            out.push_str("\x1b[2J");
            Canvas::new(cols, rows)
        });
        let mut next = Canvas::new(cols, rows);
        draw(&mut next);

        let differing = next
            .marks
            .iter()
            .zip(&shown.marks)
            .enumerate()
            .filter(|(_, (new, old))| new != old);
        let pen = |pen| {
            if self.colour {
                pen
            } else {
                Pen {
                    paper: 0,
                    ink: 0,
                    ..pen
                }
            }
        };
        let mut changes: Vec<_> = differing
            .map(|(index, (new, _))| (pen(new.pen), index))
            .collect();
        // All of one colour together: a snake's new head and its neck cost one change of pen.
        changes.sort_unstable();

        let (mut held, mut cursor) = (Pen::default(), None);
        for (pen, index) in changes {
            let (mark, x, y) = (
                next.marks[index],
                index % usize::from(cols),
                index / usize::from(cols),
            );
            if cursor != Some((x, y)) {
                let _ = write!(out, "\x1b[{};{}H", y + 1, x + 1);
            }
            if pen != held {
                change_pen(std::mem::replace(&mut held, pen), pen, &mut out);
            }
            match mark.character() {
                Some(character) => out.push(character),
                None => out.push_str(next.other(mark)),
            }
            // Terminals disagree about how far anything but a single narrow character moves them.
            cursor = mark.character().map(|_| (x + 1, y));
        }
        *shown = next;
        (out + if held == Pen::default() { "" } else { "\x1b[m" }).into_bytes()
    }
}

fn change_pen(old: Pen, new: Pen, out: &mut String) {
    out.push_str("\x1b[");
    for (was, is, codes) in [
        (old.bold, new.bold, ["22;", "1;"]),
        (old.reversed, new.reversed, ["27;", "7;"]),
    ] {
        out.push_str(if was == is {
            ""
        } else {
            codes[usize::from(is)]
        });
    }
    for (was, is, layer) in [(old.ink, new.ink, 3), (old.paper, new.paper, 4)] {
        let _ = match is {
            _ if was == is => Ok(()),
            0 => write!(out, "{layer}9;"),
            index => write!(out, "{layer}8;5;{index};"),
        };
    }
    out.pop();
    out.push('m');
}
