//! How things look. A theme is a variant of [`Theme`], and its entry in [`Theme::look`].

use std::str::FromStr;

use ratatui::{style::Color, symbols::border};
use serde::{Deserialize, Serialize};
use snake_protocol::{Invalid, Seat, parse_choice};
use strum::VariantArray;

// Mid tones from the fixed part of the 256-colour palette, which read on white and on black alike.
pub const YOU: Color = Color::Indexed(35);
pub const RED: Color = Color::Indexed(196);
pub const AMBER: Color = Color::Indexed(172);
pub const YELLOW: Color = Color::Indexed(226);
pub const MUTED: Color = Color::Indexed(244);
pub const FAINT: Color = Color::Indexed(240);
pub const WALL: Color = Color::Indexed(60);
pub const BLACK: Color = Color::Indexed(16);
pub const WHITE: Color = Color::Indexed(231);
const RIVALS: [u8; 8] = [33, 208, 135, 38, 205, 178, 137, 104];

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
    /// Colour goes behind snakes, fruit and stones, not into their characters.
    pub filled: bool,
    /// For terminals that have nothing else.
    pub ascii_only: bool,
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

const BLOCKS: Look = Look {
    filled: true,
    ascii_only: false,
    your_head: EYES,
    your_body: "  ",
    rival_head: EYES,
    rival_body: "  ",
    fruit: "()",
    stone: "  ",
    ground: ["· ", "  "],
    wreck: "░░",
    crash: "XX",
    closed_ring: "██",
    closing_ring: "░░",
    wall: border::Set {
        top_left: "▄",
        top_right: "▄",
        ..edges(["▀", "▄", "▀", "█"])
    },
    open_edge: edges(["·", "╌", "╌", "╎"]),
    panel: border::ROUNDED,
    labels: true,
};

/// Blocks, where there is no colour.
const SHAPES: Look = Look {
    filled: false,
    your_head: ["/\\", "█>", "\\/", "<█"],
    your_body: "██",
    rival_head: ["/\\", "▒>", "\\/", "<▒"],
    rival_body: "▒▒",
    stone: "##",
    ..BLOCKS
};

const ASCII: Look = Look {
    filled: false,
    ascii_only: true,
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
    wall: border::PLAIN,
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
