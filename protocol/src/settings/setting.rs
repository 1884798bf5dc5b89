//! What there is to say about a setting.

use super::{
    room_limits::RoomLimits,
    values::{RoomOptions, Settings},
};
use crate::invalid::Invalid;

#[derive(Debug)]
pub struct Setting {
    /// What its flag and `set` call it. A message names it in backticks.
    pub name: &'static str,
    /// What a form calls it.
    pub label: &'static str,
    /// Its place in a form, from the top.
    pub row: u8,
    /// What stands for its value in `--help`. A switch has none.
    pub placeholder: Option<&'static str>,
    pub help: fn() -> String,
    /// Reads a value as people type it.
    pub parse: fn(&str, &mut RoomOptions) -> Result<(), Invalid>,
    /// Its value, as shown beside its label.
    pub value: fn(&Settings) -> String,
    /// Its value, in words that need no label.
    pub phrase: fn(&Settings) -> String,
    /// The values that a form offers, as they would be typed.
    pub choices: fn(&Settings, &RoomLimits) -> Vec<String>,
    /// Whether the arrow keys stop at the ends of that list, rather than going round.
    pub is_amount: bool,
    /// Whether it makes any difference in a room like this.
    pub applies: fn(&Settings) -> bool,
    /// How it gives way to the other settings in a form.
    pub fit: fn(&mut Settings, &RoomLimits),
    /// Why a server refuses it.
    pub check: fn(&Proposal) -> Result<(), Invalid>,
}

/// Settings that a server has been asked for.
pub struct Proposal<'a> {
    pub asked: &'a RoomOptions,
    /// What was asked for, with all that was left out filled in.
    pub settings: &'a Settings,
    pub limits: &'a RoomLimits,
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Setting {}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name)
    }
}

impl Setting {
    /// Whether these two have different values of it.
    pub fn differs(&self, one: &Settings, other: &Settings) -> bool {
        (self.value)(one) != (self.value)(other)
    }
}
