//! The names of the copies of `main`, which a server opens when that room is full.

use crate::{request::MAIN_ROOM, text::Name};

/// `main` itself counts as the first.
pub const FIRST_COPY: u32 = 2;

pub fn name_of_copy(number: u32) -> Name {
    Name::sanitized(&format!("{MAIN_ROOM}-{number}"))
}

/// Returns None for the name of any other room. Names that look alike are one room's.
pub fn number_of_copy(name: &Name) -> Option<u32> {
    let look = name.look_key();
    let (_, digits) = look.split_once('-')?;
    // These are the looks of the two digits that pass for letters.
    let number = digits.replace('l', "1").replace('O', "0").parse().ok()?;
    (number >= FIRST_COPY && name_of_copy(number).look_key() == look).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_looks_like_a_copys_is_that_copy() {
        let number = |name| number_of_copy(&Name::sanitized(name));
        for name in ["main-10", "MAIN-10", "main-l0", "main\u{2013}10"] {
            assert_eq!(number(name), Some(10), "{name}");
        }
        for name in ["main", "main-1", "main-010", "mine-10"] {
            assert_eq!(number(name), None, "{name}");
        }
    }
}
