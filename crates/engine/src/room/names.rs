//! Names within a room, of which no two look alike.

use std::collections::{HashMap, HashSet};

use snake_protocol::{Name, PlayerId};

/// A name that is taken gets the first of the numbers up to this that is free.
const LAST_SMALL_NUMBER: u32 = 9;

#[derive(Default)]
pub struct Names {
    /// Who has each, by its [`Name::key`].
    taken: HashMap<String, PlayerId>,
    /// The [`Name::looks`] of them all.
    looks: HashSet<String>,
    /// Larger numbers are never tried twice in a room, so a crowd under one name costs no more for
    /// each than a few do.
    large_numbers_tried: u32,
}

impl Names {
    /// The first choice if nobody has it, and otherwise the stem with a number.
    pub fn claim(
        &mut self,
        first_choice: Name,
        stem: &Name,
        id: PlayerId,
        is_reserved: impl Fn(&str) -> bool,
    ) -> Name {
        let mut name = first_choice;
        let mut small_numbers = 2..=LAST_SMALL_NUMBER;
        let is_taken =
            |names: &Self, look: &String| names.looks.contains(look) || is_reserved(look);
        while name.looks().iter().any(|look| is_taken(self, look)) {
            let number = small_numbers
                .next()
                .unwrap_or_else(|| self.next_large_number());
            name = stem.numbered(number);
        }
        self.taken.insert(name.key(), id);
        self.looks.extend(name.looks());
        name
    }

    pub fn holder(&self, name: &Name) -> Option<PlayerId> {
        self.taken.get(&name.key()).copied()
    }

    pub fn release(&mut self, name: &Name) {
        self.taken.remove(&name.key());
        for look in name.looks() {
            self.looks.remove(&look);
        }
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
    fn a_name_that_looks_like_another_gets_a_number() {
        let mut names = Names::default();
        let mut claim = |text| {
            let name = Name::sanitized(text);
            names
                .claim(name.clone(), &name, PlayerId(1), |_| false)
                .to_string()
        };
        assert_eq!(
            ["ada", "Ian", "adam"].map(&mut claim),
            ["ada", "Ian", "adam"]
        );
        assert_eq!(
            ["\u{430}da", "ada\u{115f}", "lan"].map(&mut claim),
            ["\u{430}da 2", "ada\u{115f} 3", "lan 2"]
        );
    }

    #[test]
    fn a_crowd_under_one_name_tries_each_large_number_once() {
        let mut names = Names::default();
        let root = Name::sanitized("root");
        let claim = |names: &mut Names| names.claim(root.clone(), &root, PlayerId(1), |_| false);
        let claimed: Vec<Name> = (0..4000).map(|_| claim(&mut names)).collect();
        assert_eq!(claimed[3999].as_str(), "root 4000");
        assert_eq!(names.large_numbers_tried, 4000 - LAST_SMALL_NUMBER);

        names.release(&claimed[2]);
        names.release(&claimed[99]);
        assert_eq!(claim(&mut names).as_str(), "root 3");
        assert_eq!(claim(&mut names).as_str(), "root 4001");
    }
}
