//! How well the server's own bots play.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{invalid::Invalid, text::parse_choice};

/// Normal comes first on the wire, since its zero is what there was before. The list never grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum BotLevel {
    #[default]
    Normal,
    Easy,
    Hard,
}

impl BotLevel {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];
}

impl FromStr for BotLevel {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        parse_choice(text, &Self::ALL)
    }
}
