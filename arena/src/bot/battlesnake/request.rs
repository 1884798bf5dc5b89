//! A frame as the body of a Battlesnake request, with every field that the API has.

use serde::Serialize;
use snake_client::link::snapshot::{Snake, Snapshot};
use snake_protocol::{Cell, FULL_HEALTH, Mode, Name, Ruleset, Tick};

use super::life::{Life, body_of};
use crate::{
    bot::profile::{Profile, Profiles},
    entrant::Customizations,
};

/// The API has one figure for this. It is royale's at the usual speed, and a party's rings come sooner.
const TICKS_BETWEEN_RINGS: Tick = 50;
/// Enough for most, so that one is seldom copied as it grows.
const USUAL_BYTES: usize = 2048;

#[derive(Serialize)]
struct Request<'a> {
    game: Game<'a>,
    turn: Tick,
    board: Board<'a>,
    you: ApiSnake<'a>,
}

#[derive(Serialize)]
struct Game<'a> {
    id: &'a str,
    ruleset: ApiRuleset,
    map: &'static str,
    timeout: u128,
    source: &'static str,
}

#[derive(Serialize)]
struct ApiRuleset {
    name: Ruleset,
    version: &'static str,
    settings: Settings,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    food_spawn_chance: u16,
    minimum_food: usize,
    hazard_damage_per_turn: u16,
    hazard_map: &'static str,
    hazard_map_author: &'static str,
    royale: Royale,
    squad: Squad,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Royale {
    shrink_every_n_turns: Tick,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Squad {
    allow_body_collisions: bool,
    shared_elimination: bool,
    shared_health: bool,
    shared_length: bool,
}

#[derive(Serialize)]
struct Board<'a> {
    height: i16,
    width: i16,
    food: Vec<Point>,
    hazards: Vec<Point>,
    snakes: Vec<ApiSnake<'a>>,
}

#[derive(Serialize)]
struct ApiSnake<'a> {
    id: String,
    name: &'a Name,
    health: u32,
    body: Vec<Point>,
    head: Point,
    length: usize,
    latency: String,
    shout: &'a str,
    squad: &'static str,
    customizations: &'a Customizations,
}

#[derive(Serialize)]
pub struct Point {
    pub x: i16,
    pub y: i16,
}

/// The life must have observed the frame.
pub fn body(life: &Life, frame: &Snapshot, profiles: &Profiles) -> Vec<u8> {
    let unknown = Profile::default();
    let describe = |snake| {
        let snake: &Snake = snake;
        api_snake(
            snake,
            profiles.get(&snake.id).unwrap_or(&unknown),
            life,
            frame,
        )
    };
    let request = Request {
        game: Game {
            id: &life.game_id,
            ruleset: ApiRuleset {
                name: frame.rules.unwrap_or_else(|| nearest_ruleset(frame)),
                version: concat!("v", env!("CARGO_PKG_VERSION")),
                settings: settings(frame),
            },
            map: if frame.mode == Mode::Royale {
                "royale"
            } else {
                "standard"
            },
            timeout: life.timeout.as_millis(),
            source: "custom",
        },
        turn: life.turn(frame),
        board: Board {
            height: frame.board.size.rows(),
            width: frame.board.size.cols(),
            food: points(&frame.fruit, frame),
            hazards: points(&hazards(frame), frame),
            snakes: frame.snakes.iter().map(describe).collect(),
        },
        you: describe(&life.you),
    };
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut bytes, &request).expect("these types are plain data");
    bytes
}

fn api_snake<'a>(
    snake: &'a Snake,
    profile: &'a Profile,
    life: &Life,
    frame: &Snapshot,
) -> ApiSnake<'a> {
    let body = body_of(snake, frame);
    ApiSnake {
        id: format!("snake-{}", snake.id.0),
        name: &snake.name,
        health: life.health(snake, frame),
        body: points(&body, frame),
        head: point(snake.head(), frame),
        length: body.len(),
        latency: profile.latency.as_millis().to_string(),
        shout: &profile.shout,
        squad: "",
        customizations: &profile.customizations,
    }
}

/// In our modes, they are what kills: walls, stones and closed rings.
fn hazards(frame: &Snapshot) -> Vec<Cell> {
    let mut cells = [&frame.hazards, &frame.stones[..]].concat();
    if frame.inset() > 0 {
        cells.extend(frame.board.size.cells().filter(|&cell| frame.is_wall(cell)));
    }
    cells
}

/// Whichever of theirs is most like this game of ours.
fn nearest_ruleset(frame: &Snapshot) -> Ruleset {
    match frame.mode {
        Mode::Trail if frame.board.wrap => Ruleset::WrappedConstrictor,
        _ if frame.board.wrap => Ruleset::Wrapped,
        Mode::Royale => Ruleset::Royale,
        Mode::Trail => Ruleset::Constrictor,
        _ if frame.players.len() == 1 => Ruleset::Solo,
        _ => Ruleset::Standard,
    }
}

fn settings(frame: &Snapshot) -> Settings {
    if frame.rules.is_some() {
        let chosen = frame.rule_settings;
        return Settings {
            food_spawn_chance: chosen.food_chance,
            minimum_food: chosen.minimum_food.into(),
            hazard_damage_per_turn: chosen.hazard_damage,
            royale: Royale {
                shrink_every_n_turns: chosen.shrink_every,
            },
            ..Settings::default()
        };
    }
    let has_rings = frame.mode == Mode::Royale;
    Settings {
        minimum_food: frame.fruit.len().min(frame.snakes.len()),
        hazard_damage_per_turn: FULL_HEALTH.into(),
        royale: Royale {
            shrink_every_n_turns: if has_rings { TICKS_BETWEEN_RINGS } else { 0 },
        },
        ..Settings::default()
    }
}

fn points(cells: &[Cell], frame: &Snapshot) -> Vec<Point> {
    cells.iter().map(|&cell| point(cell, frame)).collect()
}

/// Their y counts up from the bottom row, so their `up` is ours.
pub fn point(cell: Cell, frame: &Snapshot) -> Point {
    Point {
        x: cell.x,
        y: frame.board.size.rows() - 1 - cell.y,
    }
}
