//! What is on each cell, and which cells are free. Every operation but `new` takes constant time,
//! so that a tick's cost does not grow with the board.

use snake_protocol::{BoardSize, Cell, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Free,
    Fruit,
    Stone,
    Wall,
    Snake(Seat),
}

impl Tile {
    /// Whether a head could go here now.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Free | Self::Fruit)
    }
}

#[derive(Clone, Debug)]
pub struct Grid {
    size: BoardSize,
    tiles: Vec<Tile>,
    free: Vec<Cell>,
    /// For each free cell, where it is in `free`.
    free_index: Vec<u16>,
}

impl Grid {
    pub fn new(size: BoardSize) -> Self {
        Self {
            size,
            tiles: vec![Tile::Free; size.area()],
            free: size.cells().collect(),
            free_index: (0..size.area() as u16).collect(),
        }
    }

    /// Everything off the board is wall.
    pub fn get(&self, cell: Cell) -> Tile {
        self.size
            .index(cell)
            .map_or(Tile::Wall, |index| self.tiles[index])
    }

    pub fn set(&mut self, cell: Cell, tile: Tile) {
        let index = self.index(cell);
        let was_free = self.tiles[index] == Tile::Free;
        let is_free = tile == Tile::Free;
        self.tiles[index] = tile;
        if is_free && !was_free {
            self.free_index[index] = self.free.len() as u16;
            self.free.push(cell);
        } else if was_free && !is_free {
            let last = self.free.len() - 1;
            self.swap_free(self.free_index[index].into(), last);
            self.free.pop();
        }
    }

    /// Frees a cell, unless something other than this snake has it: a wall that closed on its tail.
    pub fn vacate(&mut self, cell: Cell, seat: Seat) {
        if self.get(cell) == Tile::Snake(seat) {
            self.set(cell, Tile::Free);
        }
    }

    pub fn free(&self) -> &[Cell] {
        &self.free
    }

    /// Reorders [`Self::free`], for drawing cells without repeats.
    pub fn swap_free(&mut self, first: usize, second: usize) {
        self.free.swap(first, second);
        for moved in [first, second] {
            let index = self.index(self.free[moved]);
            self.free_index[index] = moved as u16;
        }
    }

    fn index(&self, cell: Cell) -> usize {
        self.size
            .index(cell)
            .expect("the rules put things only on the board")
    }
}
