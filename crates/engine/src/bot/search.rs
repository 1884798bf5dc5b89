//! Breadth-first searches of the board, each of a bounded number of cells.

use snake_protocol::{Cell, Direction, Tick};

use super::health::hurts;
use crate::game::{Game, Snake, Tile};

/// Enough for the way across a default board. On a larger one, a route is found a part at a time.
const MAX_ROUTE_CELLS: usize = 600;
/// A way out of the hazards that is further off than these would cost more health than there is.
const MAX_ESCAPE_CELLS: usize = 120;

/// A room's bots share one, so that its memory is allocated once.
#[derive(Default)]
pub struct Search {
    /// For each cell, the number of the last search that saw it, which saves clearing them all.
    seen_by: Vec<u32>,
    number: u32,
    /// The open cells found so far, which are also the queue.
    found: Vec<Found>,
    /// For each cell that has a snake on it, in how many ticks that will have gone.
    leaves_in: Vec<u16>,
    leaves_in_as_of: Option<Tick>,
}

#[derive(Clone, Copy)]
struct Found {
    cell: Cell,
    steps: u16,
    /// The first move on the way here. None if a rival gets here first.
    by: Option<Direction>,
}

/// The cells that a snake gets to before its rivals, and those that it does not.
pub struct Territory {
    pub own: usize,
    /// How many more it has than they have, of those that do not hurt.
    pub lead: i32,
    /// To the nearest fruit in its own.
    pub steps_to_fruit: Option<u16>,
}

impl Search {
    /// How many open cells can be reached from `start`, counting no further than `limit`.
    pub fn count_open(&mut self, game: &Game, start: Cell, limit: usize) -> usize {
        let is_open = |_: &Self, cell, _| game.grid().get(cell).is_open();
        self.begin(game);
        self.visit(
            game,
            Found {
                cell: start,
                steps: 1,
                by: None,
            },
            is_open,
        );
        self.spread(game, limit, is_open);
        self.found.len().min(limit)
    }

    /// How many cells that hurt lie on the shortest way from `start` to one that does not.
    pub fn steps_in_hazards(&mut self, game: &Game, start: Cell) -> u16 {
        if !hurts(game, start) {
            return 0;
        }
        self.count_open(game, start, MAX_ESCAPE_CELLS);
        let way_out = self.found.iter().find(|found| !hurts(game, found.cell));
        way_out.map_or(u16::MAX, |found| found.steps - 1)
    }

    /// The step is on the shortest way to the target, or else to the nearest cell that was found.
    pub fn first_step(&mut self, game: &Game, from: Cell, target: Cell) -> Option<Direction> {
        let board = game.board();
        let is_open = |_: &Self, cell, _| game.grid().get(cell).is_open();
        self.begin(game);
        for direction in Direction::ALL {
            let first = Found {
                cell: board.step(from, direction),
                steps: 1,
                by: Some(direction),
            };
            self.visit(game, first, is_open);
        }
        self.spread(game, MAX_ROUTE_CELLS, is_open);
        let nearest = self
            .found
            .iter()
            .min_by_key(|found| board.distance(found.cell, target));
        nearest?.by
    }

    /// Shares out up to `limit` cells, if the snake makes this move. A cell that two get to together
    /// goes to the longer. A body is in the way only until it has moved on.
    pub fn territory(
        &mut self,
        game: &Game,
        snake: &Snake,
        direction: Direction,
        rivals: &[&Snake],
        limit: usize,
    ) -> Territory {
        let board = game.board();
        let is_open = |search: &Self, cell, steps| search.will_be_open(game, cell, steps);
        let add_rivals = |search: &mut Self, longer: bool| {
            for rival in rivals
                .iter()
                .filter(|rival| (rival.length() >= snake.length()) == longer)
            {
                for cell in board.neighbours(rival.head()) {
                    search.visit(
                        game,
                        Found {
                            cell,
                            steps: 1,
                            by: None,
                        },
                        is_open,
                    );
                }
            }
        };
        self.note_bodies(game);
        self.begin(game);
        // Whether its first cell is safe from the others is for the caller to judge.
        let first = Found {
            cell: board.step(snake.head(), direction),
            steps: 1,
            by: Some(direction),
        };
        self.visit(game, first, is_open);
        let own_first_cell = self.found.pop();
        add_rivals(self, true);
        self.found.extend(own_first_cell);
        add_rivals(self, false);
        self.spread(game, limit, is_open);

        let own = || self.found.iter().filter(|found| found.by.is_some());
        let fruit = own().find(|found| game.grid().get(found.cell) == Tile::Fruit);
        let worth_having = self.found.iter().filter(|found| !hurts(game, found.cell));
        let shares = worth_having.map(|found| if found.by.is_some() { 1 } else { -1 });
        Territory {
            own: own().count(),
            lead: shares.sum(),
            steps_to_fruit: fruit.map(|found| found.steps),
        }
    }

    fn will_be_open(&self, game: &Game, cell: Cell, steps: u16) -> bool {
        let size = game.board().size;
        match game.grid().get(cell) {
            Tile::Wall | Tile::Stone => false,
            Tile::Free | Tile::Fruit | Tile::Gold => true,
            Tile::Snake(_) => size
                .index(cell)
                .is_some_and(|index| self.leaves_in[index] <= steps),
        }
    }

    /// Once in a tick, for all the bots.
    fn note_bodies(&mut self, game: &Game) {
        let size = game.board().size;
        if self.leaves_in_as_of.replace(game.tick()) == Some(game.tick()) {
            return;
        }
        self.leaves_in.resize(size.area(), 0);
        for snake in game.snakes().values() {
            let mut ticks = if game.tails_move() {
                snake.wait
            } else {
                u16::MAX
            };
            for index in snake.body.iter().rev().filter_map(|&cell| size.index(cell)) {
                ticks = ticks.saturating_add(1);
                self.leaves_in[index] = ticks;
            }
        }
    }

    fn begin(&mut self, game: &Game) {
        self.seen_by.resize(game.board().size.area(), 0);
        self.number = self.number.wrapping_add(1);
        self.found.clear();
    }

    fn spread(
        &mut self,
        game: &Game,
        limit: usize,
        is_open: impl Fn(&Self, Cell, u16) -> bool + Copy,
    ) {
        let mut next = 0;
        while next < self.found.len() && self.found.len() < limit {
            let from = self.found[next];
            for cell in game.board().neighbours(from.cell) {
                let found = Found {
                    cell,
                    steps: from.steps + 1,
                    by: from.by,
                };
                self.visit(game, found, is_open);
            }
            next += 1;
        }
    }

    /// A cell that is not open is left unseen, since it may be by the time of a later visit.
    fn visit(&mut self, game: &Game, found: Found, is_open: impl Fn(&Self, Cell, u16) -> bool) {
        let Some(index) = game.board().size.index(found.cell) else {
            return;
        };
        if self.seen_by[index] != self.number && is_open(self, found.cell, found.steps) {
            self.seen_by[index] = self.number;
            self.found.push(found);
        }
    }
}
