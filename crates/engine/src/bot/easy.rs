//! The easy bot. It ambles, notices only fruit that is near, looks one cell ahead, and now and then
//! does not look at all.

use snake_protocol::Direction;

use super::{
    health::{hurts, is_starving},
    moves::moves,
};
use crate::game::{Game, GameRng, Snake};

/// How many steps away it notices a fruit, unless it is starving.
const SIGHT: u16 = 5;
// Each of these is once in so many ticks.
const DAYDREAMS: usize = 10;
const CHANGES_COURSE: usize = 12;

pub struct Easy {
    /// Its own, so that its whims do not change where fruit falls.
    rng: GameRng,
}

impl Easy {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: GameRng::new(Some(seed)),
        }
    }

    pub fn choose(&mut self, game: &Game, snake: &Snake) -> Option<Direction> {
        let board = game.board();
        let next = |direction| board.step(snake.head(), direction);
        let mut open: Vec<Direction> = moves(game, snake)
            .filter(|&direction| game.grid().get(next(direction)).is_open())
            .collect();
        if !open.iter().all(|&direction| hurts(game, next(direction))) {
            open.retain(|&direction| !hurts(game, next(direction)));
        }
        if open.is_empty() || self.rng.below(DAYDREAMS) == 0 {
            return Some(snake.heading);
        }

        let distance = |&fruit: &_| board.distance(snake.head(), fruit);
        let nearest = game.fruit().iter().copied().min_by_key(distance);
        let is_noticed = |fruit: &_| distance(fruit) <= SIGHT || is_starving(game, snake);
        if let Some(fruit) = nearest.filter(is_noticed) {
            return open
                .into_iter()
                .min_by_key(|&direction| board.distance(next(direction), fruit));
        }
        if open.contains(&snake.heading) && self.rng.below(CHANGES_COURSE) > 0 {
            return Some(snake.heading);
        }
        Some(open[self.rng.below(open.len())])
    }
}
