//! How the server's own bots choose their moves, with a file for each level. A bot sees only the
//! game, and its work for a move is bounded whatever the size of the board.

mod easy;
mod hard;
mod normal;
mod search;
#[cfg(test)]
mod tests;

use std::time::Duration;

use snake_protocol::{BotLevel, Direction};

use crate::game::{Game, Snake};
pub use search::Search;

/// How long before a ring closes a bot treats it as closed.
pub const RING_MARGIN: Duration = Duration::from_millis(1500);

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

/// Every way but back into its neck.
fn moves(game: &Game, snake: &Snake) -> impl Iterator<Item = Direction> {
    let board = game.board();
    Direction::ALL
        .into_iter()
        .filter(move |&direction| !snake.would_reverse(board, direction))
}

/// How far in from the edge a cell must be to be neither wall nor about to become it.
fn safe_depth(game: &Game) -> i16 {
    let rings = game.rings();
    let soon = game.tick() + u32::from(game.ticks_in(RING_MARGIN));
    let is_closing = rings.next.is_some_and(|due| due <= soon);
    i16::from(rings.closed) + i16::from(is_closing)
}
