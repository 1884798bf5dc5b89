//! Names within a room, of which no two look alike.

use std::collections::HashSet;

use snake_protocol::Name;

/// A name that is taken gets the first of the numbers up to this that is free.
const LAST_SMALL_NUMBER: u32 = 9;

#[derive(Default)]
pub struct Names {
    /// These are the [`Name::looks`] of all that are taken.
    looks: HashSet<String>,
    /// Larger numbers are never tried twice in a room, so a crowd under one name costs no more for
    /// each than a few do.
    large_numbers_tried: u32,
}

impl Names {
    /// Gives the first choice if it can be had, and otherwise the stem with a number.
    pub fn find_free(
        &mut self,
        first_choice: &Name,
        stem: &Name,
        is_reserved: impl Fn(&Name) -> bool,
    ) -> Name {
        let mut name = first_choice.clone();
        let mut small_numbers = 2..=LAST_SMALL_NUMBER;
        while !self.is_free(&name) || is_reserved(&name) {
            let number = small_numbers
                .next()
                .unwrap_or_else(|| self.next_large_number());
            name = stem.numbered(number);
        }
        name
    }

    pub fn is_free(&self, name: &Name) -> bool {
        !name.looks().iter().any(|look| self.looks.contains(look))
    }

    pub fn take(&mut self, name: &Name) {
        self.looks.extend(name.looks());
    }

    pub fn release(&mut self, name: &Name) {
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

    fn claim(names: &mut Names, text: &str) -> Name {
        let wanted = Name::sanitized(text);
        let name = names.find_free(&wanted, &wanted, |_| false);
        names.take(&name);
        name
    }

    #[test]
    fn a_name_that_looks_like_another_gets_a_number() {
        let mut names = Names::default();
        let mut claim = |text| claim(&mut names, text).to_string();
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
        let claim = |names: &mut Names| claim(names, "root");
        let claimed: Vec<Name> = (0..4000).map(|_| claim(&mut names)).collect();
        assert_eq!(claimed[3999].as_str(), "root 4000");
        assert_eq!(names.large_numbers_tried, 4000 - LAST_SMALL_NUMBER);

        names.release(&claimed[2]);
        names.release(&claimed[99]);
        assert_eq!(claim(&mut names).as_str(), "root 3");
        assert_eq!(claim(&mut names).as_str(), "root 4001");
    }
}
