//! What it costs to store rooms: to make many, to open them again, and to start with very many.

use std::time::{Duration, Instant};

use rusqlite::Connection;
use snake_protocol::{RequestKind, RoomOptions};
use snake_tests::{programs::Home, wait_until};

use crate::{bystander::*, crowd::Crowd};

const STARTS: usize = 9;

pub fn run() {
    let home = Home::default();
    let server = home.server("");
    let mut makers = Crowd::greeted(&server, MAX_ROOMS);
    let database = || Connection::open(home.join("scores.db")).unwrap();
    let count = || database().query_row("SELECT count(*) FROM room", [], |row| row.get(0));
    measure(&format!("making {MAX_ROOMS} match rooms"), &server, || {
        makers.ask(make_room);
        wait_until(
            || count() == Ok(MAX_ROOMS as u32),
            || "not all saved".into(),
        );
    });
    let port = server.port().to_owned();
    drop(server);

    let server = home.listen(home.command(&format!("snake-server --bind 127.0.0.1 --port {port}")));
    let mut guests = Crowd::greeted(&server, MAX_ROOMS);
    measure("  and opening them after a kill", &server, || {
        guests.ask(name_room);
    });
    drop(server);

    let fill = "WITH RECURSIVE number(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM number LIMIT ?1)
                INSERT INTO room SELECT n, n, n, private, setup, last_used
                FROM number, (SELECT * FROM room LIMIT 1)";
    database()
        .execute(fill, [100_000 - MAX_ROOMS as u32])
        .unwrap();
    let empty = Home::default();
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        times[0].push(time_to_first_room(&empty));
        times[1].push(time_to_first_room(&home));
    }
    let [when_empty, when_full] = times.map(|mut times| {
        times.sort();
        times[STARTS / 2]
    });
    println!(
        "  from launch to a room: {when_empty:.1?} with none stored, {when_full:.1?} with 100,000"
    );
}

fn make_room(number: usize) -> RequestKind {
    let options = RoomOptions {
        first_to: Some(3),
        ..RoomOptions::default()
    };
    join("ada", &format!("room {number}"), options)
}

fn name_room(number: usize) -> RequestKind {
    join("bob", &format!("room {number}"), RoomOptions::default())
}

fn time_to_first_room(home: &Home) -> Duration {
    let start = Instant::now();
    let server = home.server("");
    Crowd::greeted(&server, 1).ask(name_room);
    start.elapsed()
}
