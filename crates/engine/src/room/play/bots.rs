//! The server's own players in one room: they fill free seats, steer, and come back after dying.

use std::{cmp::Reverse, time::Duration};

use snake_protocol::{Name, PlayerId, Turn};

use super::runs;
use crate::{
    bot::{Brain, Search},
    game::Game,
    room::members::{
        Members,
        player::{Pilot, Player},
    },
};

const NAMES: [&str; 8] = [
    "adder", "boa", "cobra", "krait", "mamba", "racer", "taipan", "viper",
];
const RESPAWN_DELAY: Duration = Duration::from_secs(2);

pub struct Bot {
    brain: Brain,
    time_dead: Duration,
}

impl Bot {
    pub fn new(game: &Game, id: PlayerId) -> Self {
        let seed = game.rng().seed().wrapping_add(id.0.into());
        Self {
            brain: Brain::new(game.settings().bot_level, seed),
            time_dead: Duration::ZERO,
        }
    }
}

fn seated(members: &Members) -> impl Iterator<Item = &Player> {
    members.seats.players().filter(|one| one.is_server_bot())
}

/// Seats bots until the room has as many as it wants, or no free seat.
pub fn top_up(game: &Game, members: &mut Members) {
    let wanted = usize::from(game.settings().bots);
    let missing = seated(members).count()..wanted;
    for index in missing.take(members.seats.free_count()) {
        let stem = Name::sanitized(NAMES[index % NAMES.len()]);
        let name = members.names.find_free(&stem, &stem, |_| false);
        members.names.take(&name);
        let id = members.new_id();
        let pilot = Pilot::Bot(Bot::new(game, id));
        members.seats.seat(Player::new(id, name, pilot));
    }
}

/// Finds the bot whose leaving would disturb the game least: a dead one, or else the shortest.
pub fn most_expendable<'a>(game: &Game, members: &'a Members) -> Option<&'a Player> {
    seated(members).min_by_key(|bot| {
        let snake = bot.seat().and_then(|seat| game.snakes().get(&seat));
        (snake.map(|snake| snake.score), Reverse(bot.id))
    })
}

pub fn remove(game: &mut Game, members: &mut Members, id: PlayerId) {
    runs::end(game, members, id);
    members.remove(id);
}

/// New settings may have room for fewer bots, and may give them another level.
pub fn start_afresh(game: &mut Game, members: &mut Members) {
    let seats_left = usize::from(game.settings().seats) - members.seats.clients().count();
    let wanted = seats_left.min(game.settings().bots.into());
    while seated(members).count() > wanted
        && let Some(id) = most_expendable(game, members).map(|bot| bot.id)
    {
        remove(game, members, id);
    }
    for player in members.seats.players_mut() {
        if let Pilot::Bot(bot) = &mut player.pilot {
            *bot = Bot::new(game, player.id);
        }
    }
}

/// Each living bot queues a turn for the coming tick, as any player would.
pub fn steer(game: &mut Game, members: &mut Members, search: &mut Search) {
    for (seat, player) in members.seats.iter_mut() {
        let Pilot::Bot(bot) = &mut player.pilot else {
            continue;
        };
        if let Some(snake) = game.snakes().get(&seat) {
            bot.time_dead = Duration::ZERO;
            if let Some(direction) = bot.brain.choose(game, snake, search) {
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
