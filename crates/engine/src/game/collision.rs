//! Who crashes, once every snake has moved and eaten.

use std::cmp::Reverse;

use snake_protocol::{Cause, Cell, Seat};

use super::{grid::Tile, snake::Snake, world::World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crash {
    pub seat: Seat,
    pub cause: Cause,
    /// The snake that it ran into.
    pub by: Option<Seat>,
    pub at: Cell,
    pub score: u32,
}

impl Crash {
    fn new(seat: Seat, snake: &Snake, cause: Cause, by: Option<Seat>) -> Self {
        Self {
            seat,
            cause,
            by,
            at: snake.head(),
            score: snake.score,
        }
    }
}

/// Removes the snakes that have run into snakes, and puts the others' new heads on the grid.
pub fn resolve_snakes(world: &mut World) -> Vec<Crash> {
    let heads = Heads::of(world);
    let crashes = remove_crashed(world, |world, seat, snake| {
        hit_snake(world, &heads, seat, snake)
    });

    for (&seat, snake) in &world.snakes {
        world.grid.set(snake.head(), Tile::Snake(seat));
    }
    crashes
}

/// Removes the snakes whose heads are in a wall or a stone.
pub fn resolve_obstacles(world: &mut World) -> Vec<Crash> {
    remove_crashed(world, hit_obstacle)
}

/// Removes the snakes that have no health left.
pub fn resolve_starvation(world: &mut World) -> Vec<Crash> {
    remove_crashed(world, |world, seat, snake| {
        let is_in_hazard = world.hazards.contains(&snake.head());
        let cause = if is_in_hazard {
            Cause::Hazard
        } else {
            Cause::Hunger
        };
        (snake.health == 0).then(|| Crash::new(seat, snake, cause, None))
    })
}

/// Whether a snake's coming move is into a wall, a stone or itself, whatever the others do.
pub fn is_about_to_crash_alone(world: &World, seat: Seat) -> bool {
    let Some(snake) = world.snakes.get(&seat).filter(|snake| snake.is_moving()) else {
        return false;
    };
    let next = world.board.step(snake.head(), snake.heading);
    match world.grid.get(next) {
        Tile::Wall | Tile::Stone => true,
        Tile::Snake(owner) => owner == seat && snake.cell_to_be_vacated() != Some(next),
        Tile::Free | Tile::Fruit | Tile::Gold => false,
    }
}

/// Judges every snake on the same position, and only then removes the losers, so that the order of
/// the seats decides nothing.
fn remove_crashed(
    world: &mut World,
    judge: impl Fn(&World, Seat, &Snake) -> Option<Crash>,
) -> Vec<Crash> {
    let mut crashes = Vec::new();
    for (&seat, snake) in &world.snakes {
        crashes.extend(judge(world, seat, snake));
    }
    for crash in &crashes {
        let snake = world.take_off_board(crash.seat);
        world.just_crashed.extend(snake);
    }
    crashes
}

fn hit_obstacle(world: &World, seat: Seat, snake: &Snake) -> Option<Crash> {
    let cause = match world.grid.get(snake.head()) {
        Tile::Wall => Cause::Wall,
        Tile::Stone => Cause::Stone,
        Tile::Free | Tile::Fruit | Tile::Gold | Tile::Snake(_) => return None,
    };
    Some(Crash::new(seat, snake, cause, None))
}

fn hit_snake(world: &World, heads: &Heads, seat: Seat, snake: &Snake) -> Option<Crash> {
    if !snake.is_moving() {
        return None;
    }
    match world.grid.get(snake.head()) {
        Tile::Snake(owner) if owner == seat => Some(Crash::new(seat, snake, Cause::Itself, None)),
        Tile::Snake(owner) => Some(Crash::new(seat, snake, Cause::Body, Some(owner))),
        _ => hit_head_on(heads, seat, snake),
    }
}

/// Of the heads that meet on a cell, only one that is longer than all the others lives.
fn hit_head_on(heads: &Heads, seat: Seat, snake: &Snake) -> Option<Crash> {
    let longest_rival = heads.on(snake.head()).find(|head| head.seat != seat)?;
    if snake.length() > longest_rival.length {
        return None;
    }
    Some(Crash::new(
        seat,
        snake,
        Cause::Head,
        Some(longest_rival.seat),
    ))
}

struct Head {
    cell: Cell,
    length: usize,
    seat: Seat,
}

/// Sorted by cell, so that finding those on one does not mean looking at them all.
struct Heads(Vec<Head>);

impl Heads {
    fn of(world: &World) -> Self {
        let mut heads = Vec::with_capacity(world.snakes.len());
        for (&seat, snake) in &world.snakes {
            heads.push(Head {
                cell: snake.head(),
                length: snake.length(),
                seat,
            });
        }
        heads.sort_unstable_by_key(|head| (head.cell, Reverse(head.length), head.seat));
        Self(heads)
    }

    /// Longest first.
    fn on(&self, cell: Cell) -> impl Iterator<Item = &Head> {
        let first = self.0.partition_point(|head| head.cell < cell);
        self.0[first..]
            .iter()
            .take_while(move |head| head.cell == cell)
    }
}
