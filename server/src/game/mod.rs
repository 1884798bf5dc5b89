//! The rules of Snake. [`Game::step`] is one tick; nothing here knows a clock, a name or a socket.

mod dice;
mod grid;
mod position;
mod rings;
mod snake;
mod spawn;
mod stones;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use snake_protocol::{Board, Cause, Cell, Mode, Seat, Tick, Turn};

pub use dice::Dice;
pub use grid::{Grid, Tile};
pub use position::Position;
use rings::Rings;
pub use snake::Snake;

/// In speed mode, what each fruit leaves of the time that the period has over the tick.
const SPEED_DECAY: f64 = 0.92;

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub mode: Mode,
    pub board: Board,
    pub tick: Duration,
}

#[derive(Clone, Debug)]
pub struct Game {
    rules: Rules,
    tick: Tick,
    dice: Dice,
    grid: Grid,
    snakes: BTreeMap<Seat, Snake>,
    /// Off the board while their owners are away, but still in the game.
    lifted: BTreeMap<Seat, Snake>,
    fruit: Vec<Cell>,
    /// Oldest first.
    stones: Vec<Cell>,
    rings: Rings,
}

/// What came to an end in one step.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub crashes: Vec<Crash>,
    pub finish: Option<Finish>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crash {
    pub seat: Seat,
    pub cause: Cause,
    pub by: Option<Seat>,
    pub at: Cell,
    pub score: u32,
}

/// The board filled up.
#[derive(Debug, PartialEq, Eq)]
pub struct Finish {
    pub winner: Option<Seat>,
    pub scores: Vec<(Seat, u32)>,
}

impl Game {
    pub fn new(rules: Rules, dice: Dice) -> Self {
        Self {
            rules,
            tick: 0,
            dice,
            grid: Grid::new(rules.board.size),
            snakes: BTreeMap::new(),
            lifted: BTreeMap::new(),
            fruit: Vec::new(),
            stones: Vec::new(),
            rings: Rings::default(),
        }
    }

    /// One tick, for all snakes at once.
    pub fn step(&mut self) -> Report {
        self.tick += 1;
        let mut crashes = self.close_ring();
        self.turn();
        self.advance();
        let ate = self.eat();
        crashes.extend(self.crash());
        self.shift_stones(ate);
        self.refill();
        self.snakes
            .values_mut()
            .for_each(|snake| snake.wait = snake.wait.saturating_sub(1));
        Report {
            crashes,
            finish: self.finish(),
        }
    }

    fn turn(&mut self) {
        for snake in self.snakes.values_mut() {
            snake.take_turn(self.rules.board, self.tick);
        }
    }

    /// New heads stay off the grid until they have survived [`Self::crash`].
    fn advance(&mut self) {
        for (&seat, snake) in self.snakes.iter_mut().filter(|(_, snake)| snake.moving()) {
            if let Some(left) = snake.advance(self.rules.board) {
                self.grid.vacate(left, seat);
            }
        }
    }

    fn eat(&mut self) -> bool {
        let mut eaten = Vec::new();
        for snake in self.snakes.values_mut() {
            if self.grid.get(snake.head()) == Tile::Fruit {
                snake.grow();
                eaten.push(snake.head());
            }
        }
        for &cell in &eaten {
            self.grid.set(cell, Tile::Free);
        }
        self.forget_lost_fruit();
        !eaten.is_empty()
    }

    fn crash(&mut self) -> Vec<Crash> {
        let mut crashes = self.remove_where(|game, _, snake| match game.grid.get(snake.head()) {
            Tile::Wall => Some((Cause::Wall, None)),
            Tile::Stone => Some((Cause::Stone, None)),
            _ => None,
        });

        // Sorted, the heads on one cell are side by side, longest first.
        let entry =
            |(&seat, snake): (&Seat, &Snake)| (snake.head(), Reverse(snake.body.len()), seat);
        let mut heads: Vec<_> = self.snakes.iter().map(entry).collect();
        heads.sort_unstable();
        crashes.extend(
            self.remove_where(|game, seat, snake| match game.grid.get(snake.head()) {
                _ if !snake.moving() => None,
                Tile::Snake(owner) if owner == seat => Some((Cause::Itself, None)),
                Tile::Snake(owner) => Some((Cause::Body, Some(owner))),
                _ => {
                    let first = heads.partition_point(|other| other.0 < snake.head());
                    let &(cell, Reverse(length), rival) =
                        heads[first..].iter().find(|it| it.2 != seat)?;
                    (cell == snake.head() && length >= snake.body.len())
                        .then_some((Cause::Head, Some(rival)))
                }
            }),
        );

        for (&seat, snake) in &self.snakes {
            self.grid.set(snake.head(), Tile::Snake(seat));
        }
        crashes
    }

    fn refill(&mut self) {
        while self.fruit.len() < self.snakes.len().max(1) {
            let Some(&cell) = self.dice.pick(self.grid.free()) else {
                return;
            };
            self.grid.set(cell, Tile::Fruit);
            self.fruit.push(cell);
        }
    }

    /// After a refill, no fruit means no free cell either.
    fn finish(&mut self) -> Option<Finish> {
        if !self.fruit.is_empty() {
            return None;
        }
        let most = self.snakes.values().map(|snake| snake.body.len()).max()?;
        let mut longest = self
            .snakes
            .iter()
            .filter(|(_, snake)| snake.body.len() == most);
        let winner = longest
            .next()
            .filter(|_| longest.next().is_none())
            .map(|(&seat, _)| seat);
        Some(Finish {
            winner,
            scores: self.clear(),
        })
    }

    /// Judges every snake on the same position, then removes the losers together.
    fn remove_where(
        &mut self,
        judge: impl Fn(&Self, Seat, &Snake) -> Option<(Cause, Option<Seat>)>,
    ) -> Vec<Crash> {
        let crash = |(&seat, snake): (&Seat, &Snake)| {
            let (cause, by) = judge(self, seat, snake)?;
            Some(Crash {
                seat,
                cause,
                by,
                at: snake.head(),
                score: snake.score,
            })
        };
        let crashes: Vec<Crash> = self.snakes.iter().filter_map(crash).collect();
        for crash in &crashes {
            self.take_off_board(crash.seat);
        }
        crashes
    }

    fn take_off_board(&mut self, seat: Seat) -> Option<Snake> {
        let snake = self.snakes.remove(&seat)?;
        snake
            .body
            .iter()
            .for_each(|&cell| self.grid.vacate(cell, seat));
        Some(snake)
    }

    fn forget_lost_fruit(&mut self) {
        self.fruit
            .retain(|&cell| self.grid.get(cell) == Tile::Fruit);
    }

    /// Queues a turn. It is judged when its tick comes.
    pub fn steer(&mut self, seat: Seat, turn: Turn) {
        if let Some(snake) = self.snakes.get_mut(&seat) {
            snake.queue(turn, self.tick);
        }
    }

    /// Keeps a snake still for this many ticks.
    pub fn hold(&mut self, seat: Seat, ticks: u16) {
        if let Some(snake) = self.snakes.get_mut(&seat) {
            snake.wait = ticks;
        }
    }

    /// Takes a snake off the board, to come back with its length and score at its next spawn.
    pub fn lift(&mut self, seat: Seat) {
        if let Some(snake) = self.take_off_board(seat) {
            self.lifted.insert(seat, snake);
        }
    }

    /// Ends a seat's run, if it has one, and gives its score.
    pub fn retire(&mut self, seat: Seat) -> Option<u32> {
        self.take_off_board(seat)
            .or_else(|| self.lifted.remove(&seat))
            .map(|snake| snake.score)
    }

    /// Ends every run and gives their scores. Only the tick and the dice carry on.
    pub fn clear(&mut self) -> Vec<(Seat, u32)> {
        let fresh = Self {
            tick: self.tick,
            ..Self::new(self.rules, self.dice.clone())
        };
        let old = std::mem::replace(self, fresh);
        old.snakes
            .into_iter()
            .chain(old.lifted)
            .map(|(seat, snake)| (seat, snake.score))
            .collect()
    }

    /// The time from this tick to the next.
    pub fn period(&self) -> Duration {
        match self.rules.mode {
            Mode::Speed => self
                .rules
                .tick
                .mul_f64(1.0 + SPEED_DECAY.powf(self.eaten().into())),
            _ => self.rules.tick,
        }
    }

    /// How many ticks last at least this long, at the current period.
    pub fn ticks_in(&self, time: Duration) -> u16 {
        time.div_duration_f64(self.period()).ceil() as u16
    }

    /// The fruit eaten by the snakes still in the game.
    fn eaten(&self) -> u32 {
        self.snakes
            .values()
            .chain(self.lifted.values())
            .map(|snake| snake.score)
            .sum()
    }

    pub fn mode(&self) -> Mode {
        self.rules.mode
    }

    pub fn board(&self) -> Board {
        self.rules.board
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn snakes(&self) -> &BTreeMap<Seat, Snake> {
        &self.snakes
    }

    pub fn fruit(&self) -> &[Cell] {
        &self.fruit
    }

    pub fn stones(&self) -> &[Cell] {
        &self.stones
    }
}
