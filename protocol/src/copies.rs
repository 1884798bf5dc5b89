//! The names of the copies of `main`, which a server opens when that room is full.

use crate::{request::MAIN_ROOM, text::Name};

/// `main` itself counts as the first.
pub const FIRST_COPY: u32 = 2;

pub fn name_of_copy(number: u32) -> Name {
    Name::sanitized(&format!("{MAIN_ROOM}-{number}"))
}

/// Returns None for the name of any other room.
pub fn number_of_copy(name: &Name) -> Option<u32> {
    let (_, digits) = name.as_str().split_once('-')?;
    let number = digits.parse().ok()?;
    (number >= FIRST_COPY && name_of_copy(number).look_key() == name.look_key()).then_some(number)
}
