//! What a tick costs, and how many bytes it makes, with no sockets involved.

use std::time::{Duration, Instant};

use snake_engine::{
    room::{Applicant, Feed, Quota, Room},
    settings::resolve,
};
use snake_protocol::{
    BoardSize, BotLevel, Direction, Intent, Map, Mode, Name, PlayerId, RoomInfo, RoomOptions, Seat,
    Settings, Token, Turn, settings::HOST_ROOM,
};
use snake_tests::{peer::joining, traffic::bytes_per_second};

const TICKS: usize = 3000;

pub fn run() {
    for (players, bots, side, mode) in [
        (50, 0, 79, Mode::Classic),
        (50, 0, 250, Mode::Classic),
        (1000, 0, 250, Mode::Classic),
        (1000, 0, 250, Mode::Stone),
        (0, 100, 150, Mode::Classic),
    ] {
        print!("  {players} players, {bots} bots, {side}x{side} {mode}: ");
        let options = RoomOptions {
            mode: Some(mode),
            size: Some(BoardSize::of(side, side)),
            seats: Some(players + bots),
            bots: Some(bots),
            ..RoomOptions::default()
        };
        report_ticks(&options, players);
    }
    let rooms = Map::from(Name::sanitized("rooms"));
    for (mode, side, map) in [
        (Mode::Classic, 100, None),
        (Mode::Classic, 30, None),
        (Mode::Feast, 30, None),
        (Mode::Trail, 100, None),
        (Mode::Classic, 0, Some(rooms)),
    ] {
        let options = RoomOptions {
            mode: Some(mode),
            size: map.is_none().then(|| BoardSize::of(side, side)),
            map,
            seats: Some(32),
            bots: Some(32),
            bot_level: Some(BotLevel::Hard),
            ..RoomOptions::default()
        };
        let Settings {
            mode, size, map, ..
        } = options.applied_to(&Settings::default());
        print!(
            "  32 hard bots, {size} {mode}, map {}: ",
            map.unwrap_or_else(Map::none)
        );
        report_ticks(&options, 0);
    }
    for (snakes, side, first_to) in [(8, 40, None), (8, 40, Some(3)), (100, 150, None)] {
        let [bytes, whole] = [true, false].map(|takes_changes| {
            crate::runtime(true).block_on(bytes_per_second(snakes, side, first_to, takes_changes))
        });
        let room = first_to.map_or("", |_| ", in a match");
        println!("  {snakes} snakes of about 10 cells{room}: {bytes:.0} B/s, or {whole:.0} whole");
    }
}

fn report_ticks(options: &RoomOptions, players: u16) {
    let mut ticks = time_ticks(options, players);
    ticks.sort();
    let mean = ticks.iter().sum::<Duration>() / TICKS as u32;
    let p99 = ticks[TICKS * 99 / 100];
    let worst = ticks[TICKS - 1];
    println!("mean {mean:.1?} a tick, p99 {p99:.1?}, worst {worst:.1?}");
}

/// Rules and encoding, for players who turn twice a second at random and respawn at once.
fn time_ticks(options: &RoomOptions, players: u16) -> Vec<Duration> {
    let info = RoomInfo {
        name: Name::sanitized("bench"),
        settings: resolve(options, &HOST_ROOM, false).unwrap(),
        has_chat: true,
    };
    let mut room = Room::new(info, Some(1), Quota::unshared(&HOST_ROOM)).unwrap();
    let mut handles = Vec::new();
    for number in 0..players {
        let join = joining(&format!("player{number}"));
        handles.push(
            room.join(&Applicant::local(&join, Token(rand::random())))
                .unwrap(),
        );
    }
    let mut feed = Feed::default();
    let mut reader = feed.cursor(PlayerId(1));
    reader.takes_changes = true;

    let mut times = Vec::new();
    for _ in 0..TICKS {
        for (seat, &handle) in (0..).zip(&handles) {
            let is_alive = room.game().snakes().contains_key(&Seat(seat));
            room.handle_intent(handle, random_intent(is_alive)).unwrap();
        }
        let start = Instant::now();
        room.beat(&mut feed);
        room.take_store_requests();
        // It is the first reader who has a frame encoded.
        feed.read(&mut reader);
        times.push(start.elapsed());
    }
    times
}

fn random_intent(is_alive: bool) -> Intent {
    if !is_alive {
        return Intent::Respawn;
    }
    if rand::random_bool(0.6) {
        return Intent::Ack(0);
    }
    let direction = Direction::ALL[rand::random_range(0..4)];
    Intent::Turn(Turn::next_tick(direction))
}
