//! Royale: rounds in which the walls close in, a ring of cells at a time.

use std::time::Duration;

use snake_protocol::{Cell, Tick};

use super::rules::{ModeRules, Rings};
use crate::game::{
    collision::{self, Crash},
    grid::Tile,
    world::{World, ticks_in},
};

const FIRST_RING_AFTER: Duration = Duration::from_secs(20);
const NEXT_RING_AFTER: Duration = Duration::from_secs(5);
/// No ring leaves less than this of the board's short side.
const MIN_SIDE_LEFT: i16 = 2;
/// A ring knocks down a map's walls this far inside it. That leaves a way all round, so whatever
/// floor was joined up still is.
const CORRIDOR: i16 = 2;

#[derive(Clone, Debug, Default)]
pub struct Royale {
    pub rings: Rings,
}

impl ModeRules for Royale {
    fn has_rounds(&self) -> bool {
        true
    }

    fn start_round(&mut self, world: &World) {
        self.schedule_ring(world, FIRST_RING_AFTER);
    }

    fn end_round(&mut self) {
        self.rings.next = None;
    }

    fn before_moving(&mut self, world: &mut World) -> Vec<Crash> {
        if self.rings.next != Some(world.tick) {
            return Vec::new();
        }
        close_ring(world, self.rings.closed.into());
        self.rings.closed += 1;
        self.schedule_ring(world, NEXT_RING_AFTER);
        collision::resolve_obstacles(world)
    }

    fn rings(&self) -> Rings {
        self.rings
    }
}

impl Royale {
    fn schedule_ring(&mut self, world: &World, after: Duration) {
        let size = world.board.size;
        let closed_by_then = i16::from(self.rings.closed) + 1;
        let side_left = size.rows().min(size.cols()) - 2 * closed_by_then;
        let due = world.tick + Tick::from(ticks_in(after, self.period(world)));
        self.rings.next = (side_left >= MIN_SIDE_LEFT).then_some(due);
    }
}

/// Turns to wall the cells that are this far in from the edge.
fn close_ring(world: &mut World, depth: i16) {
    let size = world.board.size;
    for wall in world
        .walls
        .extract_if(.., |wall| size.depth(*wall) <= depth + CORRIDOR)
    {
        world.grid.set(wall, Tile::Free);
    }
    let right = world.board.size.cols() - 1 - depth;
    let bottom = world.board.size.rows() - 1 - depth;
    for x in depth..=right {
        world.grid.set(Cell::new(x, depth), Tile::Wall);
        world.grid.set(Cell::new(x, bottom), Tile::Wall);
    }
    for y in depth..=bottom {
        world.grid.set(Cell::new(depth, y), Tile::Wall);
        world.grid.set(Cell::new(right, y), Tile::Wall);
    }
    world.forget_lost_fruit();
}
