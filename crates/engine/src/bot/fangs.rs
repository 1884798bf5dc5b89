//! What a bot knows of gold and fangs.

use snake_protocol::Cell;

use crate::game::{Game, Snake, Tile};

/// A bot goes no further than this out of its way for a bite.
const HUNTING_RANGE: u16 = 8;

/// Finds what is worth leaving the fruit for: gold, or once it has a fang, a rival's neck.
pub fn quarry(game: &Game, snake: &Snake) -> Option<Cell> {
    let distance = |cell: &Cell| game.board().distance(snake.head(), *cell);
    if !snake.has_fang {
        return game.gold().iter().copied().min_by_key(distance);
    }
    let heads = game.snakes().values().map(Snake::head);
    let in_range = heads.filter(|head| (1..=HUNTING_RANGE).contains(&distance(head)));
    game.head_at(in_range.min_by_key(distance)?)?
        .body
        .get(1)
        .copied()
}

/// Whether a move to this cell is sure to be a bite out of a rival.
pub fn bites_rival(game: &Game, snake: &Snake, cell: Cell) -> bool {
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
/// taken to open enough, and any other is only better than a crash.
pub fn space_opened(game: &Game, snake: &Snake, cell: Cell, space_needed: usize) -> usize {
    if bites_rival(game, snake, cell) {
        return space_needed;
    }
    usize::from(snake.has_fang && matches!(game.grid().get(cell), Tile::Snake(_)))
}
