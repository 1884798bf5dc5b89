//! Speed: the period starts at twice the room's tick, and each fruit brings it closer to the tick.

use std::time::Duration;

use super::rules::ModeRules;
use crate::game::world::World;

/// What each fruit leaves of the time that the period has over the tick.
const DECAY: f64 = 0.92;

#[derive(Clone, Debug)]
pub struct Speed;

impl ModeRules for Speed {
    fn period(&self, world: &World) -> Duration {
        let extra = DECAY.powf(world.fruit_eaten().into());
        let period = world.base_period.mul_f64(1.0 + extra);
        if !world.is_party {
            return period;
        }
        // Everyone is told of each new period, and a party eats hundreds of fruit in a round.
        Duration::from_millis(period.as_millis() as u64)
    }
}
