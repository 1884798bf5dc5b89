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
    /// One that a newer peer has named.
    #[strum(disabled)]
    Unknown(Name),
}

impl Mode {
    /// Every mode that this build knows.
    pub fn all() -> Vec<Self> {
        Self::iter().collect()
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Unknown(name) => name.as_str(),
            known => known.as_ref(),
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
        let known = Self::iter().find(|mode| mode.name() == name.as_str());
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
