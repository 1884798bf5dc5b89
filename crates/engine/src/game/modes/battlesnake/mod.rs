//! Battlesnake's games, which only the arena plays: snakes starve, hazards hurt, and food is scarce.

mod opening;

use snake_protocol::{Cell, FULL_HEALTH, RuleSettings, Ruleset};

use super::rules::ModeRules;
use crate::game::{
    collision::{self, Crash},
    grid::Tile,
    world::World,
};
pub use opening::{MAX_SNAKES, SIDES, opening};

#[derive(Clone, Debug)]
pub struct Battlesnake(pub Ruleset);

impl ModeRules for Battlesnake {
    fn has_rounds(&self) -> bool {
        true
    }

    fn allows_reversing(&self) -> bool {
        true
    }

    fn tails_move(&self) -> bool {
        !self.0.is_constrictor()
    }

    fn after_eating(&mut self, world: &mut World) -> Vec<Crash> {
        for snake in world.snakes.values_mut() {
            let head = snake.head();
            snake.health = if world.just_eaten.contains(&head) {
                FULL_HEALTH
            } else {
                let hazards = world.hazards.contains(&head).into();
                health_after_fasting(snake.health, hazards, world.rule_settings)
            };
        }
        collision::resolve_starvation(world)
    }

    fn after_crashes(&mut self, world: &mut World) {
        if self.0.is_constrictor() {
            return constrict(world);
        }
        let settings = world.rule_settings;
        let missing = usize::from(settings.minimum_food).saturating_sub(world.fruit.len());
        for _ in 0..missing {
            drop_food(world);
        }
        if missing == 0 && world.rng.below(100) < settings.food_chance.into() {
            drop_food(world);
        }
        if self.0 == Ruleset::Royale && world.tick.is_multiple_of(settings.shrink_every) {
            shrink(world);
        }
    }

    /// It drops its own.
    fn fruit_wanted(&self, _world: &World) -> usize {
        0
    }

    fn ends_when_full(&self) -> bool {
        false
    }
}

/// Gives the health after a turn without food, on a cell with so many hazards.
pub fn health_after_fasting(health: u8, hazards: usize, settings: RuleSettings) -> u8 {
    let damage = 1 + hazards * usize::from(settings.hazard_damage);
    health.saturating_sub(damage.try_into().unwrap_or(u8::MAX))
}

/// Nobody starves, and no tail moves.
fn constrict(world: &mut World) {
    for snake in world.snakes.values_mut() {
        snake.health = FULL_HEALTH;
        if let Some(tail) = snake.cell_to_be_vacated() {
            snake.body.push_back(tail);
        }
    }
}

/// On a free cell that is not beside a head, which may be in a hazard.
fn drop_food(world: &mut World) {
    let is_beside_a_head = |cell| {
        let mut neighbours = world.board.neighbours(cell).into_iter();
        neighbours.any(|neighbour| world.head_at(neighbour).is_some())
    };
    let cells = world.board.size.cells();
    let places: Vec<Cell> = cells
        .filter(|&cell| world.grid.get(cell) == Tile::Free && !is_beside_a_head(cell))
        .collect();
    if let Some(cell) = world.rng.choose(&places) {
        world.add_fruit(cell);
    }
}

/// The outer row or column of the safe area becomes hazard, on a side that is chosen by chance.
fn shrink(world: &mut World) {
    let side = world.rng.below(4);
    let how_far_out = |cell: &Cell| [cell.x, -cell.x, cell.y, -cell.y][side];
    let cells = world.board.size.cells();
    let mut safe: Vec<Cell> = cells.filter(|cell| !world.hazards.contains(cell)).collect();
    let furthest = safe.iter().map(how_far_out).max();
    safe.retain(|cell| Some(how_far_out(cell)) == furthest);
    world.hazards.extend(safe);
}
