//! What a player has chosen about how things look.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use snake_protocol::{Invalid, parse_choice};
use strum::VariantArray;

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

#[derive(Clone, Copy)]
pub struct Appearance {
    pub theme: Theme,
    /// Gliding and effects, which only `smooth` has.
    pub has_motion: bool,
}
