//! The real programs, over real TCP, in real terminals.
#![allow(clippy::unwrap_used)]

#[cfg(unix)]
mod admin;
#[cfg(unix)]
mod arena;
mod battlesnake;
mod battlesnake_files;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod classes;
#[cfg(unix)]
mod confinement;
#[cfg(unix)]
mod crowds;
#[cfg(unix)]
mod disk_trouble;
#[cfg(unix)]
mod encryption;
mod errors;
#[cfg(unix)]
mod exports;
#[cfg(unix)]
mod front_door;
#[cfg(unix)]
mod install;
mod json;
mod load;
mod maps;
#[cfg(unix)]
mod matches;
mod metrics;
#[cfg(unix)]
mod multiplayer;
#[cfg(unix)]
mod phones;
#[cfg(unix)]
mod players;
#[cfg(unix)]
mod protected_names;
mod replay;
#[cfg(unix)]
mod replay_pages;
mod rooms;
mod rulesets;
mod scores;
#[cfg(unix)]
mod screen_sizes;
#[cfg(unix)]
mod solo;
#[cfg(unix)]
mod ssh;
mod stored;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod themes;
mod turn_based;
#[cfg(unix)]
mod two_players;
mod web;

use std::io::Write;

use serde_json::{Value, json};
#[cfg(unix)]
use snake_tests::pty::Pty;
use snake_tests::{programs::*, wait_until};

/// A terminal running `snake-client` with these flags. If it hosts, that is on loopback.
#[cfg(unix)]
fn client(home: &Home, flags: &str) -> Pty {
    let mut line = String::from("snake-client --bind 127.0.0.1");
    for port in ["--port", "--web-port"] {
        if !flags.contains(port) {
            line += &format!(" {port} 0");
        }
    }
    Pty::start(home.command(&format!("{line} {flags}")))
}

#[cfg(unix)]
fn admin(home: &Home, command: &str) -> Outcome {
    home.run(&format!("snake-server admin {command}"))
}

/// Turns ada's snake with arrow keys that each have a pause after their first byte.
#[cfg(unix)]
fn steer_with_split_arrows(ada: &mut Pty, watcher: &Process) {
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(60);
    ada.shows(">ada");
    for (rest_of_key, heading) in [("[A", "up"), ("[D", "left"), ("OB", "down")] {
        ada.press("\x1b");
        std::thread::sleep(PAUSE);
        ada.press(rest_of_key);
        watcher.frame(|frame| snake(frame, "ada")["heading"] == heading);
    }
}

/// The snake with this name in a frame, or null.
fn snake<'a>(frame: &'a Value, name: &str) -> &'a Value {
    let snakes = frame["snakes"].as_array().unwrap();
    let found = snakes.iter().find(|snake| snake["name"] == name);
    found.unwrap_or(&Value::Null)
}

/// Null if you have none.
fn your_snake(frame: &Value) -> &Value {
    let snakes = frame["snakes"].as_array().unwrap();
    let found = snakes.iter().find(|snake| snake["id"] == frame["you"]);
    found.unwrap_or(&Value::Null)
}

/// The player with this name in a frame, or null.
fn player<'a>(frame: &'a Value, name: &str) -> &'a Value {
    let players = frame["players"].as_array().unwrap();
    let found = players.iter().find(|player| player["name"] == name);
    found.unwrap_or(&Value::Null)
}

#[cfg(unix)]
fn is_in(state: &'static str) -> impl Fn(&Value) -> bool {
    move |frame| frame["match"]["state"] == state
}

/// The last frame of a recording, or of what `--json` printed.
fn last_frame(lines: &str) -> Value {
    let last_line = lines.lines().last().unwrap();
    serde_json::from_str(last_line).unwrap()
}

/// A bot's row in what `snake-arena play --json` printed.
fn standing<'a>(results: &'a Value, name: &str) -> &'a Value {
    let rows = results["standings"].as_array().unwrap();
    rows.iter().find(|row| row["name"] == name).unwrap()
}

/// The public rooms of a server, as JSON.
fn list_rooms(home: &Home, server: &Listening) -> Value {
    let line = format!("snake-client rooms --json --server {}", server.address);
    home.run(&line).json()
}

#[derive(Clone, Copy, PartialEq)]
struct Point {
    x: i64,
    y: i64,
}

impl Point {
    /// From `[x, y]`. Null, as for a fruit that is missing, gives a point off the board.
    fn from_json(pair: &Value) -> Self {
        Self {
            x: pair[0].as_i64().unwrap_or(-1),
            y: pair[1].as_i64().unwrap_or(-1),
        }
    }

    fn distance_to(self, other: Self) -> i64 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

fn points(list: &Value) -> Vec<Point> {
    let pairs = list.as_array().unwrap();
    pairs.iter().map(Point::from_json).collect()
}

/// A direction towards the fruit for your snake, which is safe until it is five cells long.
fn towards_fruit(frame: &Value) -> &'static str {
    let body = points(&your_snake(frame)["body"]);
    let stones = points(&frame["stones"]);
    let fruit = Point::from_json(&frame["fruit"][0]);
    let cols = frame["cols"].as_i64().unwrap();
    let rows = frame["rows"].as_i64().unwrap();
    let is_safe = |point: Point| {
        let on_board = (0..cols).contains(&point.x) && (0..rows).contains(&point.y);
        on_board && !body.contains(&point) && !stones.contains(&point)
    };

    let Point { x, y } = body[0];
    let moves = [
        ("up", Point { x, y: y - 1 }),
        ("down", Point { x, y: y + 1 }),
        ("left", Point { x: x - 1, y }),
        ("right", Point { x: x + 1, y }),
    ];
    let best_move = moves
        .into_iter()
        .filter(|&(_, target)| is_safe(target))
        .min_by_key(|&(_, target)| target.distance_to(fruit));
    match best_move {
        Some((direction, _)) => direction,
        None => "up",
    }
}

/// Steers a `--json` snake, through any deaths, until it has this score.
fn eat(script: &mut Process, target_score: u64) -> Value {
    let mut stdin = script.child.stdin.take().unwrap();
    let frame = script.frame(|frame| {
        let command = match your_snake(frame)["score"].as_u64() {
            Some(score) if score >= target_score => return true,
            Some(_) => towards_fruit(frame),
            None => "respawn",
        };
        let sent = writeln!(stdin, "{command}");
        // A client that has exited cannot be steered any further.
        sent.is_err()
    });
    script.child.stdin = Some(stdin);
    frame
}
