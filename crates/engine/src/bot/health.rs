//! Hunger and hazards, as a bot of any level sees them. In a game without them they decide nothing.

use snake_protocol::{Cell, FULL_HEALTH};

use crate::game::{Game, Snake, Tile, modes::battlesnake::health_after_fasting};

/// The turns that a bot keeps in hand, for a detour or a rival who gets there first.
const RESERVE: u16 = 20;

/// Whether a head on this cell loses more than the health of a turn.
pub fn hurts(game: &Game, cell: Cell) -> bool {
    game.hazards().contains(&cell) && game.grid().get(cell) != Tile::Fruit
}

/// Whether it has any health left after a move to this cell.
pub fn can_afford(game: &Game, snake: &Snake, cell: Cell) -> bool {
    let eats = game.grid().get(cell) == Tile::Fruit;
    eats || health_after_fasting(snake.health, hurts(game, cell).into(), game.rule_settings()) > 0
}

/// Whether it must set out for food now.
pub fn is_starving(game: &Game, snake: &Snake) -> bool {
    let is_within_reach =
        |&fruit: &Cell| game.board().distance(snake.head(), fruit) + RESERVE < snake.health.into();
    snake.health < FULL_HEALTH && !game.fruit().iter().any(is_within_reach)
}
