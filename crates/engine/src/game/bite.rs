//! Bites: a head with a fang that has moved onto a body cuts it off there, and does not crash.

use std::cmp::Reverse;

use snake_protocol::{Cell, Seat};

use super::{grid::Tile, snake::Snake, spawn::START_LENGTH, world::World};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bite {
    /// The snake that was bitten.
    pub seat: Seat,
    pub by: Seat,
    /// The cells that this bite cut off, starting with the one under the fang.
    pub lost: Vec<Cell>,
}

struct Cut {
    victim: Seat,
    by: Seat,
    /// The victim's segments from this one on are lost.
    index: usize,
}

/// Judges every fang on the same position, and only then cuts, so that the order of the seats decides
/// nothing.
pub fn resolve(world: &mut World) -> Vec<Bite> {
    let mut cuts = Vec::new();
    for (&seat, snake) in &world.snakes {
        cuts.extend(judge(world, seat, snake));
    }
    // Of two bites on one snake, the one nearer the head takes what the other has left.
    cuts.sort_by_key(|cut| Reverse(cut.index));
    let bites: Vec<Bite> = cuts.iter().filter_map(|cut| apply(world, cut)).collect();
    for bite in &bites {
        if let Some(victim) = world.snakes.get_mut(&bite.seat) {
            let length = victim.length().max(START_LENGTH);
            victim.body.resize(length, victim.tail());
        }
    }
    bites
}

fn judge(world: &World, seat: Seat, snake: &Snake) -> Option<Cut> {
    if !snake.has_fang || !snake.is_moving() {
        return None;
    }
    let cell = snake.head();
    let Tile::Snake(victim) = world.grid.get(cell) else {
        return None;
    };
    let mut others = world.snakes.iter().filter(|&(&other, _)| other != seat);
    if others.any(|(_, other)| other.head() == cell || have_swapped(snake, other)) {
        return None;
    }
    let mut behind_head = world.snakes[&victim].body.iter().skip(1);
    let index = 1 + behind_head.position(|&segment| segment == cell)?;
    Some(Cut {
        victim,
        by: seat,
        index,
    })
}

fn have_swapped(one: &Snake, other: &Snake) -> bool {
    other.is_moving()
        && one.body.get(1) == Some(&other.head())
        && other.body.get(1) == Some(&one.head())
}

fn apply(world: &mut World, cut: &Cut) -> Option<Bite> {
    world.snakes.get_mut(&cut.by)?.has_fang = false;
    let victim = world.snakes.get_mut(&cut.victim)?;
    let mut lost = Vec::from(victim.body.split_off(cut.index));
    lost.dedup();
    for &cell in &lost {
        world.grid.vacate(cell, cut.victim);
    }
    Some(Bite {
        seat: cut.victim,
        by: cut.by,
        lost,
    })
}
