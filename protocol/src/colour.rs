//! The colours that players go by. What each looks like is the client's business.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::{invalid::Invalid, seat::Seat, text::parse_choice};

/// In the order in which they are given out: the easiest to tell apart come first, and red, which
/// is also the fruit's, comes last. The list never grows.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Colour {
    #[default]
    Green,
    Blue,
    Orange,
    Pink,
    Cyan,
    Yellow,
    Purple,
    Tan,
    Magenta,
    Lime,
    Lavender,
    Red,
}

impl Colour {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The colour of a player who has not been given one: in the arena, or in an early recording.
    pub fn of_seat(seat: Seat) -> Self {
        Self::ALL[usize::from(seat.0) % Self::ALL.len()]
    }
}

impl FromStr for Colour {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        parse_choice(text, Self::ALL)
    }
}
