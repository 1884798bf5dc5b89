//! The names of Battlesnake's games. The arena plays them, and recordings have them, but no room does.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::{invalid::Invalid, mode::Mode, text::parse_choice, tick::Tick};

/// What a snake starts with. In any other game it never has less.
pub const FULL_HEALTH: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Ruleset {
    Standard,
    Royale,
    Constrictor,
    Wrapped,
    WrappedConstrictor,
    Solo,
}

/// These are the numbers that Battlesnake's own runner lets one change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleSettings {
    /// One more fruit falls in this percentage of turns.
    pub food_chance: u16,
    pub minimum_food: u16,
    /// A hazard costs this on top of the 1 that every turn costs.
    pub hazard_damage: u16,
    pub shrink_every: Tick,
}

impl Default for RuleSettings {
    fn default() -> Self {
        Self {
            food_chance: 15,
            minimum_food: 1,
            hazard_damage: 14,
            shrink_every: 25,
        }
    }
}

impl Ruleset {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn wraps(self) -> bool {
        matches!(self, Self::Wrapped | Self::WrappedConstrictor)
    }

    pub fn is_constrictor(self) -> bool {
        matches!(self, Self::Constrictor | Self::WrappedConstrictor)
    }

    /// What a frame calls it, for a program that knows only the modes.
    pub fn nearest_mode(self) -> Mode {
        match self {
            Self::Standard | Self::Wrapped | Self::Solo => Mode::Classic,
            Self::Royale => Mode::Royale,
            Self::Constrictor | Self::WrappedConstrictor => Mode::Trail,
        }
    }
}

impl FromStr for Ruleset {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        parse_choice(&text.replace('-', "_"), Self::ALL)
    }
}
