//! Colours as a canvas holds them, and as a terminal is asked for them.

use std::{
    collections::HashMap,
    fmt::{self, Write},
};

use anstyle::{Ansi256Color, RgbColor};
use anstyle_lossy::{palette::VGA, rgb_to_xterm, xterm_to_ansi, xterm_to_rgb};
use ratatui::style::Color;

use crate::view::{colour_depth::ColourDepth, theme};

const RGB_FLAG: u8 = 1;

/// A colour in four bytes that compare quickly: an index in the palette, or red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Paint(u32);

/// Its value is what a style's parameters for it count from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Foreground = 30,
    Background = 40,
}

impl Paint {
    /// The terminal's own.
    pub const DEFAULT: Self = Self(0);

    pub const fn of(colour: Color) -> Self {
        match colour {
            Color::Indexed(index) => Self(index as u32),
            Color::Rgb(red, green, blue) => Self(u32::from_be_bytes([RGB_FLAG, red, green, blue])),
            _ => Self::DEFAULT,
        }
    }

    pub const fn rgb(hex: u32) -> Self {
        Self::of(Color::from_u32(hex))
    }

    pub fn is_rgb(self) -> bool {
        self.0.to_be_bytes()[0] == RGB_FLAG
    }

    fn to_rgb(self) -> RgbColor {
        match self.0.to_be_bytes() {
            [RGB_FLAG, red, green, blue] => RgbColor(red, green, blue),
            [.., index] => xterm_to_rgb(Ansi256Color(index), VGA),
        }
    }

    /// The same colour, in a form that [`theme::ON_PAPER`] does not replace.
    pub fn as_rgb(self) -> Self {
        self.mix(self, 0)
    }

    /// So many hundredths of the way to another.
    pub fn mix(self, other: Self, percent: i32) -> Self {
        let from = self.to_rgb();
        let to = other.to_rgb();
        let mix = |from: u8, to: u8| {
            let difference = i32::from(to) - i32::from(from);
            (i32::from(from) + difference * percent / 100) as u8
        };
        let red = mix(from.r(), to.r());
        let green = mix(from.g(), to.g());
        let blue = mix(from.b(), to.b());
        Self::of(Color::Rgb(red, green, blue))
    }

    /// The parameter that asks for it, with its separator.
    pub fn write(self, output: &mut String, layer: Layer, colours: ColourDepth) -> fmt::Result {
        let layer = layer as u8;
        match self.0.to_be_bytes() {
            [RGB_FLAG, red, green, blue] => write!(output, "{};2;{red};{green};{blue};", layer + 8),
            [.., 0] => write!(output, "{};", layer + 9),
            [.., index] if colours > ColourDepth::Sixteen => {
                write!(output, "{};5;{index};", layer + 8)
            }
            [.., index] => {
                let nearest = xterm_to_ansi(Ansi256Color(index), VGA);
                match Ansi256Color::from_ansi(nearest).index() {
                    plain @ 0..8 => write!(output, "{};", layer + plain),
                    bright => write!(output, "{};", layer + 60 + (bright - 8)),
                }
            }
        }
    }
}

/// Finds, for each colour that is drawn, the one that a terminal is to show.
pub struct Palette {
    pub colours: ColourDepth,
    /// The search is slow. This stays small, since the game mixes its colours in a few fixed steps.
    nearest: HashMap<Paint, Paint>,
}

impl Palette {
    pub fn new(colours: ColourDepth) -> Self {
        Self {
            colours,
            nearest: HashMap::new(),
        }
    }

    /// On the terminal's own background.
    pub fn plain(&self, paint: Paint) -> Paint {
        if paint.is_rgb() || self.colours == ColourDepth::None {
            return Paint::DEFAULT;
        }
        paint
    }

    pub fn on_paper(&mut self, paint: Paint, layer: Layer) -> Paint {
        let is_replaced = |(plain, _): &&(Color, Color)| Paint::of(*plain) == paint;
        let paint = match (paint, layer) {
            (Paint::DEFAULT, Layer::Foreground) => Paint::of(theme::INK),
            (Paint::DEFAULT, Layer::Background) => Paint::of(theme::PAPER),
            _ => match theme::ON_PAPER.iter().find(is_replaced) {
                Some(&(_, replacement)) => Paint::of(replacement),
                None => paint,
            },
        };
        if self.colours == ColourDepth::Rgb || !paint.is_rgb() {
            return paint;
        }
        let search = || {
            Paint::of(Color::Indexed(
                rgb_to_xterm(keep_hue(paint.to_rgb())).index(),
            ))
        };
        *self.nearest.entry(paint).or_insert_with(search)
    }
}

/// The palette's darkest colours are pure and fairly bright, so the nearest to a dark one is often
/// a grey. This takes the grey out of it first.
fn keep_hue(colour: RgbColor) -> RgbColor {
    const LEAST_HUE: u8 = 48;
    const DARK: u8 = 80;
    let RgbColor(red, green, blue) = colour;
    let least = red.min(green).min(blue);
    let most = red.max(green).max(blue);
    if least >= DARK || most - least < LEAST_HUE {
        return colour;
    }
    let purer = |level: u8| {
        let share = f32::from(level - least) / f32::from(most - least);
        (share * f32::from(most.max(DARK))) as u8
    };
    RgbColor(purer(red), purer(green), purer(blue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_asked_for_in_the_terms_that_the_terminal_knows() {
        let parameters = |paint: Paint, colours| {
            let mut output = String::new();
            let shown = Palette::new(colours).on_paper(paint, Layer::Background);
            shown
                .write(&mut output, Layer::Background, colours)
                .unwrap();
            output
        };
        let green = Paint::rgb(0x02b001);
        let closing_ring = Paint::rgb(0x5b2631);
        assert_eq!(parameters(closing_ring, ColourDepth::Indexed), "48;5;52;");
        assert_eq!(parameters(green, ColourDepth::Rgb), "48;2;2;176;1;");
        assert_eq!(parameters(green, ColourDepth::Indexed), "48;5;34;");
        assert_eq!(parameters(green, ColourDepth::Sixteen), "42;");
        assert_eq!(
            parameters(Paint::of(theme::WHITE), ColourDepth::Sixteen),
            "107;"
        );
    }
}
