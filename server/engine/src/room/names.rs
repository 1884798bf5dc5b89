//! Names within a room, of which no two are the same.

use std::collections::HashSet;

use snake_protocol::Name;

/// A name that is taken gets the first of the numbers up to this that is free.
const LAST_SMALL_NUMBER: u32 = 9;

#[derive(Default)]
pub struct Names {
    /// The [`Name::key`] of each.
    taken: HashSet<String>,
    /// Larger numbers are never tried twice in a room, so a crowd under one name costs no more for
    /// each than a few do.
    large_numbers_tried: u32,
}

impl Names {
    /// The name itself if nobody has it, and otherwise with a number.
    pub fn claim(&mut self, wanted: &Name) -> Name {
        let mut name = wanted.clone();
        let mut small_numbers = 2..=LAST_SMALL_NUMBER;
        while self.taken.contains(&name.key()) {
            let number = small_numbers
                .next()
                .unwrap_or_else(|| self.next_large_number());
            name = wanted.numbered(number);
        }
        self.taken.insert(name.key());
        name
    }

    pub fn release(&mut self, name: &Name) {
        self.taken.remove(&name.key());
    }

    fn next_large_number(&mut self) -> u32 {
        self.large_numbers_tried += 1;
        LAST_SMALL_NUMBER + self.large_numbers_tried
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_under_one_name_tries_each_large_number_once() {
        let mut names = Names::default();
        let root = Name::sanitized("root");
        let claimed: Vec<Name> = (0..4000).map(|_| names.claim(&root)).collect();
        assert_eq!(claimed[3999].as_str(), "root 4000");
        assert_eq!(names.large_numbers_tried, 4000 - LAST_SMALL_NUMBER);

        names.release(&claimed[2]);
        names.release(&claimed[99]);
        assert_eq!(names.claim(&root).as_str(), "root 3");
        assert_eq!(names.claim(&root).as_str(), "root 4001");
    }
}
