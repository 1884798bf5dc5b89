//! A snake's body as it travels: the head, then two bits for each step towards the tail.

use std::iter::once;

use serde::{Deserialize, Serialize};

use crate::{
    geometry::{Board, Cell, Direction},
    invalid::{Invalid, require},
    steps::Steps,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub head: Cell,
    pub steps: Steps,
    /// Extra segments that lie on the last cell.
    pub stacked: u16,
}

impl Body {
    /// Packs a connected body whose only repeated segments are at its tail.
    pub fn pack(board: Board, head: Cell, rest: impl Iterator<Item = Cell>) -> Self {
        let mut stacked = 0;
        let mut previous = head;
        let directions = rest.filter_map(|cell| {
            let direction = board.direction(previous, cell);
            stacked += u16::from(direction.is_none());
            previous = cell;
            direction
        });
        let steps = directions.collect();
        Self {
            head,
            steps,
            stacked,
        }
    }

    /// The number of segments, found without unpacking them.
    pub fn length(&self) -> usize {
        1 + self.steps.count() + usize::from(self.stacked)
    }

    /// Every segment, head first.
    pub fn unpack(&self, board: Board) -> Result<Vec<Cell>, Invalid> {
        let mut cells = Vec::with_capacity(self.length());
        let mut cell = self.head;
        cells.push(cell);
        for direction in self.steps.iter() {
            cell = board.step(cell, direction);
            cells.push(cell);
        }
        cells.resize(self.length(), cell);
        let on_board = cells.iter().all(|&cell| board.size.contains(cell));
        require!(on_board, "a snake is off the board");
        Ok(cells)
    }

    /// The body gains a head, and loses its last segment unless the tail stays.
    pub fn moved(&self, heading: Direction, tail_stays: bool, board: Board) -> Self {
        let keeps_last_cell = tail_stays || self.stacked > 0;
        let count = self.steps.count() + usize::from(keeps_last_cell);
        let directions = once(heading.opposite()).chain(self.steps.iter());
        Self {
            head: board.step(self.head, heading),
            steps: directions.take(count).collect(),
            stacked: self.stacked.saturating_sub((!tail_stays).into()),
        }
    }
}
