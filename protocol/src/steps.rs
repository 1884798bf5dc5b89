//! A list of directions as it travels, at two bits each.

use serde::{Deserialize, Serialize};

use crate::geometry::Direction;

const GROUP_BITS: usize = 2;
const GROUP_MASK: u8 = 0b11;
const GROUPS_PER_BYTE: usize = 4;

/// Two-bit groups, low bits first. The first says how many groups at the end are padding; the
/// others are directions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steps(pub Vec<u8>);

impl Steps {
    pub fn count(&self) -> usize {
        if self.0.is_empty() {
            return 0;
        }
        let padding = usize::from(self.group(0));
        self.0.len() * GROUPS_PER_BYTE - 1 - padding
    }

    pub fn iter(&self) -> impl Iterator<Item = Direction> {
        (1..=self.count()).map(|index| Direction::ALL[usize::from(self.group(index))])
    }

    fn group(&self, index: usize) -> u8 {
        let shift = index % GROUPS_PER_BYTE * GROUP_BITS;
        (self.0[index / GROUPS_PER_BYTE] >> shift) & GROUP_MASK
    }

    /// The group must still be zero, and at most one past the last.
    fn set_group(&mut self, index: usize, value: u8) {
        let byte = index / GROUPS_PER_BYTE;
        if byte == self.0.len() {
            self.0.push(0);
        }
        let shift = index % GROUPS_PER_BYTE * GROUP_BITS;
        self.0[byte] |= value << shift;
    }
}

impl FromIterator<Direction> for Steps {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        let mut steps = Self(vec![0]);
        let mut groups_used = 1;
        for direction in directions {
            steps.set_group(groups_used, direction as u8);
            groups_used += 1;
        }
        let padding = steps.0.len() * GROUPS_PER_BYTE - groups_used;
        steps.set_group(0, padding as u8);
        steps
    }
}
