//! Stone: two stones for each fruit, placed so that they never trap or ambush anyone.

use snake_protocol::{Cell, Direction};

use super::rules::ModeRules;
use crate::game::{grid::Tile, world::World};

const STONES_PER_FRUIT: usize = 2;
/// No stone lands this close to a head.
const HEAD_ROOM: i16 = 3;
/// The cells that one top-up may reject, so that its cost does not grow with a crowded board.
const MAX_REJECTED: usize = 1024;

#[derive(Clone, Debug)]
pub struct Stone;

impl ModeRules for Stone {
    fn after_crashes(&mut self, world: &mut World) {
        let wanted = self.max_stones(world.fruit_eaten());
        if world.stones.len() > wanted {
            // A snake has gone, and its share goes with it, newest first.
            for cell in world.stones.split_off(wanted) {
                world.grid.set(cell, Tile::Free);
            }
        } else if !world.just_eaten.is_empty() {
            top_up(world, wanted);
        }
    }

    fn can_be_turn_based(&self) -> bool {
        true
    }

    fn max_stones(&self, fruit_eaten: u32) -> usize {
        STONES_PER_FRUIT * fruit_eaten as usize
    }
}

fn top_up(world: &mut World, wanted: usize) {
    // Rejected cells are moved to the front of the free list, so that none is drawn twice.
    let mut rejected = 0;
    while world.stones.len() < wanted {
        let untried = world.grid.free_count() - rejected;
        if untried == 0 || rejected == MAX_REJECTED {
            break;
        }
        let index = rejected + world.rng.below(untried);
        let cell = world.grid.free_cell(index);
        if is_fair(world, cell) {
            world.grid.set(cell, Tile::Stone);
            world.stones.push(cell);
        } else {
            world.grid.swap_free(rejected, index);
            rejected += 1;
        }
    }
}

fn is_fair(world: &World, cell: Cell) -> bool {
    !could_seal_a_pocket(world, cell)
        && !would_make_a_dead_end(world, cell)
        && !would_ambush(world, cell)
}

fn would_ambush(world: &World, cell: Cell) -> bool {
    world.is_ahead_of_a_head(cell) || world.distance_to_head(cell, HEAD_ROOM + 1) <= HEAD_ROOM
}

/// Only a stone that joins two separate runs of solid cells can close a loop.
fn could_seal_a_pocket(world: &World, cell: Cell) -> bool {
    // The eight cells around it, clockwise.
    let mut solid = Vec::with_capacity(8);
    for direction in Direction::ALL {
        let side = world.board.step(cell, direction);
        let corner = world.board.step(side, direction.clockwise());
        solid.push(is_solid(world, side));
        solid.push(is_solid(world, corner));
    }
    let mut runs = 0;
    let mut previous = solid[solid.len() - 1];
    for current in solid {
        if current && !previous {
            runs += 1;
        }
        previous = current;
    }
    runs > 1
}

/// Whether a stone here would leave a cell beside it with only one way out.
fn would_make_a_dead_end(world: &World, stone: Cell) -> bool {
    let open_neighbours = |cell: Cell| {
        let neighbours = world.board.neighbours(cell).into_iter();
        neighbours.filter(move |&next| next != stone && !is_solid(world, next))
    };
    open_neighbours(stone).any(|side| open_neighbours(side).count() < 2)
}

fn is_solid(world: &World, cell: Cell) -> bool {
    matches!(world.grid.get(cell), Tile::Wall | Tile::Stone)
}
