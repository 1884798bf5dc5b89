//! What a mode can change.

use std::{fmt::Debug, time::Duration};

use dyn_clone::DynClone;
use snake_protocol::Tick;

use crate::game::{collision::Crash, world::World};

/// Where a mode may differ from plain Snake, which is what the defaults give. A mode keeps any
/// state of its own in its struct, which is made afresh whenever the board is cleared.
pub trait ModeRules: DynClone + Debug + Send + Sync {
    /// The time from this tick to the next.
    fn period(&self, world: &World) -> Duration {
        world.base_period
    }

    /// Called first in a tick. Returns the snakes that it has killed.
    fn before_moving(&mut self, _world: &mut World) -> Vec<Crash> {
        Vec::new()
    }

    /// Whether a turn into the neck is taken, and kills, rather than ignored.
    fn allows_reversing(&self) -> bool {
        false
    }

    /// Called before anyone collides. Returns the snakes that it has killed.
    fn after_eating(&mut self, _world: &mut World) -> Vec<Crash> {
        Vec::new()
    }

    /// Called when the snakes that crashed are off the board, and before the fruit is topped up.
    /// The world says what has just been eaten and who has just crashed.
    fn after_crashes(&mut self, _world: &mut World) {}

    /// How much fruit the board is topped up to.
    fn fruit_wanted(&self, world: &World) -> usize {
        world.snakes.len().max(1)
    }

    /// Whether a board with no room left ends every run.
    fn ends_when_full(&self) -> bool {
        true
    }

    /// Whether snakes start together and play until one is left, rather than come and go.
    fn has_rounds(&self) -> bool {
        false
    }

    /// Called as a round's countdown ends.
    fn start_round(&mut self, _world: &World) {}

    fn end_round(&mut self) {}

    /// How far the walls have closed in, for clients to draw and bots to avoid.
    fn rings(&self) -> Rings {
        Rings::default()
    }

    /// Whether a bot can count on a body getting out of its way.
    fn tails_move(&self) -> bool {
        true
    }

    /// Whether it makes sense for one snake with no clock. Such a game is saved between moves as
    /// only its position, so the mode must have no state of its own.
    fn can_be_turn_based(&self) -> bool {
        false
    }

    /// The most stones that there can be when this much fruit has been eaten.
    fn max_stones(&self, _fruit_eaten: u32) -> usize {
        0
    }
}

dyn_clone::clone_trait_object!(ModeRules);

#[derive(Clone, Copy, Debug, Default)]
pub struct Rings {
    /// How many rings of cells have turned to wall.
    pub closed: u8,
    /// The tick whose step closes the next.
    pub next: Option<Tick>,
}
