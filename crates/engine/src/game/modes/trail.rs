//! Trail: light cycles. Rounds without fruit, in which a tail never moves.

use std::time::Duration;

use snake_protocol::limits::MAX_LEAD;

use super::{
    royale::Royale,
    rules::{ModeRules, Rings},
};
use crate::game::{collision::Crash, world::World};

/// Two careful snakes can fill a board for 40 seconds, which is too long for a party to watch.
const FIRST_RING_IN_PARTY: Duration = Duration::from_secs(18);
/// A tail stays put for as long as it has segments stacked on it. With this many it also stays put
/// in any client's prediction, so no client needs to know of this mode.
const STACKED: usize = MAX_LEAD as usize + 1;

#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// In a party, its walls close in as royale's do.
    walls: Royale,
}

impl ModeRules for Trail {
    fn has_rounds(&self) -> bool {
        true
    }

    fn start_round(&mut self, world: &World) {
        if world.is_party {
            self.walls.close_in_after(FIRST_RING_IN_PARTY, world);
        }
    }

    fn end_round(&mut self) {
        self.walls.end_round();
    }

    fn before_moving(&mut self, world: &mut World) -> Vec<Crash> {
        self.walls.before_moving(world)
    }

    fn rings(&self) -> Rings {
        self.walls.rings()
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
