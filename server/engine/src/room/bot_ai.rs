//! How a bot chooses its moves. It heads for fruit and keeps out of spaces too small for it, but
//! plans nothing and expects nobody to cut it off, which is how to beat it.

use std::{cmp::Reverse, time::Duration};

use snake_protocol::{Cell, Direction};

use crate::game::{Game, Snake, Tile};

/// The most cells that a bot counts in one direction. This bounds its work on any board.
const MAX_SPACE_COUNTED: usize = 160;
/// How long before a ring closes a bot treats it as closed.
const RING_MARGIN: Duration = Duration::from_millis(1500);
/// A bot that is stuck grows one level more impatient in this many ticks.
const TICKS_PER_IMPATIENCE: usize = 5;
/// As its impatience grows it tries each direction for one level, and then rests for three.
const DETOUR_CYCLE: usize = Direction::ALL.len() + 3;

#[derive(Default)]
pub struct BotAi {
    /// The fruit that it is going for.
    target: Option<Cell>,
    ticks_on_target: usize,
}

/// How good a move is. The fields are in order of priority, and more is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MoveRank {
    /// The open cells beyond it, up to as many as the snake needs.
    space: usize,
    is_clear_of_rings: bool,
    avoids_head_on: bool,
    is_the_detour: bool,
    nearness_to_target: Reverse<Option<u16>>,
    goes_straight: bool,
}

impl BotAi {
    pub fn choose(
        &mut self,
        game: &Game,
        snake: &Snake,
        flood_fill: &mut FloodFill,
    ) -> Option<Direction> {
        if !snake.is_moving() {
            return None;
        }
        let board = game.board();
        let safe_depth = safe_depth(game);
        self.update_target(game, snake, safe_depth);

        // A bot that is getting nowhere is going in circles. It settles for less space, and every
        // so often strikes out in some direction, so that it neither starves nor stalls a round.
        let ticks_stuck = self.ticks_stuck(game, snake);
        let impatience = ticks_stuck / TICKS_PER_IMPATIENCE;
        let detour = match ticks_stuck {
            0 => None,
            _ => Direction::ALL.get(impatience % DETOUR_CYCLE).copied(),
        };
        let comfortable_space = (2 * snake.length()).min(MAX_SPACE_COUNTED);
        let space_needed = comfortable_space.saturating_sub(impatience).max(1);

        let rank = |&direction: &Direction| {
            let cell = board.step(snake.head(), direction);
            MoveRank {
                space: flood_fill.count_open(game, cell, space_needed),
                is_clear_of_rings: board.size.depth(cell) >= safe_depth,
                avoids_head_on: !must_give_way(game, snake, cell),
                is_the_detour: detour == Some(direction),
                nearness_to_target: Reverse(self.target.map(|target| board.distance(cell, target))),
                goes_straight: direction == snake.heading,
            }
        };
        Direction::ALL
            .into_iter()
            .filter(|&direction| !snake.would_reverse(board, direction))
            .max_by_key(rank)
    }

    /// Keeps its target while that is there to be eaten, and otherwise takes the nearest fruit.
    fn update_target(&mut self, game: &Game, snake: &Snake, safe_depth: i16) {
        let board = game.board();
        let is_edible = |cell: Cell| {
            game.grid().get(cell) == Tile::Fruit && board.size.depth(cell) >= safe_depth
        };
        if self.target.is_some_and(is_edible) {
            self.ticks_on_target += 1;
            return;
        }
        let edible = game.fruit().iter().copied().filter(|&cell| is_edible(cell));
        self.target = edible.min_by_key(|&cell| board.distance(snake.head(), cell));
        self.ticks_on_target = 0;
    }

    /// The ticks spent on this target beyond what any journey to it should take.
    fn ticks_stuck(&self, game: &Game, snake: &Snake) -> usize {
        let size = game.board().size;
        let longest_journey = (size.rows() + size.cols()) as usize + 2 * snake.length();
        self.ticks_on_target.saturating_sub(longest_journey)
    }
}

/// How far in from the edge a cell must be to be neither wall nor about to become it.
fn safe_depth(game: &Game) -> i16 {
    let rings = game.rings();
    let soon = game.tick() + u32::from(game.ticks_in(RING_MARGIN));
    let is_closing = rings.next.is_some_and(|due| due <= soon);
    i16::from(rings.closed) + i16::from(is_closing)
}

/// Of two who could both take a cell, the shorter gives way, as does either if the other is already
/// heading for it. Their heads' positions break a tie, so that only one of two equals does.
fn must_give_way(game: &Game, snake: &Snake, cell: Cell) -> bool {
    let priority = |snake: &Snake| (snake.length(), snake.head());
    for side in Direction::ALL {
        let Some(rival) = game.head_at(game.board().step(cell, side)) else {
            continue;
        };
        if rival.head() == snake.head() {
            continue;
        }
        let is_heading_here = rival.heading == side.opposite();
        if is_heading_here || priority(rival) > priority(snake) {
            return true;
        }
    }
    false
}

/// A breadth-first search. A room's bots share one, so that its memory is allocated once.
#[derive(Default)]
pub struct FloodFill {
    /// For each cell, the number of the last search that saw it, which saves clearing them all.
    seen_by: Vec<u32>,
    search: u32,
    /// The open cells found so far, which are also the queue.
    found: Vec<Cell>,
}

impl FloodFill {
    /// How many open cells can be reached from `start`, counting no further than `limit`.
    fn count_open(&mut self, game: &Game, start: Cell, limit: usize) -> usize {
        self.seen_by.resize(game.board().size.area(), 0);
        self.search = self.search.wrapping_add(1);
        self.found.clear();
        self.visit(game, start);

        let mut next = 0;
        while next < self.found.len() && self.found.len() < limit {
            for neighbour in game.board().neighbours(self.found[next]) {
                self.visit(game, neighbour);
            }
            next += 1;
        }
        self.found.len().min(limit)
    }

    fn visit(&mut self, game: &Game, cell: Cell) {
        let Some(index) = game.board().size.index(cell) else {
            return;
        };
        if self.seen_by[index] == self.search {
            return;
        }
        self.seen_by[index] = self.search;
        if game.grid().get(cell).is_open() {
            self.found.push(cell);
        }
    }
}
