//! Where a new snake appears: away from other heads, out of their way, and facing open ground.

use std::time::Duration;

use snake_protocol::{Cell, Direction, Seat};

use super::{Game, Snake, Tile};

const LENGTH: usize = 3;
/// Time to find your snake and aim it.
const WAIT: Duration = Duration::from_secs(1);
/// Nothing appears within this many cells straight ahead of a head, and a new snake wants as many.
const CLEAR_RUN: i16 = 8;
/// With less than this before it, or between it and another head, a cell is not safe.
const LEAST_ROOM: i16 = 3;
/// Rivals further off than this are no nearer a threat than any other.
const FAR_ENOUGH: i16 = 8;
/// Other things being equal, a snake starts this far in from the edge.
const OFF_THE_WALL: i16 = 4;
/// Cells tried in one call, so that its cost does not depend on the board.
const TRIES: usize = 32;

impl Game {
    /// Puts this seat's lifted snake, or else a new one, on the board. False if no safe cell was
    /// found, which is worth trying again next tick.
    pub fn spawn(&mut self, seat: Seat) -> bool {
        debug_assert!(!self.snakes.contains_key(&seat), "one snake to a seat");
        let Some((cell, heading)) = self.spawn_site() else {
            return false;
        };
        let lifted = self.lifted.remove(&seat);
        let (length, score) = lifted.map_or((LENGTH, 0), |snake| (snake.body.len(), snake.score));
        self.grid.set(cell, Tile::Snake(seat));
        self.snakes.insert(
            seat,
            Snake::new(std::iter::repeat_n(cell, length), heading, score),
        );
        self.give_time_to_aim(seat);
        true
    }

    pub fn give_time_to_aim(&mut self, seat: Seat) {
        self.hold(seat, self.ticks_in(WAIT));
    }

    fn spawn_site(&mut self) -> Option<(Cell, Direction)> {
        let free = self.grid.free();
        let cells: Vec<Cell> = match free.len() {
            0..=TRIES => free.to_vec(),
            _ => (0..TRIES)
                .filter_map(|_| self.dice.pick(free).copied())
                .collect(),
        };
        // Merit is a clear run, then space from rivals, then distance from the edge.
        let (mut best, mut site) = ((LEAST_ROOM, LEAST_ROOM, -1), None);
        for cell in cells {
            let (space, depth) = (
                self.nearest_head(cell, FAR_ENOUGH),
                self.board().size.depth(cell).min(OFF_THE_WALL),
            );
            if space < LEAST_ROOM
                || (CLEAR_RUN, space, depth) <= best
                || self.is_ahead_of_a_head(cell)
            {
                continue;
            }
            let runs = Direction::ALL.map(|way| (self.clear_ahead(cell, way, 2 * CLEAR_RUN), way));
            let (run, heading) = runs.into_iter().max_by_key(|it| it.0)?;
            if (run.min(CLEAR_RUN), space, depth) > best {
                (best, site) = ((run.min(CLEAR_RUN), space, depth), Some((cell, heading)));
            }
            if best == (CLEAR_RUN, FAR_ENOUGH, OFF_THE_WALL) {
                break;
            }
        }
        site
    }

    /// How many open cells lie straight ahead, counting no further than `most`.
    fn clear_ahead(&self, from: Cell, way: Direction, most: i16) -> i16 {
        self.board()
            .ray(from, way)
            .take(most as usize)
            .take_while(|&cell| self.grid.get(cell).is_open())
            .count() as i16
    }

    /// The steps to the nearest head, or `most` if there is none nearer. It searches outwards, so
    /// that its cost does not depend on how many snakes there are.
    pub(super) fn nearest_head(&self, from: Cell, most: i16) -> i16 {
        let is_head = |(x, y)| self.head_at(self.board().shift(from, x, y)).is_some();
        let diamond = |steps: i16| {
            (0..steps).flat_map(move |a| {
                [
                    (a, steps - a),
                    (steps - a, -a),
                    (-a, a - steps),
                    (a - steps, a),
                ]
            })
        };
        (1..most)
            .find(|&steps| diamond(steps).any(is_head))
            .unwrap_or(most)
    }

    pub(super) fn is_ahead_of_a_head(&self, cell: Cell) -> bool {
        Direction::ALL.into_iter().any(|way| {
            let mut behind = self
                .board()
                .ray(cell, way.opposite())
                .take(CLEAR_RUN as usize);
            behind.any(|cell| self.head_at(cell).is_some_and(|snake| snake.heading == way))
        })
    }

    pub fn head_at(&self, cell: Cell) -> Option<&Snake> {
        let Tile::Snake(seat) = self.grid.get(cell) else {
            return None;
        };
        self.snakes.get(&seat).filter(|snake| snake.head() == cell)
    }
}
