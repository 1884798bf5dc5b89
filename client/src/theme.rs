//! How things look. A theme is a variant of [`Theme`], and its entry in [`Theme::look`].

use std::str::FromStr;

use ratatui::{style::Color, symbols::border};
use serde::{Deserialize, Serialize};
use snake_protocol::{Colour, Invalid, parse_choice};
use strum::VariantArray;

use crate::colour_depth::ColourDepth;

// From the fixed part of the 256-colour palette, which no terminal's own scheme changes.
/// For headings: a darker green, which reads on white as well as on black.
pub const ACCENT: Color = Color::Indexed(35);
pub const RED: Color = Color::Indexed(196);
pub const AMBER: Color = Color::Indexed(172);
pub const YELLOW: Color = Color::Indexed(226);
pub const MUTED: Color = Color::Indexed(244);
pub const FAINT: Color = Color::Indexed(240);
pub const WALL: Color = Color::Indexed(60);
pub const BLACK: Color = Color::Indexed(16);
pub const WHITE: Color = Color::Indexed(231);

// `smooth` brings its own dark paper, with the page's colours. A colour that is given as red, green
// and blue is drawn only on that paper, and is otherwise left to the terminal.
pub const PAPER: Color = Color::from_u32(0x0b0e17);
pub const INK: Color = Color::from_u32(0xeef1fa);
pub const CARD: Color = Color::from_u32(0x171d2f);
pub const SELECTION: Color = Color::from_u32(0x2c365a);
/// Each of the colours above that must also read on white, and what it becomes on that paper.
pub const ON_PAPER: [(Color, Color); 5] = [
    (ACCENT, Color::Indexed(41)),
    (RED, Color::Indexed(203)),
    (AMBER, Color::Indexed(215)),
    (MUTED, Color::from_u32(0x9aa0b4)),
    (WALL, Color::from_u32(0x566094)),
];

/// Tests keep these apart from each other, from the fruit, and from both black and white.
pub fn shade(colour: Colour) -> Color {
    darkening_shades(colour)[0]
}

/// They are chosen by eye, since the palette's nearest to a darker colour often has another hue.
pub fn darkening_shades(colour: Colour) -> [Color; 3] {
    let indices = match colour {
        Colour::Green => [41, 35, 29],
        Colour::Blue => [27, 26, 25],
        Colour::Orange => [208, 172, 130],
        Colour::Pink => [212, 175, 132],
        Colour::Cyan => [44, 37, 30],
        Colour::Yellow => [220, 178, 136],
        Colour::Purple => [93, 92, 55],
        Colour::Tan => [180, 137, 95],
        Colour::Magenta => [201, 164, 127],
        Colour::Lime => [148, 106, 64],
        Colour::Lavender => [105, 62, 61],
        Colour::Red => [161, 125, 89],
    };
    indices.map(Color::Indexed)
}

/// For what is drawn on top of a colour.
pub fn ink_on(colour: Colour) -> Color {
    match colour {
        Colour::Blue | Colour::Purple | Colour::Red => WHITE,
        _ => BLACK,
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Theme {
    Smooth,
    /// Any terminal can show it.
    #[default]
    Blocks,
    Ascii,
    Glyph,
    Golf,
}

impl FromStr for Theme {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        parse_choice(text, Self::VARIANTS)
    }
}

/// What a player has chosen about how things look.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub theme: Theme,
    /// Gliding and effects, which only `smooth` has.
    pub has_motion: bool,
}

/// Each cell is two columns, so that it looks square.
pub struct Look {
    /// The board is drawn in pixels, and not with the symbols below.
    pub is_smooth: bool,
    /// Colour goes behind things. The characters of walls, stones and rivals are in the same colour,
    /// so they show only on a terminal that does not draw it.
    pub filled: bool,
    /// Facing up, right, down and left.
    pub your_head: [&'static str; 4],
    pub your_body: &'static str,
    /// For the second player at one keyboard.
    pub second_body: &'static str,
    pub rival_head: [&'static str; 4],
    pub rival_body: &'static str,
    pub fruit: &'static str,
    pub stone: &'static str,
    /// For every other cell of every other row, and for the rest. A pattern lets the ground be seen
    /// to move under a camera.
    pub ground: [&'static str; 2],
    pub wreck: &'static str,
    pub crash: &'static str,
    /// A map's, or a ring that has closed.
    pub inner_wall: &'static str,
    /// A ring that is about to close, or a hazard.
    pub danger: &'static str,
    pub wall: border::Set<'static>,
    /// Where the board wraps, or goes on out of sight.
    pub open_edge: border::Set<'static>,
    pub panel: border::Set<'static>,
    /// The board and nothing more: no labels on it, and no larger cells in a larger window.
    pub is_minimal: bool,
    /// Whether large letters and previews of maps may be drawn with half blocks, which are not ASCII.
    pub has_half_blocks: bool,
}

const fn edges([corner, top, bottom, side]: [&'static str; 4]) -> border::Set<'static> {
    border::Set {
        top_left: corner,
        top_right: corner,
        bottom_left: corner,
        bottom_right: corner,
        vertical_left: side,
        vertical_right: side,
        horizontal_top: top,
        horizontal_bottom: bottom,
    }
}

const EYES: [&str; 4] = ["''", " :", "..", ": "];

/// But for a wall screen, only ASCII, which is whole in every locale and at every setting of character widths.
const BLOCKS: Look = Look {
    is_smooth: false,
    filled: true,
    your_head: EYES,
    your_body: "<>",
    second_body: "==",
    rival_head: EYES,
    rival_body: "[]",
    fruit: "()",
    stone: "##",
    ground: [". ", "  "],
    wreck: "::",
    crash: "XX",
    inner_wall: "##",
    danger: "//",
    wall: edges(["#"; 4]),
    open_edge: edges([".", "-", "-", ":"]),
    panel: edges(["+", "-", "-", "|"]),
    is_minimal: false,
    has_half_blocks: true,
};

const SMOOTH: Look = Look {
    is_smooth: true,
    panel: border::ROUNDED,
    ..BLOCKS
};

/// Blocks, where there is no colour.
const SHAPES: Look = Look {
    filled: false,
    your_head: ["/\\", "@>", "\\/", "<@"],
    your_body: "@@",
    second_body: "%%",
    rival_head: ["/\\", "[>", "\\/", "<]"],
    ..BLOCKS
};

const ASCII: Look = Look {
    is_smooth: false,
    filled: false,
    your_head: ["@ "; 4],
    your_body: "* ",
    second_body: "= ",
    rival_head: ["& "; 4],
    rival_body: "+ ",
    fruit: "o ",
    stone: "# ",
    ground: ["  "; 2],
    wreck: ". ",
    crash: "X ",
    inner_wall: "##",
    danger: "! ",
    wall: edges(["#"; 4]),
    open_edge: edges([".", ".", ".", ":"]),
    panel: edges(["+", "-", "-", "|"]),
    is_minimal: false,
    has_half_blocks: false,
};

const GLYPH: Look = Look {
    filled: false,
    your_head: ["◯ "; 4],
    your_body: "● ",
    second_body: "◇ ",
    rival_head: ["□ "; 4],
    rival_body: "■ ",
    fruit: "◈ ",
    stone: "▲ ",
    ground: ["· "; 2],
    wreck: "∘ ",
    crash: "✕ ",
    inner_wall: "██",
    danger: "░░",
    wall: border::PLAIN,
    open_edge: edges(["·", "╌", "╌", "╎"]),
    panel: border::ROUNDED,
    ..BLOCKS
};

const GOLF: Look = Look {
    your_head: ["@`"; 4],
    your_body: "@`",
    second_body: "%`",
    rival_head: ["&`"; 4],
    rival_body: "+`",
    fruit: "*`",
    stone: "#`",
    ground: [" `"; 2],
    wreck: ".`",
    crash: "X`",
    inner_wall: "#`",
    danger: "!`",
    wall: edges([" ", " ", " ", "|"]),
    open_edge: edges([" ", " ", " ", "|"]),
    is_minimal: true,
    ..ASCII
};

impl Theme {
    pub fn best_for(colours: ColourDepth, has_utf8: bool) -> Self {
        if has_utf8 && colours >= ColourDepth::Indexed {
            Self::Smooth
        } else {
            Self::Blocks
        }
    }

    /// On a terminal that has so many colours.
    pub fn look(self, colours: ColourDepth) -> &'static Look {
        match self {
            Self::Smooth if colours >= ColourDepth::Indexed => &SMOOTH,
            Self::Smooth | Self::Blocks if colours == ColourDepth::None => &SHAPES,
            Self::Smooth | Self::Blocks => &BLOCKS,
            Self::Ascii => &ASCII,
            Self::Glyph => &GLYPH,
            Self::Golf => &GOLF,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The red, green and blue of a colour in the palette's cube, each from 0 to 5.
    fn levels(colour: Color) -> [u8; 3] {
        let Color::Indexed(index @ 16..=231) = colour else {
            panic!("{colour} is not in the cube");
        };
        let place = index - 16;
        [place / 36, place / 6 % 6, place % 6]
    }

    /// In linear light, from 0 to 1.
    fn light(colour: Color) -> [f64; 3] {
        levels(colour).map(|level| {
            let value = [0.0, 95.0, 135.0, 175.0, 215.0, 255.0][usize::from(level)] / 255.0;
            f64::powf((value + 0.055) / 1.055, 2.4)
        })
    }

    /// In the Oklab colour space, where black to white is 1 and 0.02 can just be noticed.
    fn distance(one: Color, other: Color) -> f64 {
        const TO_CONES: [[f64; 3]; 3] = [
            [0.4122, 0.5363, 0.0514],
            [0.2119, 0.6807, 0.1074],
            [0.0883, 0.2817, 0.6300],
        ];
        const TO_LAB: [[f64; 3]; 3] = [
            [0.2105, 0.7936, -0.0041],
            [1.9780, -2.4286, 0.4506],
            [0.0259, 0.7828, -0.8087],
        ];
        let times = |matrix: [[f64; 3]; 3], vector: [f64; 3]| {
            matrix.map(|row| (0..3).map(|index| row[index] * vector[index]).sum::<f64>())
        };
        let lab = |colour| times(TO_LAB, times(TO_CONES, light(colour)).map(f64::cbrt));
        let [from, to] = [one, other].map(lab);
        let squares = (0..3).map(|index| (from[index] - to[index]).powi(2));
        squares.sum::<f64>().sqrt()
    }

    #[test]
    fn the_twelve_colours_differ_from_each_other_the_fruit_and_either_background() {
        let shades: Vec<Color> = Colour::ALL.iter().copied().map(shade).collect();
        assert_eq!(shades.len(), 12);
        for (index, &one) in shades.iter().enumerate() {
            for &other in &shades[..index] {
                assert!(distance(one, other) > 0.1, "{one} and {other}");
            }
            assert!(distance(one, RED) > 0.08, "{one} and the fruit");
            assert!(distance(one, WHITE) > 0.2, "{one} on white");
            assert!(distance(one, BLACK) > 0.4, "{one} on black");
        }
    }

    #[test]
    fn no_colour_is_black_on_the_linux_console() {
        for &colour in Colour::ALL {
            // For a background it keeps only the top bit of red, green and blue.
            assert!(
                levels(shade(colour)).iter().any(|&level| level >= 4),
                "{colour}"
            );
        }
    }

    #[test]
    fn in_every_theme_your_snake_differs_by_more_than_colour() {
        for &theme in Theme::VARIANTS {
            for colours in [ColourDepth::Sixteen, ColourDepth::None] {
                let look = theme.look(colours);
                assert_ne!(look.your_body, look.rival_body, "{theme}");
                assert!(![look.your_body, look.rival_body].contains(&look.second_body));
            }
        }
    }
}
