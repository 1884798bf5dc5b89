//! What is on each cell, and which cells are free. Every operation but `new` takes constant time,
//! so that a tick's cost does not grow with the board.

use snake_protocol::{BoardSize, Cell, Seat};

use super::rng::GameRng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Free,
    Fruit,
    Gold,
    Stone,
    Wall,
    Snake(Seat),
}

impl Tile {
    /// Whether a head could go here now.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Free | Self::Fruit | Self::Gold)
    }
}

/// A [`Tile`] as it is stored. Boards are most of a busy server's memory, so a cell takes only this
/// and a place in the list of free cells: six bytes.
#[derive(Clone, Copy, Debug)]
enum Slot {
    /// The number is the cell's place in that list.
    Free(u16),
    Fruit,
    Gold,
    Stone,
    Wall,
    Snake(Seat),
}

#[derive(Clone, Debug)]
pub struct Grid {
    size: BoardSize,
    /// Row by row.
    slots: Vec<Slot>,
    /// The indices of the free slots, in no order.
    free: Vec<u16>,
}

impl Grid {
    pub fn new(size: BoardSize) -> Self {
        let indices = 0..size.area() as u16;
        Self {
            size,
            slots: indices.clone().map(Slot::Free).collect(),
            free: indices.collect(),
        }
    }

    /// Everything off the board is wall.
    pub fn get(&self, cell: Cell) -> Tile {
        let Some(index) = self.size.index(cell) else {
            return Tile::Wall;
        };
        match self.slots[index] {
            Slot::Free(_) => Tile::Free,
            Slot::Fruit => Tile::Fruit,
            Slot::Gold => Tile::Gold,
            Slot::Stone => Tile::Stone,
            Slot::Wall => Tile::Wall,
            Slot::Snake(seat) => Tile::Snake(seat),
        }
    }

    pub fn set(&mut self, cell: Cell, tile: Tile) {
        if self.get(cell) == tile {
            return;
        }
        let index = self
            .size
            .index(cell)
            .expect("the rules put things only on the board");
        if let Slot::Free(place) = self.slots[index] {
            self.swap_free(place.into(), self.free.len() - 1);
            self.free.pop();
        }
        self.slots[index] = match tile {
            Tile::Free => {
                self.free.push(index as u16);
                Slot::Free(self.free.len() as u16 - 1)
            }
            Tile::Fruit => Slot::Fruit,
            Tile::Gold => Slot::Gold,
            Tile::Stone => Slot::Stone,
            Tile::Wall => Slot::Wall,
            Tile::Snake(seat) => Slot::Snake(seat),
        };
    }

    /// Frees a cell, unless something other than this snake has it: a wall that closed on its tail.
    pub fn vacate(&mut self, cell: Cell, seat: Seat) {
        if self.get(cell) == Tile::Snake(seat) {
            self.set(cell, Tile::Free);
        }
    }

    pub fn free_count(&self) -> usize {
        self.free.len()
    }

    /// The cell at this place in the list of free cells.
    pub fn free_cell(&self, place: usize) -> Cell {
        let index = self.free[place];
        let cols = self.size.cols() as u16;
        Cell::new((index % cols) as i16, (index / cols) as i16)
    }

    pub fn random_free_cell(&self, rng: &mut GameRng) -> Option<Cell> {
        // Drawn even if there is none, since a seed must mean the same in every release.
        let place = rng.below(self.free.len());
        (place < self.free.len()).then(|| self.free_cell(place))
    }

    /// Reorders the list of free cells, for drawing from it without repeats.
    pub fn swap_free(&mut self, first: usize, second: usize) {
        self.free.swap(first, second);
        for place in [first, second] {
            self.slots[usize::from(self.free[place])] = Slot::Free(place as u16);
        }
    }
}
