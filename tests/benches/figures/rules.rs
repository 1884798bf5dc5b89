//! What a tick costs, and how many bytes it makes, with no sockets involved.

use std::time::{Duration, Instant};

use snake_protocol::{BoardSize, Intent, Mode, Name, Seat, Token, Turn, Wishes, limits::HOST_ROOM};
use snake_server::room::{Feed, Room};
use snake_tests::{peer::joining, traffic::bytes_per_second};

const TICKS: usize = 3000;

pub fn run() {
    for (players, bots, side, mode) in [
        (50, 0, 79, Mode::Classic),
        (50, 0, 250, Mode::Classic),
        (500, 0, 250, Mode::Classic),
        (500, 0, 250, Mode::Stone),
        (0, 100, 150, Mode::Classic),
    ] {
        let mut ticks = time_ticks(players, bots, side, mode);
        let mean = ticks.iter().sum::<Duration>() / TICKS as u32;
        ticks.sort();
        let (p99, worst) = (ticks[TICKS * 99 / 100], ticks[TICKS - 1]);
        println!(
            "  {players} players, {bots} bots, {side}x{side} {mode}: mean {mean:.1?} a tick, p99 {p99:.1?}, worst {worst:.1?}"
        );
    }
    for (snakes, side) in [(8, 40), (100, 150)] {
        println!(
            "  {snakes} snakes of about 10 cells: {:.0} B/s",
            crate::runtime(true).block_on(bytes_per_second(snakes, side))
        );
    }
}

/// Rules and encoding, for players who turn twice a second at random and respawn at once.
fn time_ticks(players: u16, bots: u16, side: u8, mode: Mode) -> Vec<Duration> {
    let size = Some(BoardSize::of(side, side));
    let wishes = Wishes {
        mode: Some(mode),
        size,
        seats: Some(players + bots),
        bots: Some(bots),
        ..Wishes::default()
    };
    let mut room = Room::new(
        Name::fitted("bench"),
        wishes.settle(&HOST_ROOM, false).unwrap(),
        false,
        Some(1),
    );
    let tickets: Vec<_> = (0..players)
        .map(|n| room.join(&joining(&format!("player{n}")), Token(rand::random())))
        .collect();
    let mut feed = Feed::default();
    let tick = |_| {
        for (&ticket, seat) in tickets.iter().zip(0..) {
            let intent = match room.game().snakes().get(&Seat(seat)) {
                None => Intent::Respawn,
                Some(_) if rand::random_bool(0.6) => Intent::Ack(0),
                Some(_) => Intent::Turn(Turn::next_tick(
                    snake_protocol::Direction::ALL[rand::random_range(0..4)],
                )),
            };
            room.act(ticket, intent);
        }
        let start = Instant::now();
        room.beat(&mut feed);
        room.take_runs();
        start.elapsed()
    };
    (0..TICKS).map(tick).collect()
}
