//! A snake's body as it travels: the head, then two bits for each step towards the tail.

use serde::{Deserialize, Serialize};

use crate::{Board, Cell, Direction, Invalid, require};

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
        let (mut from, mut groups) = (head, 1);
        for to in rest {
            match board.direction(from, to) {
                Some(direction) => {
                    body.steps.resize(groups / 4 + 1, 0);
                    body.steps[groups / 4] |= (direction as u8) << (groups % 4 * 2);
                    groups += 1;
                }
                None => body.stacked += 1,
            }
            from = to;
        }
        body.steps[0] |= (body.steps.len() * 4 - groups) as u8;
        body
    }

    /// The number of segments, found without unpacking them.
    pub fn length(&self) -> usize {
        self.cells() + usize::from(self.stacked)
    }

    /// Every segment, head first.
    pub fn unpack(&self, board: Board) -> Result<Vec<Cell>, Invalid> {
        let mut cells = Vec::with_capacity(self.length());
        let mut cell = self.head;
        cells.push(cell);
        for group in 1..self.cells() {
            let code = self.steps[group / 4] >> (group % 4 * 2) & 3;
            cell = board.step(cell, Direction::ALL[usize::from(code)]);
            cells.push(cell);
        }
        cells.resize(self.length(), cell);
        require!(
            cells.iter().all(|&cell| board.size.contains(cell)),
            "a snake is off the board"
        );
        Ok(cells)
    }

    fn cells(&self) -> usize {
        self.steps
            .first()
            .map_or(1, |first| self.steps.len() * 4 - usize::from(first & 3))
    }
}
