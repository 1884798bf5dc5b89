//! Feast: a snake that crashes turns to fruit.

use super::rules::ModeRules;
use crate::game::{remains, world::World};

#[derive(Clone, Debug)]
pub struct Feast;

impl ModeRules for Feast {
    fn after_crashes(&mut self, world: &mut World) {
        for snake in world.just_crashed.clone() {
            remains::leave(world, &Vec::from(snake.body));
        }
    }
}
