//! One of the server's own bots. It needs a [`Game`], so in a live room one is made from each frame.

use std::collections::HashSet;

use snake_client::link::snapshot::Snapshot;
use snake_engine::{
    bot::{Brain, RING_MARGIN, Search},
    game::{Game, GameRng, Setup, Snake},
};
use snake_protocol::{BotLevel, Cell, Direction, Invalid, Mode, Seat, Settings};

use super::{
    fault::{Fault, FaultKind},
    options::BotOptions,
};

pub struct BuiltIn {
    brain: Brain,
    search: Search,
}

impl BuiltIn {
    pub fn new(level: BotLevel, options: &BotOptions) -> Self {
        let seed = options.seed.rotate_left(u16::BITS) ^ u64::from(options.seat);
        Self {
            brain: Brain::new(level, seed),
            search: Search::default(),
        }
    }

    /// The seat must have a snake.
    pub fn choose(&mut self, game: &Game, seat: Seat) -> Direction {
        let snake = &game.snakes()[&seat];
        let choice = self.brain.choose(game, snake, &mut self.search);
        choice.unwrap_or(snake.heading)
    }

    pub fn choose_from_frame(&mut self, frame: &Snapshot) -> Result<Direction, Fault> {
        match (game_in(frame), frame.your_snake()) {
            (Ok(game), Some(snake)) => Ok(self.choose(&game, snake.seat)),
            _ => Err(Fault::new(FaultKind::Error, "could not follow the game")),
        }
    }
}

fn game_in(frame: &Snapshot) -> Result<Game, Invalid> {
    let board = frame.board;
    let mut snakes = Vec::new();
    for snake in &frame.snakes {
        // One that is being aimed may face another way than it lies.
        let neck = snake.body.get(1);
        let lie = neck.and_then(|&neck| board.direction(neck, snake.head()));
        let heading = lie.unwrap_or(snake.heading);
        let mut as_it_lies = Snake::new(snake.body.clone(), heading, snake.score);
        as_it_lies.health = snake.health;
        as_it_lies.has_fang = snake.has_fang;
        snakes.push((snake.seat, as_it_lies));
    }
    let setup = Setup {
        tick: frame.tick,
        snakes,
        fruit: outside_rings(&frame.fruit, frame),
        gold: outside_rings(&frame.gold, frame),
        stones: frame.loose_stones().to_vec(),
        walls: walls_and_rings(frame),
        hazards: frame.hazards.clone(),
        rule_settings: frame.rule_settings,
    };
    let settings = Settings {
        mode: match &frame.mode {
            Mode::Unknown(_) => Mode::default(),
            known => known.clone(),
        },
        size: board.size,
        wrap: board.wrap,
        ..Settings::default()
    };
    let rng = GameRng::new(Some(0));
    match frame.rules {
        Some(ruleset) => Game::with_ruleset(ruleset, setup, settings, rng),
        None => Game::from_setup(setup, settings, rng),
    }
}

/// A tail may lie in a ring, and there the tail is what counts.
fn walls_and_rings(frame: &Snapshot) -> Vec<Cell> {
    let bodies = frame.snakes.iter().flat_map(|snake| &snake.body);
    let taken: HashSet<&Cell> = bodies.chain(frame.stones.iter()).collect();
    let cells = frame.board.size.cells();
    let rings = cells.filter(|cell| is_in_a_ring(*cell, frame) && !taken.contains(cell));
    frame.walls().iter().copied().chain(rings).collect()
}

fn outside_rings(cells: &[Cell], frame: &Snapshot) -> Vec<Cell> {
    let cells = cells.iter().copied();
    cells.filter(|&cell| !is_in_a_ring(cell, frame)).collect()
}

/// A ring counts if it has closed, or is about to.
fn is_in_a_ring(cell: Cell, frame: &Snapshot) -> bool {
    let is_soon = |ticks| frame.period * ticks <= RING_MARGIN;
    let is_closing = frame.ticks_to_ring().is_some_and(is_soon);
    frame.board.size.depth(cell) < frame.inset() + i16::from(is_closing)
}

#[cfg(test)]
mod tests {
    use snake_client::link::snapshot;
    use snake_protocol::{Name, PlayerInfo};

    use super::*;

    #[test]
    fn a_game_that_is_made_from_a_frame_has_its_gold_and_its_fangs() {
        let player = PlayerInfo::in_seat(Seat(0), Name::sanitized("ada"), true);
        let mut frame = Snapshot::empty(Name::sanitized("party"), &Settings::default());
        frame.gold = vec![Cell::new(7, 7)];
        frame.snakes = vec![snapshot::Snake {
            has_fang: true,
            ..snapshot::Snake::of(&player, vec![Cell::new(2, 2)], Direction::Up, 0)
        }];
        let game = game_in(&frame).unwrap();
        assert_eq!(game.gold(), frame.gold);
        assert!(game.snakes()[&Seat(0)].has_fang);
    }
}
