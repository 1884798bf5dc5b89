//! Turns one canvas after another into the fewest bytes that change the terminal between them.

use std::{
    fmt::{self, Write},
    time::Duration,
};

use super::{
    canvas::{Canvas, CellStyle, ScreenCell, WindowSize},
    paint::{Layer, Paint, Palette},
};
use crate::view::colour_depth::ColourDepth;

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
    palette: Palette,
    pub draws_between_ticks: bool,
    /// None while what is on the terminal is not known.
    on_screen: Option<Canvas>,
}

impl Renderer {
    /// A size of 0, which some terminals report, is taken as 80×24.
    pub fn new(reported: WindowSize, colours: ColourDepth) -> Self {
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
            palette: Palette::new(colours),
            draws_between_ticks: true,
            on_screen: None,
        }
    }

    pub fn resize(&mut self, size: WindowSize) {
        *self = Self::new(size, self.palette.colours);
    }

    /// The next frame will be drawn whole.
    pub fn forget_screen(&mut self) {
        self.on_screen = None;
    }

    /// How soon after it was drawn the last frame is out of date, if nothing happens meanwhile.
    pub fn changes_after(&self) -> Option<Duration> {
        self.on_screen.as_ref()?.changes_after
    }

    /// Empty if nothing has changed.
    pub fn render(&mut self, draw: impl FnOnce(&mut Canvas)) -> Vec<u8> {
        let colours = self.palette.colours;
        let mut pen = Pen {
            output: String::with_capacity(USUAL_FRAME_BYTES),
            colours,
            cols: self.size.cols.into(),
            style: CellStyle::PLAIN,
            cursor: None,
        };
        let previous = self.on_screen.take().unwrap_or_else(|| {
            pen.output.push_str(CLEAR_SCREEN);
            Canvas::new(self.size, colours)
        });
        let mut next = Canvas::new(self.size, colours);
        next.draws_between_ticks = self.draws_between_ticks;
        draw(&mut next);
        let changes = changed_cells(&previous, &next, &mut self.palette);
        write_changes(&mut pen, changes, &next).expect("a String takes any write");
        self.on_screen = Some(next);
        pen.output.into_bytes()
    }
}

/// The bytes so far, and the state that they leave the terminal in.
struct Pen {
    output: String,
    colours: ColourDepth,
    cols: usize,
    style: CellStyle,
    /// A column and a row, if they are known.
    cursor: Option<(usize, usize)>,
}

/// A cell's style, and its index.
type Change = (CellStyle, usize);

impl Pen {
    fn write(&mut self, (mut style, index): Change, symbol: &str) -> fmt::Result {
        if symbol == " " && !style.reversed {
            style.foreground = self.style.foreground;
        }
        let x = index % self.cols;
        let y = index / self.cols;
        move_cursor(&mut self.output, self.cursor, (x, y))?;
        if style != self.style {
            self.change_style(style)?;
        }
        self.output.push_str(symbol);
        // Terminals disagree about how far other symbols move it, and about the last column.
        let is_narrow = symbol.len() == 1 || symbol == "▄";
        self.cursor = (is_narrow && x + 1 < self.cols).then_some((x + 1, y));
        Ok(())
    }

    /// One SGR sequence, with a parameter for each thing that differs.
    fn change_style(&mut self, new: CellStyle) -> fmt::Result {
        let old = std::mem::replace(&mut self.style, new);
        let output = &mut self.output;
        output.push_str("\x1b[");
        if new.bold != old.bold {
            output.push_str(if new.bold { "1;" } else { "22;" });
        }
        if new.reversed != old.reversed {
            output.push_str(if new.reversed { "7;" } else { "27;" });
        }
        if new.foreground != old.foreground {
            new.foreground
                .write(output, Layer::Foreground, self.colours)?;
        }
        if new.background != old.background {
            new.background
                .write(output, Layer::Background, self.colours)?;
        }
        // The last separator gives way to the terminator.
        output.pop();
        output.push('m');
        Ok(())
    }
}

/// Terminals disagree about the width of a long symbol, such as an emoji. So its cells are blanked
/// in case it is narrower, and the rest of its row comes after it in case it is wider.
fn write_changes(pen: &mut Pen, changes: Vec<Change>, next: &Canvas) -> fmt::Result {
    let cell_of = |(_, index): Change| next.cells()[index];
    let (long, mut narrow): (Vec<Change>, Vec<Change>) = changes
        .into_iter()
        .partition(|&change| is_long(cell_of(change)));
    for &change in &long {
        pen.write(change, " ")?;
    }
    for &change in &long {
        let symbol = next.long_symbol(cell_of(change));
        if !symbol.is_empty() {
            pen.write(change, symbol)?;
        }
    }
    group_by_style(&mut narrow);
    for change in narrow {
        let character = cell_of(change).character().unwrap_or(' ');
        pen.write(change, character.encode_utf8(&mut [0; 4]))?;
    }
    if pen.style != CellStyle::PLAIN {
        pen.output.push_str(RESET_STYLE);
    }
    Ok(())
}

fn is_long(cell: ScreenCell) -> bool {
    cell.character().is_none()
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

/// When a long symbol comes or goes, the rest of its row counts as changed too.
fn changed_cells(previous: &Canvas, next: &Canvas, palette: &mut Palette) -> Vec<Change> {
    let cols = usize::from(next.area.width);
    let mut changes = Vec::new();
    let has_same_paper = previous.has_paper() == next.has_paper();
    let mut in_doubt_until = if has_same_paper { 0 } else { usize::MAX };
    for (index, (&old, &new)) in previous.cells().iter().zip(next.cells()).enumerate() {
        let is_in_doubt = index < in_doubt_until;
        if new == old && !is_in_doubt {
            continue;
        }
        if is_long(old) || is_long(new) {
            in_doubt_until = in_doubt_until.max((index + 1).next_multiple_of(cols));
        }
        changes.push((as_shown(new.style, next, palette), index));
    }
    changes
}

fn as_shown(style: CellStyle, canvas: &Canvas, palette: &mut Palette) -> CellStyle {
    let mut shown = |paint, layer| {
        if canvas.has_paper() {
            palette.on_paper(paint, layer)
        } else {
            palette.plain(paint)
        }
    };
    CellStyle {
        foreground: shown(style.foreground, Layer::Foreground),
        background: shown(style.background, Layer::Background),
        ..style
    }
}

/// So that a snake's new head and its neck cost one change of style.
fn group_by_style(changes: &mut [Change]) {
    changes.sort_unstable();
    // Each background starts with the foreground that the last one ended with, if it has that.
    let mut foreground = Paint::DEFAULT;
    for run in changes.chunk_by_mut(|(one, _), (other, _)| one.background == other.background) {
        run.sort_by_key(|(style, _)| style.foreground != foreground);
        foreground = run[run.len() - 1].0.foreground;
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU16;

    use super::*;

    /// As in tmux, this terminal's heart is narrower than ours, and its family is wider.
    #[test]
    fn a_symbol_of_disputed_width_leaves_no_debris() {
        let [rows, cols] = [24, 80].map(|side| NonZeroU16::new(side).unwrap());
        let mut terminal = vt100::Parser::new(rows, cols, 0);
        let mut renderer = Renderer::new(WindowSize::STANDARD, ColourDepth::Indexed);
        let mut show = |text: &str| {
            let frame = renderer.render(|canvas| canvas.draw_line(canvas.area, &text.into()));
            let frame = String::from_utf8(frame).unwrap();
            terminal.process(frame.replace(['\u{fe0f}', '\u{200d}'], "").as_bytes());
            terminal.screen().contents().trim_end().to_owned()
        };
        show("abcdefgh");
        assert_eq!(show("❤️cdefgh"), "❤ cdefgh");
        assert!(show("👨‍👩‍👧cdefgh").ends_with("cdefgh"));
        assert_eq!(show("abcdefgh"), "abcdefgh");
    }
}
