//! Turns one canvas after another into the fewest bytes that change the terminal between them.

use std::fmt::{self, Write};

use super::canvas::{Canvas, CellStyle, WindowSize};

/// Past this, a window is drawn in its top left corner.
const LARGEST: WindowSize = WindowSize {
    cols: 600,
    rows: 260,
};
const USUAL_FRAME_BYTES: usize = 512;

const CLEAR_SCREEN: &str = "\x1b[2J";
const RESET_STYLE: &str = "\x1b[m";

pub struct Renderer {
    size: WindowSize,
    /// Each SSH visitor has their own, where crossterm has one for the whole process.
    has_colour: bool,
    /// None while what is on the terminal is not known.
    on_screen: Option<Canvas>,
}

impl Renderer {
    /// A size of 0, which some terminals report, is taken as 80×24.
    pub fn new(reported: WindowSize, has_colour: bool) -> Self {
        let size = if reported.cols == 0 || reported.rows == 0 {
            WindowSize::STANDARD
        } else {
            WindowSize {
                cols: reported.cols.min(LARGEST.cols),
                rows: reported.rows.min(LARGEST.rows),
            }
        };
        Self {
            size,
            has_colour,
            on_screen: None,
        }
    }

    pub fn resize(&mut self, size: WindowSize) {
        *self = Self::new(size, self.has_colour);
    }

    /// The next frame will be drawn whole.
    pub fn forget_screen(&mut self) {
        self.on_screen = None;
    }

    /// Empty if nothing has changed.
    pub fn render(&mut self, draw: impl FnOnce(&mut Canvas)) -> Vec<u8> {
        let mut output = String::with_capacity(USUAL_FRAME_BYTES);
        let previous = self.on_screen.take().unwrap_or_else(|| {
            output.push_str(CLEAR_SCREEN);
            Canvas::new(self.size, self.has_colour)
        });
        let mut next = Canvas::new(self.size, self.has_colour);
        draw(&mut next);
        write_changes(&mut output, &previous, &next).expect("a String takes any write");
        self.on_screen = Some(next);
        output.into_bytes()
    }
}

fn write_changes(output: &mut String, previous: &Canvas, next: &Canvas) -> fmt::Result {
    let cols = usize::from(next.area.width);
    let mut current_style = CellStyle::PLAIN;
    let mut cursor = None;
    for (style, index) in changed_cells(previous, next) {
        let x = index % cols;
        let y = index / cols;
        move_cursor(output, cursor, (x, y))?;
        if style != current_style {
            write_style_change(output, current_style, style)?;
            current_style = style;
        }
        let cell = next.cells()[index];
        match cell.character() {
            Some(character) => output.push(character),
            None => output.push_str(next.long_symbol(cell)),
        }
        // Terminals disagree about how far anything but ASCII moves it, and about the last column.
        let is_ascii = cell
            .character()
            .is_some_and(|character| character.is_ascii());
        cursor = (is_ascii && x + 1 < cols).then_some((x + 1, y));
    }
    if current_style != CellStyle::PLAIN {
        output.push_str(RESET_STYLE);
    }
    Ok(())
}

/// From a column and row, if they are known, to another. A snake's neck is beside its head, so the
/// short moves are the usual ones.
fn move_cursor(
    output: &mut String,
    from: Option<(usize, usize)>,
    (x, y): (usize, usize),
) -> fmt::Result {
    const BACKSPACES: &str = "\x08\x08\x08\x08";
    let back_from = |from_x: usize| BACKSPACES.get(..from_x.checked_sub(x)?);
    let step = from.and_then(|(from_x, from_y)| Some((back_from(from_x)?, from_y)));
    match (step, from) {
        (Some((back, from_y)), _) if from_y == y => write!(output, "{back}"),
        (Some((back, from_y)), _) if from_y == y + 1 => write!(output, "\x1b[A{back}"),
        (Some((back, from_y)), _) if from_y + 1 == y => write!(output, "\x1b[B{back}"),
        (_, Some((from_x, from_y))) if from_y == y => match x.checked_sub(from_x) {
            Some(ahead) => write!(output, "\x1b[{ahead}C"),
            None => write!(output, "\x1b[{}D", from_x - x),
        },
        _ => write!(output, "\x1b[{};{}H", y + 1, x + 1),
    }
}

/// The style and index of each. All of one style are together, so that a snake's new head and its
/// neck cost one change of style.
fn changed_cells(previous: &Canvas, next: &Canvas) -> Vec<(CellStyle, usize)> {
    let mut changes = Vec::new();
    for (index, (old, new)) in previous.cells().iter().zip(next.cells()).enumerate() {
        if new != old {
            let style = if next.has_colour {
                new.style
            } else {
                new.style.without_colour()
            };
            changes.push((style, index));
        }
    }
    changes.sort_unstable();
    // Each background starts with the foreground that the last one ended with, if it has that.
    let mut foreground = 0;
    for run in changes.chunk_by_mut(|(one, _), (other, _)| one.background == other.background) {
        run.sort_by_key(|(style, _)| style.foreground != foreground);
        foreground = run[run.len() - 1].0.foreground;
    }
    changes
}

/// One SGR sequence, with a parameter for each thing that differs.
fn write_style_change(output: &mut String, old: CellStyle, new: CellStyle) -> fmt::Result {
    output.push_str("\x1b[");
    if new.bold != old.bold {
        output.push_str(if new.bold { "1;" } else { "22;" });
    }
    if new.reversed != old.reversed {
        output.push_str(if new.reversed { "7;" } else { "27;" });
    }
    if new.foreground != old.foreground {
        match new.foreground {
            0 => output.push_str("39;"),
            index => write!(output, "38;5;{index};")?,
        }
    }
    if new.background != old.background {
        match new.background {
            0 => output.push_str("49;"),
            index => write!(output, "48;5;{index};")?,
        }
    }
    // The last separator gives way to the terminator.
    output.pop();
    output.push('m');
    Ok(())
}
