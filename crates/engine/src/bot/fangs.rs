//! What a bot knows of gold and fangs.

use snake_protocol::Cell;

use crate::game::{Game, Snake, Tile};

/// A bot goes no further than this out of its way for a bite.
const HUNTING_RANGE: u16 = 5;
/// A bite out of a shorter snake leaves too little fruit to be worth a chase.
const MIN_PREY_LENGTH: usize = 8;

/// Finds what is worth leaving the fruit for: gold, or once it has a fang, a rival's neck.
pub fn quarry(game: &Game, snake: &Snake) -> Option<Cell> {
    let distance = |cell: &Cell| game.board().distance(snake.head(), *cell);
    if !snake.has_fang {
        return game.gold().iter().copied().min_by_key(distance);
    }
    let is_prey = |rival: &&Snake| {
        rival.length() >= MIN_PREY_LENGTH && (1..=HUNTING_RANGE).contains(&distance(&rival.head()))
    };
    let necks = game
        .snakes()
        .values()
        .filter(is_prey)
        .map(|rival| rival.body[1]);
    necks.min_by_key(distance).filter(|_| !game.has_rounds())
}

/// Where the last snake alive wins, a fang is better kept as a way out than spent.
pub fn is_worth_biting(game: &Game, snake: &Snake, cell: Cell) -> bool {
    !game.has_rounds() && bites_rival(game, snake, cell)
}

/// Whether a move to this cell is sure to be a bite out of a rival.
fn bites_rival(game: &Game, snake: &Snake, cell: Cell) -> bool {
    let Tile::Snake(seat) = game.grid().get(cell) else {
        return false;
    };
    let bitten = &game.snakes()[&seat];
    snake.has_fang
        && bitten.head() != snake.head()
        && cell != bitten.head()
        && cell != bitten.tail()
}

/// Gives the space that a fang opens at this cell, up to what is needed. A bite out of a rival is
/// taken to open just enough, and any other is only better than a crash.
pub fn space_opened(game: &Game, snake: &Snake, cell: Cell, space_needed: usize) -> usize {
    if bites_rival(game, snake, cell) {
        return space_needed - usize::from(game.has_rounds() && space_needed > 1);
    }
    usize::from(snake.has_fang && matches!(game.grid().get(cell), Tile::Snake(_)))
}
