//! Everything in a game that changes: what the stages of a tick, and the modes, work on.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use snake_protocol::{Board, Cell, Direction, RuleSettings, Seat, Settings, Tick};

use super::{
    gold::Gold,
    grid::{Grid, Tile},
    remains::Morsel,
    rng::GameRng,
    snake::Snake,
};

/// No stone or new snake appears within this many cells straight ahead of a head.
pub const CLEAR_RUN: i16 = 8;

#[derive(Clone, Debug)]
pub struct World {
    pub board: Board,
    /// The time between ticks, before any mode varies it.
    pub base_period: Duration,
    pub is_hall: bool,
    pub is_party: bool,
    pub tick: Tick,
    pub rng: GameRng,
    /// An index, by cell, of the snakes, fruit, gold, walls and stones below.
    pub grid: Grid,
    pub snakes: BTreeMap<Seat, Snake>,
    /// Off the board while their owners are away, but still in the game.
    pub lifted: BTreeMap<Seat, Snake>,
    pub fruit: Vec<Cell>,
    /// These are among the fruit.
    pub remains: Vec<Morsel>,
    pub gold: Gold,
    /// What is left of the map's.
    pub walls: Vec<Cell>,
    /// Oldest first.
    pub stones: Vec<Cell>,
    /// Cells that cost health. They are not on the grid, since anything may lie on them.
    pub hazards: BTreeSet<Cell>,
    pub rule_settings: RuleSettings,
    /// The cells on which fruit has been eaten in this tick.
    pub just_eaten: Vec<Cell>,
    /// The snakes that have crashed in this tick, as they lay. A head may be off the board.
    pub just_crashed: Vec<Snake>,
}

impl World {
    pub fn new(settings: &Settings, rng: GameRng) -> Self {
        let mut grid = Grid::new(settings.size);
        for &cell in settings.walls() {
            grid.set(cell, Tile::Wall);
        }
        Self {
            board: settings.board(),
            base_period: settings.tick_length(),
            is_hall: settings.is_hall(),
            is_party: false,
            tick: 0,
            rng,
            grid,
            snakes: BTreeMap::new(),
            lifted: BTreeMap::new(),
            fruit: Vec::new(),
            remains: Vec::new(),
            gold: Gold::default(),
            walls: settings.walls().to_vec(),
            stones: Vec::new(),
            hazards: BTreeSet::new(),
            rule_settings: RuleSettings::default(),
            just_eaten: Vec::new(),
            just_crashed: Vec::new(),
        }
    }

    pub fn start_tick(&mut self) {
        self.tick += 1;
        self.just_eaten.clear();
        self.just_crashed = Vec::new();
    }

    pub fn end_tick(&mut self) {
        for snake in self.snakes.values_mut() {
            snake.wait = snake.wait.saturating_sub(1);
        }
    }

    /// Does nothing unless the cell is free.
    pub fn add_fruit(&mut self, cell: Cell) {
        if self.grid.get(cell) == Tile::Free {
            self.grid.set(cell, Tile::Fruit);
            self.fruit.push(cell);
        }
    }

    /// Passes over any cell that has no fruit.
    pub fn remove_fruit(&mut self, cells: &[Cell]) {
        for &cell in cells {
            if self.grid.get(cell) == Tile::Fruit {
                self.grid.set(cell, Tile::Free);
            }
        }
        self.forget_lost_fruit();
    }

    pub fn take_off_board(&mut self, seat: Seat) -> Option<Snake> {
        let snake = self.snakes.remove(&seat)?;
        for &cell in &snake.body {
            self.grid.vacate(cell, seat);
        }
        Some(snake)
    }

    /// Brings the list of fruit into line with the grid.
    pub fn forget_lost_fruit(&mut self) {
        self.fruit
            .retain(|&cell| self.grid.get(cell) == Tile::Fruit);
    }

    /// The score of every snake that is still in the game.
    pub fn scores(&self) -> impl Iterator<Item = (Seat, u32)> {
        let in_game = self.snakes.iter().chain(&self.lifted);
        in_game.map(|(&seat, snake)| (seat, snake.score))
    }

    /// How much has been eaten by the snakes that are still in the game.
    pub fn fruit_eaten(&self) -> u32 {
        self.scores().map(|(_, score)| score).sum()
    }

    /// The snake that is longer than all the others, if there is one.
    pub fn sole_longest(&self) -> Option<Seat> {
        let (&seat, longest) = self.snakes.iter().max_by_key(|(_, snake)| snake.length())?;
        let equals = self
            .snakes
            .values()
            .filter(|snake| snake.length() == longest.length());
        (equals.count() == 1).then_some(seat)
    }

    pub fn head_at(&self, cell: Cell) -> Option<&Snake> {
        let Tile::Snake(seat) = self.grid.get(cell) else {
            return None;
        };
        self.snakes.get(&seat).filter(|snake| snake.head() == cell)
    }

    /// The steps to the nearest head, or `limit` if there is none nearer. It searches outwards, so
    /// that its cost does not depend on how many snakes there are.
    pub fn distance_to_head(&self, from: Cell, limit: i16) -> i16 {
        (1..limit)
            .find(|&steps| self.has_head_at_distance(from, steps))
            .unwrap_or(limit)
    }

    /// The cells at one distance form a diamond, whose four sides are walked together.
    fn has_head_at_distance(&self, from: Cell, steps: i16) -> bool {
        for along in 0..steps {
            let across = steps - along;
            let offsets = [
                (along, across),
                (across, -along),
                (-along, -across),
                (-across, along),
            ];
            for (right, down) in offsets {
                if self.head_at(self.board.shift(from, right, down)).is_some() {
                    return true;
                }
            }
        }
        false
    }

    /// Whether a snake that went straight on would get here within [`CLEAR_RUN`] steps.
    pub fn is_ahead_of_a_head(&self, cell: Cell) -> bool {
        for heading in Direction::ALL {
            let behind = self
                .board
                .ray(cell, heading.opposite())
                .take(CLEAR_RUN as usize);
            let mut snakes = behind.filter_map(|cell| self.head_at(cell));
            if snakes.any(|snake| snake.heading == heading) {
                return true;
            }
        }
        false
    }
}

/// How many ticks of this period last at least this long.
pub fn ticks_in(time: Duration, period: Duration) -> u16 {
    time.div_duration_f64(period).ceil() as u16
}
