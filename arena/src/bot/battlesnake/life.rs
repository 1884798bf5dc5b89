//! What a request needs that no one frame says. Our modes have no health and their own kind of tick,
//! so for them it makes up what a Battlesnake expects.

use std::{borrow::Cow, collections::BTreeMap, time::Duration};

use snake_client::link::snapshot::{Snake, Snapshot};
use snake_engine::game::START_LENGTH;
use snake_protocol::{Cell, FULL_HEALTH, Mode, PlayerId, Tick};

pub struct Life {
    pub game_id: String,
    pub timeout: Duration,
    /// The bot's snake is kept as it was last seen.
    pub you: Snake,
    first_tick: Tick,
    last_meals: BTreeMap<PlayerId, Meal>,
}

#[derive(Clone, Copy)]
struct Meal {
    tick: Tick,
    score_after: u32,
}

impl Life {
    pub fn new(game_id: String, timeout: Duration, first: &Snapshot, you: &Snake) -> Self {
        let mut life = Self {
            game_id,
            timeout,
            you: you.clone(),
            first_tick: first.tick,
            last_meals: BTreeMap::new(),
        };
        life.observe(first);
        life
    }

    pub fn observe(&mut self, frame: &Snapshot) {
        if let Some(snake) = frame.snake(self.you.id) {
            self.you.clone_from(snake);
        }
        self.last_meals.retain(|&id, meal| {
            let snake = frame.snake(id);
            snake.is_some_and(|snake| snake.score == meal.score_after)
        });
        for snake in &frame.snakes {
            self.last_meals.entry(snake.id).or_insert(Meal {
                tick: frame.tick,
                score_after: snake.score,
            });
        }
    }

    pub fn turn(&self, frame: &Snapshot) -> Tick {
        match frame.rules {
            Some(_) => frame.tick,
            None => frame.tick.saturating_sub(self.first_tick),
        }
    }

    pub fn health(&self, snake: &Snake, frame: &Snapshot) -> u32 {
        match self.last_meals.get(&snake.id) {
            _ if frame.rules.is_some() => snake.health.into(),
            // As in their constrictor, which has no food either.
            Some(_) if frame.mode == Mode::Trail => FULL_HEALTH.into(),
            Some(meal) => {
                let hunger = frame.tick.saturating_sub(meal.tick);
                u32::from(FULL_HEALTH).saturating_sub(hunger).max(1)
            }
            None => 0,
        }
    }
}

/// In trail we stack many segments on the tail to keep it still. Their constrictor stacks one, and
/// starts with three in all.
pub fn body_of<'a>(snake: &'a Snake, frame: &Snapshot) -> Cow<'a, [Cell]> {
    if frame.mode != Mode::Trail || frame.rules.is_some() {
        return Cow::from(&snake.body);
    }
    let mut body = snake.body.clone();
    body.dedup();
    let tail = body[body.len() - 1];
    body.resize((body.len() + 1).max(START_LENGTH), tail);
    body.into()
}
