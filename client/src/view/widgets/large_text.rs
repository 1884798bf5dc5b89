//! Letters that can be read from across a room: capitals five pixels high.

use ratatui::{
    layout::{Position, Rect},
    style::Style,
};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::view::{
    colour_depth::ColourDepth,
    terminal::{
        canvas::{Canvas, CellStyle},
        paint::Paint,
    },
    theme,
};

/// How much of the screen a pixel takes.
#[derive(Clone, Copy)]
pub struct Pixel {
    columns: u16,
    half_rows: u16,
}

impl Pixel {
    /// It is drawn with half blocks. The others need nothing but ASCII.
    pub const SMALL: Self = Self::new(1, 1);
    pub const NARROW: Self = Self::new(1, 2);
    pub const MEDIUM: Self = Self::new(2, 2);
    pub const LARGE: Self = Self::new(4, 4);

    const fn new(columns: u16, half_rows: u16) -> Self {
        Self { columns, half_rows }
    }

    /// A line of text takes this many rows.
    pub const fn rows(self) -> u16 {
        (LargeText::HEIGHT * self.half_rows).div_ceil(2)
    }
}

pub struct LargeText {
    /// The columns run from the left. In each, the lowest bit is the top pixel.
    columns: Vec<u8>,
    pixel: Pixel,
}

impl LargeText {
    /// The height is in the font's own pixels.
    pub const HEIGHT: u16 = 5;

    /// Accents are left off. None if the font lacks one of its characters even so.
    pub fn new(text: &str, pixel: Pixel) -> Option<Self> {
        let mut columns = Vec::new();
        for character in text
            .nfd()
            .filter(|&character| !is_combining_mark(character))
        {
            let start = columns.len() + usize::from(!columns.is_empty());
            for (y, row) in glyph(character)?.split(' ').enumerate() {
                columns.resize(start + row.len(), 0);
                for (x, _) in row.match_indices('#') {
                    columns[start + x] |= 1 << y;
                }
            }
        }
        Some(Self { columns, pixel })
    }

    /// The text is drawn with the first of these pixels at which it fits.
    pub fn fitting(text: &str, area: Rect, pixels: &[Pixel]) -> Option<Self> {
        let mut sizes = pixels.iter().filter_map(|&pixel| Self::new(text, pixel));
        sizes.find(|large| large.width() <= area.width && large.height() <= area.height)
    }

    pub fn width(&self) -> u16 {
        self.columns.len() as u16 * self.pixel.columns
    }

    pub fn height(&self) -> u16 {
        self.pixel.rows()
    }

    /// Only the pixels that are set are listed.
    pub fn pixels(&self) -> impl Iterator<Item = Position> {
        let all = Rect::new(0, 0, self.columns.len() as u16, Self::HEIGHT).positions();
        all.filter(|pixel| self.columns[usize::from(pixel.x)] >> pixel.y & 1 == 1)
    }

    /// Draws the text at the top of `area`.
    pub fn draw_centred(&self, canvas: &mut Canvas, area: Rect, style: Style) {
        let x = area.x + area.width.saturating_sub(self.width()) / 2;
        self.draw(canvas, Position::new(x, area.y), style);
    }

    pub fn draw(&self, canvas: &mut Canvas, top_left: Position, style: Style) {
        // Coloured letters are lit from above, where they are tall enough to show it.
        let is_shaded =
            canvas.has_paper() && canvas.colours == ColourDepth::Rgb && self.pixel.half_rows > 1;
        for x in 0..self.width() {
            let column = self.columns[usize::from(x / self.pixel.columns)];
            let is_set = |half_row: u16| column >> (half_row / self.pixel.half_rows) & 1 == 1;
            for y in 0..self.height() {
                let (character, style) = match [is_set(2 * y), is_set(2 * y + 1)] {
                    [true, true] => (' ', style.reversed()),
                    [true, false] => ('▀', style),
                    [false, true] => ('▄', style),
                    [false, false] => continue,
                };
                let position = Position::new(top_left.x + x, top_left.y + y);
                let mut style = CellStyle::from(style);
                if is_shaded && style.foreground != Paint::DEFAULT {
                    let from_middle = i32::from(2 * y + 1) * 100 / i32::from(self.height()) - 100;
                    let towards = if from_middle < 0 {
                        theme::WHITE
                    } else {
                        theme::PAPER
                    };
                    style.foreground = style
                        .foreground
                        .mix(Paint::of(towards), from_middle.abs() / 3);
                }
                canvas.put(position, character, style);
            }
        }
    }
}

/// Its rows from the top, with `#` for each pixel that is set.
fn glyph(character: char) -> Option<&'static str> {
    Some(match character.to_ascii_uppercase() {
        'A' => ".#. #.# ### #.# #.#",
        'B' => "##. #.# ##. #.# ##.",
        'C' => ".## #.. #.. #.. .##",
        'D' => "##. #.# #.# #.# ##.",
        'E' => "### #.. ##. #.. ###",
        'F' => "### #.. ##. #.. #..",
        'G' => ".### #... #.## #..# .##.",
        'H' => "#.# #.# ### #.# #.#",
        'I' => "### .#. .#. .#. ###",
        'J' => "..# ..# ..# #.# .#.",
        'K' => "#..# #.#. ##.. #.#. #..#",
        'L' => "#.. #.. #.. #.. ###",
        'M' => "#...# ##.## #.#.# #...# #...#",
        'N' => "#..# ##.# #.## #..# #..#",
        'O' => ".##. #..# #..# #..# .##.",
        'P' => "##. #.# ##. #.. #..",
        'Q' => ".##. #..# #..# #.#. .#.#",
        'R' => "##. #.# ##. #.# #.#",
        'S' => ".## #.. .#. ..# ##.",
        'T' => "### .#. .#. .#. .#.",
        'U' => "#.# #.# #.# #.# ###",
        'V' => "#.# #.# #.# #.# .#.",
        'W' => "#...# #...# #.#.# ##.## #...#",
        'X' => "#.# #.# .#. #.# #.#",
        'Y' => "#.# #.# .#. .#. .#.",
        'Z' => "### ..# .#. #.. ###",
        '0' => "### #.# #.# #.# ###",
        '1' => ".#. ##. .#. .#. ###",
        '2' => "### ..# ### #.. ###",
        '3' => "### ..# .## ..# ###",
        '4' => "#.# #.# ### ..# ..#",
        '5' => "### #.. ### ..# ###",
        '6' => "### #.. ### #.# ###",
        '7' => "### ..# ..# .#. .#.",
        '8' => "### #.# ### #.# ###",
        '9' => "### #.# ### ..# ###",
        ' ' => ".. .. .. .. ..",
        '.' => ". . . . #",
        ':' => ". # . # .",
        '!' => "# # # . #",
        '\'' => "# # . . .",
        '-' => ".. .. ## .. ..",
        '~' => "... ... ... ... #.#",
        '_' => "... ... ... ... ###",
        '/' => "..# ..# .#. #.. #..",
        '[' => "## #. #. #. ##",
        ']' => "## .# .# .# ##",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_glyph_is_a_rectangle_five_high_and_like_no_other() {
        let characters = (' '..='_').filter(|&character| glyph(character).is_some());
        let mut seen = HashSet::new();
        for character in characters {
            let rows: Vec<&str> = glyph(character).unwrap().split(' ').collect();
            assert_eq!(rows.len(), usize::from(LargeText::HEIGHT), "{character}");
            assert!(
                rows.iter().all(|row| row.len() == rows[0].len()),
                "{character}"
            );
            assert!(seen.insert(rows), "{character}");
        }
        assert!(seen.len() > 36);
    }
}
