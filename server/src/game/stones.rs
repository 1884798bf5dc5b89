//! Stone mode: two stones for each fruit, placed so that they never trap or ambush anyone.

use snake_protocol::{Cell, Direction, Mode};

use super::{Game, Tile};

const PER_FRUIT: usize = 2;
/// No stone lands this close to a head.
const HEAD_ROOM: i16 = 3;
/// The cells that one meal may find unfit, so that its cost does not grow with a crowded board.
const MOST_PASSED: usize = 1024;

impl Game {
    /// Takes back the stones of snakes that have gone, newest first, and tops up after a meal.
    pub(super) fn shift_stones(&mut self, ate: bool) {
        if self.rules.mode != Mode::Stone {
            return;
        }
        let wanted = PER_FRUIT * self.eaten() as usize;
        for cell in self.stones.split_off(wanted.min(self.stones.len())) {
            self.grid.set(cell, Tile::Free);
        }
        // The first `passed` free cells have been drawn and found unfit, so the search ends.
        let mut passed = 0;
        while ate && self.stones.len() < wanted && passed < self.grid.free().len().min(MOST_PASSED)
        {
            let drawn = passed + self.dice.below(self.grid.free().len() - passed);
            let cell = self.grid.free()[drawn];
            if self.keeps_paths_open(cell) && !self.would_ambush(cell) {
                self.grid.set(cell, Tile::Stone);
                self.stones.push(cell);
            } else {
                self.grid.swap_free(passed, drawn);
                passed += 1;
            }
        }
    }

    fn would_ambush(&self, cell: Cell) -> bool {
        self.is_ahead_of_a_head(cell) || self.nearest_head(cell, HEAD_ROOM + 1) <= HEAD_ROOM
    }

    /// A stone that joined two runs of solid cells could seal a pocket, and one that left a
    /// neighbour a single way out would make a dead end.
    fn keeps_paths_open(&self, cell: Cell) -> bool {
        let board = self.board();
        let solid = |cell| matches!(self.grid.get(cell), Tile::Wall | Tile::Stone);
        let sides = |cell| Direction::ALL.map(|way| board.step(cell, way));
        let around = Direction::ALL.map(|way| {
            let side = board.step(cell, way);
            [solid(side), solid(board.step(side, way.clockwise()))]
        });
        let around = around.as_flattened();
        let runs = (0..8)
            .filter(|&at| around[at] && !around[(at + 1) % 8])
            .count();
        let ways_out = |from| {
            sides(from)
                .into_iter()
                .filter(|&to| to != cell && !solid(to))
                .count()
        };
        runs <= 1
            && sides(cell)
                .into_iter()
                .all(|side| solid(side) || ways_out(side) >= 2)
    }
}
