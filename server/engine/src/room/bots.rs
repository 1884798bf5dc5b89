//! The server's own players in one room: they fill free seats, steer, and come back after dying.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use snake_protocol::{Name, PlayerId, Turn};

use super::{
    members::Members,
    pilot::{FloodFill, Pilot},
};
use crate::game::Game;

const NAMES: [&str; 8] = [
    "adder", "boa", "cobra", "krait", "mamba", "racer", "taipan", "viper",
];
const RESPAWN_DELAY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Bots {
    by_id: BTreeMap<PlayerId, Bot>,
    flood_fill: FloodFill,
}

#[derive(Default)]
struct Bot {
    pilot: Pilot,
    time_dead: Duration,
}

impl Bots {
    /// Adds bots to the line until there are `wanted`, or as many as the free seats will take.
    pub fn top_up(&mut self, wanted: usize, members: &mut Members) {
        let count = self.by_id.len();
        for number in count..wanted.min(count + members.free_seats()) {
            let name = Name::fitted(NAMES[number % NAMES.len()]);
            self.by_id.insert(members.add_bot(&name), Bot::default());
        }
    }

    /// The bot whose leaving would disturb the game least: a dead one, or else the lowest scorer.
    /// Among equals it is the newest.
    pub fn most_expendable(&self, game: &Game, members: &Members) -> Option<PlayerId> {
        let score = |id: PlayerId| {
            let seat = members.get(id)?.seat()?;
            Some(game.snakes().get(&seat)?.score)
        };
        self.by_id
            .keys()
            .copied()
            .min_by_key(|&id| (score(id), Reverse(id)))
    }

    pub fn remove(&mut self, id: PlayerId) {
        self.by_id.remove(&id);
    }

    /// Each living bot queues a turn for the coming tick, as any player would.
    pub fn play(&mut self, game: &mut Game, members: &mut Members) {
        for (&id, bot) in &mut self.by_id {
            let Some(member) = members.get_mut(id) else {
                continue;
            };
            let Some(seat) = member.seat() else {
                continue;
            };
            if let Some(snake) = game.snakes().get(&seat) {
                bot.time_dead = Duration::ZERO;
                if let Some(direction) = bot.pilot.choose(game, snake, &mut self.flood_fill) {
                    game.steer(seat, Turn::next_tick(direction));
                }
            } else {
                bot.time_dead += game.period();
                if bot.time_dead >= RESPAWN_DELAY {
                    member.ask_for_snake();
                }
            }
        }
    }
}
