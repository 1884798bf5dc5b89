//! How the server's own bots choose their moves, with a file for each level. A bot sees only the
//! game, and its work for a move is bounded whatever the size of the board.

mod easy;
mod fangs;
mod hard;
mod health;
mod moves;
mod normal;
mod search;
#[cfg(test)]
mod tests;

use snake_protocol::{BotLevel, Direction};

use crate::game::{Game, Snake};
pub use moves::RING_MARGIN;
pub use search::Search;

pub enum Brain {
    Easy(easy::Easy),
    Normal(normal::Normal),
    Hard,
}

impl Brain {
    /// The seed is for a level that plays by chance.
    pub fn new(level: BotLevel, seed: u64) -> Self {
        match level {
            BotLevel::Easy => Self::Easy(easy::Easy::new(seed)),
            BotLevel::Normal => Self::Normal(normal::Normal::default()),
            BotLevel::Hard => Self::Hard,
        }
    }

    /// The way to go in the coming tick. None while the snake is waiting.
    pub fn choose(&mut self, game: &Game, snake: &Snake, search: &mut Search) -> Option<Direction> {
        if !snake.is_moving() {
            return None;
        }
        match self {
            Self::Easy(easy) => easy.choose(game, snake),
            Self::Normal(normal) => normal.choose(game, snake, search),
            Self::Hard => hard::choose(game, snake, search),
        }
    }
}
