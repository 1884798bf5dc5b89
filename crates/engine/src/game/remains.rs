//! Remains: the fruit that part of a snake turns into, for a while. They are extra, and do not take
//! the place of the usual fruit.

use std::time::Duration;

use snake_protocol::{Cell, Tick};

use super::{
    grid::Tile,
    world::{World, ticks_in},
};

const LIFETIME: Duration = Duration::from_secs(15);
/// With this much on the board, no more is left.
pub const MAX_REMAINS: usize = 2000;

#[derive(Clone, Debug)]
pub struct Morsel {
    cell: Cell,
    /// The tick whose step takes it away.
    spoils_at: Tick,
}

/// Leaves fruit on every second cell. The first has none, since that is where the blow fell.
pub fn leave(world: &mut World, body: &[Cell]) {
    let spoils_at = world.tick + Tick::from(ticks_in(LIFETIME, world.base_period));
    for &cell in body.iter().skip(1).step_by(2) {
        if world.remains.len() < MAX_REMAINS && world.grid.get(cell) == Tile::Free {
            world.add_fruit(cell);
            world.remains.push(Morsel { cell, spoils_at });
        }
    }
}

/// Forgets what has been eaten, and takes away what has spoiled.
pub fn clear_away(world: &mut World) {
    world
        .remains
        .retain(|morsel| world.grid.get(morsel.cell) == Tile::Fruit);
    let spoiled = world
        .remains
        .extract_if(.., |morsel| morsel.spoils_at <= world.tick);
    let cells: Vec<Cell> = spoiled.map(|morsel| morsel.cell).collect();
    world.remove_fruit(&cells);
}
