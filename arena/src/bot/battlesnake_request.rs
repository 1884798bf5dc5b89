//! A frame as the body of a Battlesnake request, with every field that the API has.

use std::{collections::BTreeMap, time::Duration};

use serde_json::{Value, json};
use snake_client::snapshot::{Snake, Snapshot};
use snake_protocol::{Cell, Mode, PlayerId, Tick};

const FULL_HEALTH: u32 = 100;
const START_LENGTH: usize = 3;
/// Our rings close five seconds apart.
const TICKS_BETWEEN_RINGS: u32 = 50;

/// What a request needs that no one frame says.
pub struct Run {
    game_id: String,
    timeout: Duration,
    first_tick: Tick,
    /// Of its last answer.
    pub latency: Duration,
    /// As it was last seen, which is how it is described once it has crashed.
    you: Option<Snake>,
    last_meals: BTreeMap<PlayerId, Meal>,
}

#[derive(Clone, Copy)]
struct Meal {
    tick: Tick,
    score_after: u32,
}

impl Run {
    pub fn new(game_id: String, timeout: Duration, first: &Snapshot) -> Self {
        Self {
            game_id,
            timeout,
            first_tick: first.tick,
            latency: Duration::ZERO,
            you: None,
            last_meals: BTreeMap::new(),
        }
    }

    pub fn observe(&mut self, frame: &Snapshot) {
        if let Some(snake) = frame.your_snake() {
            self.you = Some(snake.clone());
        }
        let mut before = std::mem::take(&mut self.last_meals);
        for snake in &frame.snakes {
            let just_now = Meal {
                tick: frame.tick,
                score_after: snake.score,
            };
            let earlier = before.remove(&snake.id);
            let earlier = earlier.filter(|meal| meal.score_after == snake.score);
            self.last_meals
                .insert(snake.id, earlier.unwrap_or(just_now));
        }
    }

    /// The frame must have been observed.
    pub fn request(&self, frame: &Snapshot) -> String {
        let size = frame.board.size;
        let rings = size.cells().filter(|&cell| frame.is_wall(cell));
        let hazards = frame.stones.iter().copied().chain(rings);
        let snakes = frame.snakes.iter().map(|snake| self.snake(snake, frame));
        let request = json!({
            "game": {
                "id": self.game_id,
                "ruleset": ruleset(frame),
                "map": if frame.mode == Mode::Royale { "royale" } else { "standard" },
                "timeout": self.timeout.as_millis(),
                "source": "custom",
            },
            "turn": frame.tick.saturating_sub(self.first_tick),
            "board": {
                "height": size.rows(),
                "width": size.cols(),
                "food": points(frame.fruit.iter().copied(), frame),
                "hazards": points(hazards, frame),
                "snakes": snakes.collect::<Value>(),
            },
            "you": self.you.as_ref().map(|snake| self.snake(snake, frame)),
        });
        request.to_string()
    }

    fn snake(&self, snake: &Snake, frame: &Snapshot) -> Value {
        let health = match self.last_meals.get(&snake.id) {
            // As in their constrictor, which has no food either.
            Some(_) if frame.mode == Mode::Trail => FULL_HEALTH,
            Some(meal) => {
                let hunger = frame.tick.saturating_sub(meal.tick);
                FULL_HEALTH.saturating_sub(hunger).max(1)
            }
            None => 0,
        };
        let latency = if frame.is_you(snake.id) {
            self.latency
        } else {
            Duration::ZERO
        };
        let body = body_of(snake, frame);
        json!({
            "id": format!("snake-{}", snake.id.0),
            "name": snake.name,
            "health": health,
            "body": points(body.iter().copied(), frame),
            "head": point(snake.head(), frame),
            "length": body.len(),
            "latency": latency.as_millis().to_string(),
            "shout": "",
            "squad": "",
            "customizations": {"color": "#888888", "head": "default", "tail": "default"},
        })
    }
}

/// In trail we stack many segments on the tail to keep it still. Their constrictor stacks one, and
/// starts with three in all.
fn body_of(snake: &Snake, frame: &Snapshot) -> Vec<Cell> {
    let mut body = snake.body.clone();
    if frame.mode == Mode::Trail {
        body.dedup();
        let tail = body[body.len() - 1];
        body.resize((body.len() + 1).max(START_LENGTH), tail);
    }
    body
}

/// Named for whichever of theirs is most like this game.
fn ruleset(frame: &Snapshot) -> Value {
    let name = match frame.mode {
        Mode::Trail if frame.board.wrap => "wrapped_constrictor",
        _ if frame.board.wrap => "wrapped",
        Mode::Royale => "royale",
        Mode::Trail => "constrictor",
        _ if frame.players.len() == 1 => "solo",
        _ => "standard",
    };
    json!({
        "name": name,
        "version": concat!("v", env!("CARGO_PKG_VERSION")),
        "settings": {
            "foodSpawnChance": 0,
            "minimumFood": frame.fruit.len().min(frame.snakes.len()),
            "hazardDamagePerTurn": FULL_HEALTH,
            "hazardMap": "",
            "hazardMapAuthor": "",
            "royale": {
                "shrinkEveryNTurns": if frame.mode == Mode::Royale { TICKS_BETWEEN_RINGS } else { 0 },
            },
            "squad": {
                "allowBodyCollisions": false,
                "sharedElimination": false,
                "sharedHealth": false,
                "sharedLength": false,
            },
        },
    })
}

fn points(cells: impl Iterator<Item = Cell>, frame: &Snapshot) -> Value {
    cells.map(|cell| point(cell, frame)).collect()
}

/// Their y counts up from the bottom row, so their `up` is ours.
fn point(cell: Cell, frame: &Snapshot) -> Value {
    json!({"x": cell.x, "y": frame.board.size.rows() - 1 - cell.y})
}
