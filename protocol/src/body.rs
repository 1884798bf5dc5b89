//! A snake's body as it travels: the head, then two bits for each step towards the tail.

use serde::{Deserialize, Serialize};

use crate::{
    geometry::{Board, Cell, Direction},
    invalid::{Invalid, require},
};

const GROUP_BITS: usize = 2;
const GROUP_MASK: u8 = 0b11;
const GROUPS_PER_BYTE: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub head: Cell,
    /// Two-bit groups, low bits first. The first says how many groups at the end are padding;
    /// the others are directions.
    pub steps: Vec<u8>,
    /// Extra segments that lie on the last cell.
    pub stacked: u16,
}

impl Body {
    /// Packs a connected body whose only repeated segments are at its tail.
    pub fn pack(board: Board, head: Cell, rest: impl Iterator<Item = Cell>) -> Self {
        let mut body = Self {
            head,
            steps: vec![0],
            stacked: 0,
        };
        let mut groups_used = 1;
        let mut previous = head;
        for cell in rest {
            if let Some(direction) = board.direction(previous, cell) {
                body.set_group(groups_used, direction as u8);
                groups_used += 1;
            } else {
                body.stacked += 1;
            }
            previous = cell;
        }
        let padding = body.steps.len() * GROUPS_PER_BYTE - groups_used;
        body.set_group(0, padding as u8);
        body
    }

    /// The number of segments, found without unpacking them.
    pub fn length(&self) -> usize {
        self.cell_count() + usize::from(self.stacked)
    }

    /// Every segment, head first.
    pub fn unpack(&self, board: Board) -> Result<Vec<Cell>, Invalid> {
        let mut cells = Vec::with_capacity(self.length());
        let mut cell = self.head;
        cells.push(cell);
        for index in 1..self.cell_count() {
            let direction = Direction::ALL[usize::from(self.group(index))];
            cell = board.step(cell, direction);
            cells.push(cell);
        }
        cells.resize(self.length(), cell);
        let on_board = cells.iter().all(|&cell| board.size.contains(cell));
        require!(on_board, "a snake is off the board");
        Ok(cells)
    }

    /// One for each group that is not padding, since the first group stands for the head.
    fn cell_count(&self) -> usize {
        if self.steps.is_empty() {
            return 1;
        }
        let padding = usize::from(self.group(0));
        self.steps.len() * GROUPS_PER_BYTE - padding
    }

    fn group(&self, index: usize) -> u8 {
        let shift = index % GROUPS_PER_BYTE * GROUP_BITS;
        (self.steps[index / GROUPS_PER_BYTE] >> shift) & GROUP_MASK
    }

    /// The group must still be zero, and at most one past the last.
    fn set_group(&mut self, index: usize, value: u8) {
        let byte = index / GROUPS_PER_BYTE;
        if byte == self.steps.len() {
            self.steps.push(0);
        }
        let shift = index % GROUPS_PER_BYTE * GROUP_BITS;
        self.steps[byte] |= value << shift;
    }
}
