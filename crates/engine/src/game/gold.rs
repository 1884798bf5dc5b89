//! A party's gold. It gives a fang, and more comes a while after it has gone.

use std::time::Duration;

use snake_protocol::Cell;

use super::{grid::Tile, world::World};

/// Gold comes this long into a round, and this long after it is taken.
const DELAY: Duration = Duration::from_secs(5);
const SNAKES_PER_PIECE: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Gold {
    pub cells: Vec<Cell>,
    /// Each piece that is off the board has this long to wait.
    due_in: Vec<Duration>,
}

impl Gold {
    pub fn start_round(&mut self, snakes: usize) {
        self.due_in = vec![DELAY; (snakes / SNAKES_PER_PIECE).max(1)];
    }

    pub fn end_round(&mut self) {
        self.due_in.clear();
    }
}

/// Every head on a piece gets a fang, so the piece is taken off only afterwards.
pub fn take(world: &mut World) {
    let mut taken = Vec::new();
    for snake in world.snakes.values_mut() {
        if world.grid.get(snake.head()) == Tile::Gold {
            snake.has_fang = true;
            taken.push(snake.head());
        }
    }
    for cell in taken {
        world.grid.set(cell, Tile::Free);
    }
}

/// Puts back the pieces that are due after a tick of this length, and starts the wait for any that
/// have been taken or walled over.
pub fn refill(world: &mut World, period: Duration) {
    let gold = &mut world.gold;
    for mut wait in std::mem::take(&mut gold.due_in) {
        wait = wait.saturating_sub(period);
        if wait.is_zero()
            && let Some(cell) = world.grid.random_free_cell(&mut world.rng)
        {
            world.grid.set(cell, Tile::Gold);
            gold.cells.push(cell);
        } else {
            gold.due_in.push(wait);
        }
    }
    let gone = gold
        .cells
        .extract_if(.., |cell| world.grid.get(*cell) != Tile::Gold);
    gold.due_in.extend(gone.map(|_| DELAY));
}
