//! The names of the modes. What each one does is the server's business.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use strum::{AsRefStr, EnumIter, IntoEnumIterator};

use crate::{
    invalid::Invalid,
    text::{Name, parse_choice},
};

/// It travels as its name, so a client can play a mode that is newer than itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, AsRefStr, EnumIter)]
#[serde(from = "Name", into = "Name")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    #[default]
    Classic,
    Speed,
    Stone,
    Royale,
    Feast,
    Trail,
    /// Each round of a match is one of the others, with gold on the board.
    #[strum(disabled)]
    Party,
    /// One that a newer peer has named.
    #[strum(disabled)]
    Unknown(Name),
}

impl Mode {
    /// Every mode that a round can be played in.
    pub fn all() -> Vec<Self> {
        Self::iter().collect()
    }

    /// Every mode that a room can have.
    pub fn for_rooms() -> Vec<Self> {
        [vec![Self::Party], Self::all()].concat()
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Party => "party",
            Self::Unknown(name) => name.as_str(),
            known => known.as_ref(),
        }
    }

    /// Says how a round is won, in few enough words to be read during a countdown.
    pub fn aim(&self) -> &'static str {
        match self {
            Self::Classic | Self::Unknown(_) => "Eat the most",
            Self::Speed => "Eat the most, as it gets faster",
            Self::Stone => "Eat the most, and mind the stones",
            Self::Royale => "Stay alive as the walls close in",
            Self::Feast => "Eat the most: a crash leaves fruit",
            Self::Trail => "Stay alive: tails never move",
            Self::Party => "A different game in every round",
        }
    }

    /// Whether a match's rounds last a set time. A menu must know, so as not to offer one in vain.
    pub fn has_timed_rounds(&self) -> bool {
        !matches!(self, Self::Royale | Self::Trail)
    }

    /// Whether it can be played with the walls open. A menu must know, so as not to ask in vain.
    pub fn allows_wrap(&self) -> bool {
        *self != Self::Royale
    }
}

impl FromStr for Mode {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        parse_choice(text, &Self::all())
    }
}

impl From<Name> for Mode {
    fn from(name: Name) -> Self {
        let known = Self::for_rooms()
            .into_iter()
            .find(|mode| mode.name() == name.as_str());
        known.unwrap_or(Self::Unknown(name))
    }
}

impl From<Mode> for Name {
    fn from(mode: Mode) -> Self {
        Self::sanitized(mode.name())
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
