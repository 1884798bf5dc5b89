//! Feast: every second cell of a crashed snake turns to fruit, for a while.

use std::time::Duration;

use snake_protocol::{Cell, Tick};

use super::rules::ModeRules;
use crate::game::{
    grid::Tile,
    world::{World, ticks_in},
};

const LIFETIME: Duration = Duration::from_secs(15);
/// With this much on the board, a crash leaves no more.
pub const MAX_REMAINS: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct Feast {
    remains: Vec<Morsel>,
}

#[derive(Clone, Debug)]
struct Morsel {
    cell: Cell,
    /// The tick whose step takes it away.
    spoils_at: Tick,
}

impl ModeRules for Feast {
    fn after_crashes(&mut self, world: &mut World) {
        self.forget_eaten(world);
        self.remove_spoiled(world);
        self.leave_remains(world);
    }

    /// Remains are extra, and do not take the place of the usual fruit.
    fn fruit_wanted(&self, world: &World) -> usize {
        world.snakes.len().max(1) + self.remains.len()
    }
}

impl Feast {
    fn forget_eaten(&mut self, world: &World) {
        self.remains
            .retain(|morsel| world.grid.get(morsel.cell) == Tile::Fruit);
    }

    fn remove_spoiled(&mut self, world: &mut World) {
        let spoiled = self
            .remains
            .extract_if(.., |morsel| morsel.spoils_at <= world.tick);
        let cells: Vec<Cell> = spoiled.map(|morsel| morsel.cell).collect();
        world.remove_fruit(&cells);
    }

    /// From the neck, since the head is in whatever it hit.
    fn leave_remains(&mut self, world: &mut World) {
        let spoils_at = world.tick + Tick::from(ticks_in(LIFETIME, world.base_period));
        let bodies = world.just_crashed.iter().map(|snake| &snake.body);
        let cells: Vec<Cell> = bodies
            .flat_map(|body| body.iter().copied().skip(1).step_by(2))
            .collect();
        for cell in cells {
            if self.remains.len() < MAX_REMAINS && world.grid.get(cell) == Tile::Free {
                world.add_fruit(cell);
                self.remains.push(Morsel { cell, spoils_at });
            }
        }
    }
}
