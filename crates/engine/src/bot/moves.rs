//! Where a bot of any level may go.

use std::time::Duration;

use snake_protocol::Direction;

use crate::game::{Game, Snake};

/// How long before a ring closes a bot treats it as closed.
pub const RING_MARGIN: Duration = Duration::from_millis(1500);

/// Every way but back into its neck.
pub fn moves(game: &Game, snake: &Snake) -> impl Iterator<Item = Direction> {
    let board = game.board();
    Direction::ALL
        .into_iter()
        .filter(move |&direction| !snake.would_reverse(board, direction))
}

/// How far in from the edge a cell must be to be neither wall nor about to become it.
pub fn safe_depth(game: &Game) -> i16 {
    let rings = game.rings();
    let soon = game.tick() + u32::from(game.ticks_in(RING_MARGIN));
    let is_closing = rings.next.is_some_and(|due| due <= soon);
    i16::from(rings.closed) + i16::from(is_closing)
}
