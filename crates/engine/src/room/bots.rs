//! The server's own players in one room: they fill free seats, steer, and come back after dying.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use snake_protocol::{Name, PlayerId, Turn};

use super::{members::Members, player::Player};
use crate::{
    bot::{Brain, Search},
    game::Game,
};

const NAMES: [&str; 8] = [
    "adder", "boa", "cobra", "krait", "mamba", "racer", "taipan", "viper",
];
const RESPAWN_DELAY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Bots {
    by_id: BTreeMap<PlayerId, Bot>,
    search: Search,
}

struct Bot {
    brain: Brain,
    time_dead: Duration,
}

/// How much a bot would be missed. The fields are in order of priority.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Worth {
    is_alive: bool,
    score: u32,
    seniority: Reverse<PlayerId>,
}

impl Bot {
    fn new(game: &Game, id: PlayerId) -> Self {
        let seed = game.rng().seed().wrapping_add(id.0.into());
        Self {
            brain: Brain::new(game.settings().bot_level, seed),
            time_dead: Duration::ZERO,
        }
    }
}

impl Bots {
    /// Seats bots until the room has as many as it wants, or no free seat.
    pub fn top_up(&mut self, game: &Game, members: &mut Members, now: Duration) {
        let wanted = usize::from(game.settings().bots);
        while self.count() < wanted && members.seats.free_count() > 0 {
            let name = Name::sanitized(NAMES[self.count() % NAMES.len()]);
            let id = members.add_bot(&name, now);
            self.by_id.insert(id, Bot::new(game, id));
        }
    }

    /// The bot whose leaving would disturb the game least.
    pub fn most_expendable(&self, game: &Game, members: &Members) -> Option<PlayerId> {
        let worth = |&id: &PlayerId| {
            let seat = members.get(id).and_then(Player::seat);
            let snake = seat.and_then(|seat| game.snakes().get(&seat));
            Worth {
                is_alive: snake.is_some(),
                score: snake.map_or(0, |snake| snake.score),
                seniority: Reverse(id),
            }
        };
        self.by_id.keys().copied().min_by_key(worth)
    }

    /// For when the settings change, which may mean another level.
    pub fn start_afresh(&mut self, game: &Game) {
        self.search = Search::default();
        for (&id, bot) in &mut self.by_id {
            *bot = Bot::new(game, id);
        }
    }

    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    pub fn remove(&mut self, id: PlayerId) {
        self.by_id.remove(&id);
    }

    /// Each living bot queues a turn for the coming tick, as any player would.
    pub fn play(&mut self, game: &mut Game, members: &mut Members) {
        for (&id, bot) in &mut self.by_id {
            let Some(player) = members.seats.get_mut(id) else {
                continue;
            };
            let Some(seat) = player.seat() else {
                continue;
            };
            if let Some(snake) = game.snakes().get(&seat) {
                bot.time_dead = Duration::ZERO;
                if let Some(direction) = bot.brain.choose(game, snake, &mut self.search) {
                    game.steer(seat, Turn::next_tick(direction));
                }
            } else {
                bot.time_dead += game.period();
                if bot.time_dead >= RESPAWN_DELAY {
                    player.ask_for_snake();
                }
            }
        }
    }
}
