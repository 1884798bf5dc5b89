//! The real programs, over real TCP, in real terminals.
#![allow(clippy::unwrap_used)]

mod errors;
mod json;
mod load;
#[cfg(unix)]
mod multiplayer;
mod replay;
mod rooms;
mod scores;
#[cfg(unix)]
mod solo;
#[cfg(unix)]
mod ssh;
#[cfg(unix)]
mod terminal;
mod turn_based;

use std::io::Write;

use serde_json::{Value, json};
#[cfg(unix)]
use snake_tests::pty::Pty;
use snake_tests::{eventually, programs::*};

/// A terminal running `snake-client` with these flags.
#[cfg(unix)]
fn client(home: &Home, flags: &str) -> Pty {
    Pty::start(home.command(&format!("snake-client {flags}")))
}

/// The snake with this name in a frame, or null.
fn snake<'a>(frame: &'a Value, name: &str) -> &'a Value {
    frame["snakes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|snake| snake["name"] == name)
        .unwrap_or(&Value::Null)
}

/// A way towards the fruit for the first snake, which is safe until it is five cells long.
fn towards_fruit(frame: &Value) -> &'static str {
    let cell = |value: &Value| {
        (
            value[0].as_i64().unwrap_or(-1),
            value[1].as_i64().unwrap_or(-1),
        )
    };
    let cells = |list: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(cell)
            .collect::<Vec<_>>()
    };
    let (body, fruit) = (cells(&frame["snakes"][0]["body"]), cell(&frame["fruit"][0]));
    let ((x, y), size) = (body[0], cell(&json!([frame["cols"], frame["rows"]])));
    let ways = [
        ("up", (x, y - 1)),
        ("down", (x, y + 1)),
        ("left", (x - 1, y)),
        ("right", (x + 1, y)),
    ];
    let free = |to| !body.contains(&to) && !cells(&frame["stones"]).contains(&to);
    let safe = ways
        .into_iter()
        .filter(|&(_, to)| (0..size.0).contains(&to.0) && (0..size.1).contains(&to.1) && free(to));
    safe.min_by_key(|(_, (x, y))| (x - fruit.0).abs() + (y - fruit.1).abs())
        .map_or("up", |(way, _)| way)
}

/// Steers a lone `--json` snake, through any deaths, until it has this score.
fn eat(script: &mut Process, score: u64) -> Value {
    let keys = script.child.stdin.take().unwrap();
    let frame = script.frame(|frame| {
        let so_far = frame["snakes"][0]["score"].as_u64();
        let word = so_far.map_or("respawn", |_| towards_fruit(frame));
        so_far >= Some(score) || writeln!(&keys, "{word}").is_err()
    });
    script.child.stdin = Some(keys);
    frame
}
