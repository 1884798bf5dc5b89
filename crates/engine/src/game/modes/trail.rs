//! Trail: light cycles. Rounds without fruit, in which a tail never moves.

use snake_protocol::limits::MAX_LEAD;

use super::rules::ModeRules;
use crate::game::world::World;

/// A tail stays put for as long as it has segments stacked on it. With this many it also stays put
/// in any client's prediction, so no client needs to know of this mode.
const STACKED: usize = MAX_LEAD as usize + 1;

#[derive(Clone, Debug)]
pub struct Trail;

impl ModeRules for Trail {
    fn has_rounds(&self) -> bool {
        true
    }

    fn tails_move(&self) -> bool {
        false
    }

    fn fruit_wanted(&self, _world: &World) -> usize {
        0
    }

    fn after_crashes(&mut self, world: &mut World) {
        for snake in world.snakes.values_mut() {
            let tail = snake.tail();
            while snake.body.iter().nth_back(STACKED - 1) != Some(&tail) {
                snake.body.push_back(tail);
            }
        }
    }
}
