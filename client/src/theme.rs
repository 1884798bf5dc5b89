//! How things look. A theme is a variant of [`Theme`], and its entry in [`Theme::look`].

use std::str::FromStr;

use ratatui::{style::Color, symbols::border};
use serde::{Deserialize, Serialize};
use snake_protocol::{Invalid, Seat, parse_choice};
use strum::VariantArray;

// From the fixed part of the 256-colour palette. Terminals with only eight colours map them in their
// own ways, and a test keeps you, your rivals and the fruit apart under those.
pub const YOU: Color = Color::Indexed(41);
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
const RIVALS: [u8; 8] = [33, 170, 135, 44, 184, 75, 104, 201];

/// You are green on your own screen, so you never have to ask which one you are.
pub fn snake_colour(seat: Seat, yours: bool) -> Color {
    if yours {
        return YOU;
    }
    Color::Indexed(RIVALS[usize::from(seat.0) % RIVALS.len()])
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Theme {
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

/// Each cell is two columns, so that it looks square.
pub struct Look {
    /// Colour goes behind things. The characters of walls, stones and rivals are in the same colour,
    /// so they show only on a terminal that does not draw it.
    pub filled: bool,
    /// Facing up, right, down and left.
    pub your_head: [&'static str; 4],
    pub your_body: &'static str,
    pub rival_head: [&'static str; 4],
    pub rival_body: &'static str,
    pub fruit: &'static str,
    pub stone: &'static str,
    /// For every other cell of every other row, and for the rest. A pattern lets the ground be seen
    /// to move under a camera.
    pub ground: [&'static str; 2],
    pub wreck: &'static str,
    pub crash: &'static str,
    pub closed_ring: &'static str,
    pub closing_ring: &'static str,
    pub wall: border::Set<'static>,
    /// Where the board wraps, or goes on out of sight.
    pub open_edge: border::Set<'static>,
    pub panel: border::Set<'static>,
    /// Whether a waiting snake is labelled on the board.
    pub labels: bool,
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

/// Only ASCII, which is whole in every locale and at every setting of character widths.
const BLOCKS: Look = Look {
    filled: true,
    your_head: EYES,
    your_body: "<>",
    rival_head: EYES,
    rival_body: "[]",
    fruit: "()",
    stone: "##",
    ground: [". ", "  "],
    wreck: "::",
    crash: "XX",
    closed_ring: "##",
    closing_ring: "//",
    wall: edges(["#"; 4]),
    open_edge: edges([".", "-", "-", ":"]),
    panel: edges(["+", "-", "-", "|"]),
    labels: true,
};

/// Blocks, where there is no colour.
const SHAPES: Look = Look {
    filled: false,
    your_head: ["/\\", "@>", "\\/", "<@"],
    your_body: "@@",
    rival_head: ["/\\", "[>", "\\/", "<]"],
    ..BLOCKS
};

const ASCII: Look = Look {
    filled: false,
    your_head: ["@ "; 4],
    your_body: "* ",
    rival_head: ["& "; 4],
    rival_body: "+ ",
    fruit: "o ",
    stone: "# ",
    ground: ["  "; 2],
    wreck: ". ",
    crash: "X ",
    closed_ring: "##",
    closing_ring: "! ",
    wall: edges(["#"; 4]),
    open_edge: edges([".", ".", ".", ":"]),
    panel: edges(["+", "-", "-", "|"]),
    labels: true,
};

const GLYPH: Look = Look {
    filled: false,
    your_head: ["◯ "; 4],
    your_body: "● ",
    rival_head: ["□ "; 4],
    rival_body: "■ ",
    fruit: "◈ ",
    stone: "▲ ",
    ground: ["· "; 2],
    wreck: "∘ ",
    crash: "✕ ",
    closed_ring: "██",
    closing_ring: "░░",
    wall: border::PLAIN,
    open_edge: edges(["·", "╌", "╌", "╎"]),
    panel: border::ROUNDED,
    ..BLOCKS
};

const GOLF: Look = Look {
    your_head: ["@`"; 4],
    your_body: "@`",
    rival_head: ["&`"; 4],
    rival_body: "+`",
    fruit: "*`",
    stone: "#`",
    ground: [" `"; 2],
    wreck: ".`",
    crash: "X`",
    closed_ring: "#`",
    closing_ring: "!`",
    wall: edges([" ", " ", " ", "|"]),
    open_edge: edges([" ", " ", " ", "|"]),
    labels: false,
    ..ASCII
};

impl Theme {
    pub fn look(self, colour: bool) -> &'static Look {
        match self {
            Self::Blocks if colour => &BLOCKS,
            Self::Blocks => &SHAPES,
            Self::Ascii => &ASCII,
            Self::Glyph => &GLYPH,
            Self::Golf => &GOLF,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of red, green and blue are on.
    type BasicColour = [bool; 3];

    /// The red, green and blue of a colour in the palette's cube, each from 0 to 5.
    fn levels(colour: Color) -> [u8; 3] {
        let Color::Indexed(index @ 16..=231) = colour else {
            panic!("{colour} is not in the cube");
        };
        let place = index - 16;
        [place / 36, place / 6 % 6, place % 6]
    }

    /// As a background on the Linux console, which keeps only the top bit of each.
    fn on_the_console(colour: Color) -> BasicColour {
        levels(colour).map(|level| level >= 4)
    }

    /// Through tmux to a terminal of eight colours, which keeps the strongest.
    fn through_tmux(colour: Color) -> BasicColour {
        let levels = levels(colour);
        levels.map(|level| Some(&level) == levels.iter().max())
    }

    #[test]
    fn with_eight_colours_you_are_green_fruit_is_red_and_no_rival_is_either_or_black() {
        let green = [false, true, false];
        let red = [true, false, false];
        for reduce in [on_the_console, through_tmux] {
            assert_eq!(reduce(YOU), green);
            assert_eq!(reduce(RED), red);
            for rival in RIVALS.map(Color::Indexed) {
                assert!(
                    ![green, red, [false; 3]].contains(&reduce(rival)),
                    "{rival}"
                );
            }
        }
    }

    #[test]
    fn in_every_theme_your_snake_differs_by_more_than_colour() {
        for &theme in Theme::VARIANTS {
            for has_colour in [true, false] {
                let look = theme.look(has_colour);
                assert_ne!(look.your_body, look.rival_body, "{theme}");
            }
        }
    }
}
