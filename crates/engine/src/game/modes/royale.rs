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
/// A party's rounds are short, so that nobody watches for long.
const FIRST_RING_IN_PARTY: Duration = Duration::from_secs(10);
const NEXT_RING_IN_PARTY: Duration = Duration::from_secs(2);
/// Most of a hall is out early and has to watch, so there the rings come as fast as this needs.
const LAST_RING_IN_HALL: Duration = Duration::from_secs(150);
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
        let delay = if world.is_party {
            FIRST_RING_IN_PARTY
        } else {
            FIRST_RING_AFTER
        };
        self.close_in_after(delay, world);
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
        self.schedule_ring(world, self.ticks_between_rings(world));
        collision::resolve_obstacles(world)
    }

    fn rings(&self) -> Rings {
        self.rings
    }
}

impl Royale {
    pub fn close_in_after(&mut self, delay: Duration, world: &World) {
        self.schedule_ring(world, ticks_in(delay, self.period(world)));
    }

    fn schedule_ring(&mut self, world: &World, after_ticks: u16) {
        let is_due = u16::from(self.rings.closed) < ring_count(world);
        self.rings.next = is_due.then_some(world.tick + Tick::from(after_ticks));
    }

    fn ticks_between_rings(&self, world: &World) -> u16 {
        let period = self.period(world);
        let interval = if world.is_party {
            NEXT_RING_IN_PARTY
        } else {
            NEXT_RING_AFTER
        };
        let usual = ticks_in(interval, period);
        if !world.is_hall {
            return usual;
        }
        let ticks_for_all = (LAST_RING_IN_HALL - FIRST_RING_AFTER).div_duration_f64(period) as u16;
        (ticks_for_all / ring_count(world).max(1)).clamp(1, usual)
    }
}

/// How many close in a round that is played to the end.
fn ring_count(world: &World) -> u16 {
    let size = world.board.size;
    (size.rows().min(size.cols()) - MIN_SIDE_LEFT).unsigned_abs() / 2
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
