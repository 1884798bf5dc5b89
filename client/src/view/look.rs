//! The symbols of each theme. A theme is a variant of [`Theme`], and its line in [`Look::of`].

use ratatui::symbols::border;

use super::colour_depth::ColourDepth;
use crate::app::appearance::Theme;

/// Each cell is two columns, so that it looks square.
pub struct Look {
    /// The board is drawn in pixels, and not with the symbols below.
    pub is_smooth: bool,
    /// Colour goes behind things. The characters of walls, stones and rivals are in the same colour,
    /// so they show only on a terminal that does not draw it.
    pub filled: bool,
    /// Heads face up, right, down and left.
    pub your_head: [&'static str; 4],
    /// A body for each player at the keyboard.
    pub your_bodies: [&'static str; 2],
    pub rival_head: [&'static str; 4],
    pub rival_body: &'static str,
    pub fruit: &'static str,
    pub gold: &'static str,
    /// This takes the place of the head of a snake that has a fang.
    pub fang: &'static str,
    pub stone: &'static str,
    /// The first is for every other cell of every other row. A pattern lets the ground be seen
    /// to move under a camera.
    pub ground: [&'static str; 2],
    pub wreck: &'static str,
    pub crash: &'static str,
    /// A map's wall, or a ring that has closed.
    pub inner_wall: &'static str,
    /// A ring that is about to close, or a hazard.
    pub danger: &'static str,
    pub wall: border::Set<'static>,
    /// An edge where the board wraps, or goes on out of sight.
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

/// Except on a wall screen, this uses only ASCII, which is whole in every locale and at every setting
/// of character widths.
const BLOCKS: Look = Look {
    is_smooth: false,
    filled: true,
    your_head: EYES,
    your_bodies: ["<>", "=="],
    rival_head: EYES,
    rival_body: "[]",
    fruit: "()",
    gold: "$$",
    fang: "VV",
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

/// This stands in for blocks where there is no colour.
const SHAPES: Look = Look {
    filled: false,
    your_head: ["/\\", "@>", "\\/", "<@"],
    your_bodies: ["@@", "%%"],
    rival_head: ["/\\", "[>", "\\/", "<]"],
    ..BLOCKS
};

const ASCII: Look = Look {
    is_smooth: false,
    filled: false,
    your_head: ["@ "; 4],
    your_bodies: ["* ", "= "],
    rival_head: ["& "; 4],
    rival_body: "+ ",
    fruit: "o ",
    gold: "$ ",
    fang: "V ",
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
    your_bodies: ["● ", "◇ "],
    rival_head: ["□ "; 4],
    rival_body: "■ ",
    fruit: "◈ ",
    gold: "★ ",
    fang: "V ",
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
    your_bodies: ["@`", "%`"],
    rival_head: ["&`"; 4],
    rival_body: "+`",
    fruit: "*`",
    gold: "$`",
    fang: "V`",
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

impl Look {
    /// How a theme looks on a terminal that has so many colours.
    pub fn of(theme: Theme, colours: ColourDepth) -> &'static Self {
        match theme {
            Theme::Smooth if colours >= ColourDepth::Indexed => &SMOOTH,
            Theme::Smooth | Theme::Blocks if colours == ColourDepth::None => &SHAPES,
            Theme::Smooth | Theme::Blocks => &BLOCKS,
            Theme::Ascii => &ASCII,
            Theme::Glyph => &GLYPH,
            Theme::Golf => &GOLF,
        }
    }
}

pub fn best_theme(colours: ColourDepth, has_utf8: bool) -> Theme {
    if has_utf8 && colours >= ColourDepth::Indexed {
        Theme::Smooth
    } else {
        Theme::Blocks
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn in_every_theme_your_snake_differs_by_more_than_colour() {
        for &theme in Theme::VARIANTS {
            for colours in [ColourDepth::Sixteen, ColourDepth::None] {
                let look = Look::of(theme, colours);
                let [first, second] = look.your_bodies;
                assert_ne!(first, second, "{theme}");
                assert!(!look.your_bodies.contains(&look.rival_body), "{theme}");
            }
        }
    }
}
