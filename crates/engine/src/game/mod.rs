//! The rules of Snake. [`Game::step`] is one tick; nothing here knows a clock, a name or a socket.

mod bite;
mod collision;
mod gold;
mod grid;
pub mod modes;
mod remains;
mod rng;
mod setup;
mod snake;
mod spawn;
#[cfg(test)]
mod tests;
mod world;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use snake_protocol::{Board, Cell, Invalid, RuleSettings, Ruleset, Seat, Settings, Tick, Turn};

pub use bite::Bite;
pub use collision::Crash;
pub use grid::{Grid, Tile};
use modes::{ModeRules, Rings, battlesnake::Battlesnake, party};
pub use rng::GameRng;
pub use setup::Setup;
pub use snake::Snake;
pub use spawn::START_LENGTH;
use world::World;

/// How long a new snake stays still: time to find it and aim it.
pub const TIME_TO_AIM: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Game {
    settings: Settings,
    /// In a party, the board is set up by these and not by the room's.
    party_round: Option<Box<Settings>>,
    mode: Box<dyn ModeRules>,
    world: World,
    /// For the coming tick only.
    protected: Vec<Seat>,
}

/// What happened in one step.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    pub crashes: Vec<Crash>,
    pub bites: Vec<Bite>,
    /// The protected snakes that stood still because they would have crashed.
    pub stopped_short: Vec<Seat>,
    pub full_board: Option<FullBoard>,
}

/// The board filled up, which ended every run.
#[derive(Debug, PartialEq, Eq)]
pub struct FullBoard {
    /// The longest snake, unless there was a tie.
    pub winner: Option<Seat>,
    pub scores: Vec<(Seat, u32)>,
}

impl Game {
    /// Fails only for a mode that this build does not have.
    pub fn new(settings: Settings, rng: GameRng) -> Result<Self, Invalid> {
        Ok(Self {
            mode: modes::rules_for(&settings.mode)?,
            world: World::new(&settings, rng),
            protected: Vec::new(),
            party_round: None,
            settings,
        })
    }

    /// The game at this position, with its fruit topped up.
    pub fn from_setup(setup: Setup, settings: Settings, rng: GameRng) -> Result<Self, Invalid> {
        let mut game = Self::new(settings, rng)?;
        setup.apply(&mut game.world)?;
        game.refill_fruit();
        Ok(game)
    }

    /// One of Battlesnake's games, at this position. Of the settings, only the board counts.
    pub fn with_ruleset(
        ruleset: Ruleset,
        setup: Setup,
        settings: Settings,
        rng: GameRng,
    ) -> Result<Self, Invalid> {
        let mut game = Self::new(settings, rng)?;
        game.mode = Box::new(Battlesnake(ruleset));
        setup.apply(&mut game.world)?;
        Ok(game)
    }

    /// One tick. Each stage happens for all snakes before the next begins.
    pub fn step(&mut self) -> Report {
        self.world.start_tick();
        let mut crashes = self.mode.before_moving(&mut self.world);

        self.take_turns();
        let stopped_short = self.stop_protected_snakes();
        self.move_snakes();
        self.eat_fruit();
        gold::take(&mut self.world);
        crashes.extend(self.mode.after_eating(&mut self.world));
        // Walls come first, so that nobody bites or dies on a snake that was already in one.
        crashes.extend(collision::resolve_obstacles(&mut self.world));
        let bites = bite::resolve(&mut self.world);
        crashes.extend(collision::resolve_snakes(&mut self.world));
        self.leave_remains(&bites);
        self.refill_fruit();
        self.refill_gold();

        self.world.end_tick();
        Report {
            crashes,
            bites,
            stopped_short,
            full_board: self.end_if_full(),
        }
    }

    fn take_turns(&mut self) {
        let may_reverse = self.mode.allows_reversing();
        let world = &mut self.world;
        for snake in world.snakes.values_mut() {
            snake.take_turn(world.board, world.tick, may_reverse);
        }
    }

    fn stop_protected_snakes(&mut self) -> Vec<Seat> {
        let mut seats = std::mem::take(&mut self.protected);
        seats.retain(|&seat| collision::is_about_to_crash_alone(&self.world, seat));
        for &seat in &seats {
            self.freeze(seat, 1);
        }
        seats
    }

    /// New heads stay off the grid until they have survived [`collision::resolve_snakes`].
    fn move_snakes(&mut self) {
        let world = &mut self.world;
        for (&seat, snake) in &mut world.snakes {
            if snake.is_moving()
                && let Some(old_tail) = snake.advance(world.board)
            {
                world.grid.vacate(old_tail, seat);
            }
        }
    }

    /// Every head on a fruit eats it, so fruit is taken off only afterwards.
    fn eat_fruit(&mut self) {
        let world = &mut self.world;
        for snake in world.snakes.values_mut() {
            if world.grid.get(snake.head()) == Tile::Fruit {
                snake.grow();
                world.just_eaten.push(snake.head());
            }
        }
        world.remove_fruit(&world.just_eaten.clone());
    }

    fn leave_remains(&mut self, bites: &[Bite]) {
        let world = &mut self.world;
        remains::clear_away(world);
        self.mode.after_crashes(world);
        if self.mode.fruit_wanted(world) > 0 {
            for bite in bites {
                remains::leave(world, &bite.lost);
            }
        }
    }

    fn refill_gold(&mut self) {
        let period = self.period();
        gold::refill(&mut self.world, period);
    }

    fn refill_fruit(&mut self) {
        let wanted = self.mode.fruit_wanted(&self.world) + self.world.remains.len();
        let world = &mut self.world;
        while world.fruit.len() < wanted {
            let Some(cell) = world.grid.random_free_cell(&mut world.rng) else {
                break;
            };
            world.add_fruit(cell);
        }
    }

    fn end_if_full(&mut self) -> Option<FullBoard> {
        let world = &self.world;
        let is_full = world.fruit.is_empty() && world.grid.free_count() == 0;
        if !is_full || world.snakes.is_empty() || !self.mode.ends_when_full() {
            return None;
        }
        let winner = world.sole_longest();
        Some(FullBoard {
            winner,
            scores: self.clear(),
        })
    }

    /// Puts this seat's lifted snake, or else a new one, on the board. False if no safe cell was
    /// found, which is worth trying again next tick.
    pub fn spawn(&mut self, seat: Seat) -> bool {
        let spawned = spawn::try_spawn(&mut self.world, seat);
        if spawned {
            self.give_time_to_aim(seat);
        }
        spawned
    }

    /// Queues a turn. It is judged when its tick comes.
    pub fn steer(&mut self, seat: Seat, turn: Turn) {
        if let Some(snake) = self.world.snakes.get_mut(&seat) {
            snake.queue(turn, self.world.tick);
        }
    }

    /// In the coming tick, this snake stands still rather than hit a wall, a stone or itself.
    pub fn protect(&mut self, seat: Seat) {
        self.protected.push(seat);
    }

    /// Keeps a snake still for this many ticks.
    pub fn freeze(&mut self, seat: Seat, ticks: u16) {
        if let Some(snake) = self.world.snakes.get_mut(&seat) {
            snake.wait = ticks;
        }
    }

    pub fn give_fang(&mut self, seat: Seat) {
        if let Some(snake) = self.world.snakes.get_mut(&seat) {
            snake.has_fang = true;
        }
    }

    pub fn give_time_to_aim(&mut self, seat: Seat) {
        self.freeze(seat, self.ticks_in(TIME_TO_AIM));
    }

    /// Takes a snake off the board, to come back with its length and score at its next spawn.
    pub fn lift(&mut self, seat: Seat) {
        if let Some(snake) = self.world.take_off_board(seat) {
            self.world.lifted.insert(seat, snake);
        }
    }

    /// Ends a seat's run, if it has one, and returns its score.
    pub fn retire(&mut self, seat: Seat) -> Option<u32> {
        let on_board = self.world.take_off_board(seat);
        let snake = on_board.or_else(|| self.world.lifted.remove(&seat))?;
        Some(snake.score)
    }

    /// Ends every run and gives their scores. Only the tick and the random numbers carry on.
    pub fn clear(&mut self) -> Vec<(Seat, u32)> {
        let scores = self.scores().collect();
        let settings = self.party_round.as_deref().unwrap_or(&self.settings);
        self.mode = modes::rules_for(&settings.mode).expect("this mode has made a game before");
        self.world = World {
            tick: self.world.tick,
            is_party: self.settings.is_party(),
            ..World::new(settings, self.world.rng.clone())
        };
        self.protected.clear();
        scores
    }

    /// In a party, this draws the next round's game and sets up an empty board for it.
    pub fn draw_round(&mut self) {
        if self.settings.is_party() {
            let last = self.party_round.as_deref().unwrap_or(&self.settings);
            let next = party::draw_round(&self.settings, &last.mode, &mut self.world.rng);
            self.party_round = Some(Box::new(next));
            self.clear();
        }
    }

    /// An empty board with these settings, at the same tick.
    pub fn restart_with(&mut self, settings: Settings) -> Result<(), Invalid> {
        let tick = self.world.tick;
        *self = Self::new(settings, self.world.rng.clone())?;
        self.world.tick = tick;
        Ok(())
    }

    /// Every snake that is still in the game has a score, on the board or lifted.
    pub fn scores(&self) -> impl Iterator<Item = (Seat, u32)> {
        self.world.scores()
    }

    pub fn has_rounds(&self) -> bool {
        self.mode.has_rounds()
    }

    pub fn tails_move(&self) -> bool {
        self.mode.tails_move()
    }

    pub fn start_round(&mut self) {
        self.mode.start_round(&self.world);
        if self.world.is_party {
            self.world.gold.start_round(self.world.snakes.len());
        }
    }

    pub fn end_round(&mut self) {
        self.mode.end_round();
        self.world.gold.end_round();
        for snake in self.world.snakes.values_mut() {
            snake.has_fang = false;
        }
    }

    /// The time from this tick to the next.
    pub fn period(&self) -> Duration {
        self.mode.period(&self.world)
    }

    /// How many ticks last at least this long, at the current period.
    pub fn ticks_in(&self, time: Duration) -> u16 {
        world::ticks_in(time, self.period())
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn party_round(&self) -> Option<&Settings> {
        self.party_round.as_deref()
    }

    pub fn board(&self) -> Board {
        self.world.board
    }

    pub fn tick(&self) -> Tick {
        self.world.tick
    }

    pub fn grid(&self) -> &Grid {
        &self.world.grid
    }

    pub fn snakes(&self) -> &BTreeMap<Seat, Snake> {
        &self.world.snakes
    }

    /// The snake whose head is on this cell.
    pub fn head_at(&self, cell: Cell) -> Option<&Snake> {
        self.world.head_at(cell)
    }

    pub fn fruit(&self) -> &[Cell] {
        &self.world.fruit
    }

    pub fn gold(&self) -> &[Cell] {
        &self.world.gold.cells
    }

    pub fn walls(&self) -> &[Cell] {
        &self.world.walls
    }

    pub fn stones(&self) -> &[Cell] {
        &self.world.stones
    }
    pub fn rule_settings(&self) -> RuleSettings {
        self.world.rule_settings
    }

    pub fn hazards(&self) -> &BTreeSet<Cell> {
        &self.world.hazards
    }

    /// The snakes that crashed in the last step, as they lay, in the order of its report.
    pub fn just_crashed(&self) -> &[Snake] {
        &self.world.just_crashed
    }

    pub fn rings(&self) -> Rings {
        self.mode.rings()
    }

    pub fn rng(&self) -> &GameRng {
        &self.world.rng
    }

    pub fn setup(&self) -> Setup {
        Setup::of(&self.world)
    }
}
