//! Where a new snake appears: away from other heads, out of their way, and facing open ground.

use std::iter::repeat_n;

use snake_protocol::{Cell, Direction, Seat};

use super::{
    grid::Tile,
    snake::Snake,
    world::{CLEAR_RUN, World},
};

pub const START_LENGTH: usize = 3;
/// A safe cell has this much space before it, and between it and any other head.
const MIN_SPACE: i16 = 3;
/// Cells tried in one call, so that its cost does not depend on the board.
const TRIES: usize = 32;

/// How good a place is to start from. The fields are in order of priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Quality {
    clear_run: i16,
    distance_to_rival: i16,
    distance_to_edge: i16,
}

/// More of any of these would be no better.
const IDEAL: Quality = Quality {
    clear_run: CLEAR_RUN,
    distance_to_rival: 8,
    distance_to_edge: 4,
};

struct Site {
    cell: Cell,
    heading: Direction,
    quality: Quality,
}

/// False if no safe cell was found.
pub fn try_spawn(world: &mut World, seat: Seat) -> bool {
    debug_assert!(!world.snakes.contains_key(&seat), "one snake to a seat");
    let Some(site) = find_site(world) else {
        return false;
    };
    let snake = match world.lifted.remove(&seat) {
        Some(lifted) => Snake {
            has_fang: lifted.has_fang,
            ..Snake::new(
                repeat_n(site.cell, lifted.length()),
                site.heading,
                lifted.score,
            )
        },
        None => Snake::new(repeat_n(site.cell, START_LENGTH), site.heading, 0),
    };
    world.grid.set(site.cell, Tile::Snake(seat));
    world.snakes.insert(seat, snake);
    true
}

fn find_site(world: &mut World) -> Option<Site> {
    let mut best: Option<Site> = None;
    for cell in candidates(world) {
        let to_beat = best.as_ref().map(|site| site.quality);
        let Some(site) = better_site(world, cell, to_beat) else {
            continue;
        };
        if site.quality == IDEAL {
            return Some(site);
        }
        best = Some(site);
    }
    best
}

fn candidates(world: &mut World) -> Vec<Cell> {
    let grid = &world.grid;
    if grid.free_count() <= TRIES {
        return (0..grid.free_count())
            .map(|place| grid.free_cell(place))
            .collect();
    }
    (0..TRIES)
        .filter_map(|_| grid.random_free_cell(&mut world.rng))
        .collect()
}

/// The site at this cell, if it is safe and better than `to_beat`.
fn better_site(world: &World, cell: Cell, to_beat: Option<Quality>) -> Option<Site> {
    let is_better = |quality: Quality| to_beat.is_none_or(|best| quality > best);
    // The cheap measures come first, since they rule out most cells.
    let at_best = Quality {
        clear_run: IDEAL.clear_run,
        distance_to_rival: world.distance_to_head(cell, IDEAL.distance_to_rival),
        distance_to_edge: world.board.size.depth(cell).min(IDEAL.distance_to_edge),
    };
    if at_best.distance_to_rival < MIN_SPACE
        || !is_better(at_best)
        || world.is_ahead_of_a_head(cell)
    {
        return None;
    }

    let runs = Direction::ALL.map(|heading| (heading, clear_run(world, cell, heading)));
    let (heading, longest_run) = runs.into_iter().max_by_key(|&(_, run)| run)?;
    let quality = Quality {
        clear_run: longest_run.min(IDEAL.clear_run),
        ..at_best
    };
    if quality.clear_run < MIN_SPACE || !is_better(quality) {
        return None;
    }
    Some(Site {
        cell,
        heading,
        quality,
    })
}

/// How many open cells lie straight ahead. It looks further than it must, to face the longer way.
fn clear_run(world: &World, from: Cell, heading: Direction) -> i16 {
    let ahead = world.board.ray(from, heading).take(2 * CLEAR_RUN as usize);
    ahead
        .take_while(|&cell| world.grid.get(cell).is_open())
        .count() as i16
}
