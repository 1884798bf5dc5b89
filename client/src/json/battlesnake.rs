//! Battlesnake's own files as frames: a `/move` request, or the log of its official runner.

use serde::Deserialize;
use serde_json::Value;
use snake_protocol::{
    BoardSize, Cause, Cell, Death, Direction, FULL_HEALTH, Name, Outcome, Phase, PlayerInfo,
    RoundStatus, RuleSettings, Ruleset, Seat, Settings, Tick,
};

use crate::link::snapshot::{Snake, Snapshot};

/// A request may have been written by hand, so only the board is required.
#[derive(Deserialize)]
struct Request {
    #[serde(default)]
    game: Value,
    #[serde(default)]
    turn: Tick,
    board: ApiBoard,
}

#[derive(Deserialize)]
struct ApiBoard {
    height: u16,
    width: u16,
    snakes: Vec<ApiSnake>,
    food: Option<Vec<Point>>,
    hazards: Option<Vec<Point>>,
}

#[derive(Deserialize)]
struct ApiSnake {
    id: Option<String>,
    name: Option<String>,
    body: Vec<Point>,
    health: Option<u8>,
    /// The API gives it as text, and some tools as a number.
    #[serde(default)]
    latency: Value,
    shout: Option<String>,
}

#[derive(Deserialize)]
struct Point {
    x: i16,
    y: i16,
}

pub fn is_request(value: &Value) -> bool {
    value.get("board").is_some()
}

/// Gives a frame for each request among a file's values. Its snakes are in the request's order.
pub fn frames(values: &[Value]) -> anyhow::Result<Vec<Snapshot>> {
    let mut roster = Roster::default();
    let mut frames: Vec<Snapshot> = Vec::new();
    for value in values.iter().filter(|value| is_request(value)) {
        let mut frame = read_request(Request::deserialize(value)?, &mut roster)?;
        if let Some(before) = frames.last_mut() {
            follow(before, &mut frame);
        }
        frames.push(frame);
    }
    let result = values.last().filter(|last| last.get("isDraw").is_some());
    if let (Some(result), Some(last)) = (result, frames.last_mut()) {
        let winner = result["winnerId"].as_str().and_then(|id| roster.find(id));
        last.outcome = Some(winner.map_or(Outcome::Draw, |player| Outcome::Winner(player.id)));
        last.round = Some(round(Phase::Over));
    }
    Ok(frames)
}

fn read_request(request: Request, roster: &mut Roster) -> anyhow::Result<Snapshot> {
    let Request { game, turn, board } = request;
    let name = game["ruleset"]["name"].as_str().unwrap_or_default();
    let ruleset = name.parse().unwrap_or(Ruleset::Standard);
    let settings = Settings {
        mode: ruleset.nearest_mode(),
        size: BoardSize::new(board.height, board.width)?,
        wrap: ruleset.wraps(),
        ..Settings::default()
    };
    let size = settings.size;
    let snakes = (1..)
        .zip(&board.snakes)
        .map(|(place, snake)| read_snake(snake, roster.enter(snake, place), &settings));
    let frame = Snapshot {
        tick: turn,
        rules: Some(ruleset),
        rule_settings: read_settings(&game["ruleset"]["settings"]),
        round: Some(round(Phase::Playing)),
        snakes: snakes.collect(),
        fruit: cells(&board.food.unwrap_or_default(), size),
        hazards: cells(&board.hazards.unwrap_or_default(), size),
        players: roster.0.iter().map(|(_, player)| player.clone()).collect(),
        ..Snapshot::empty(Name::sanitized("battlesnake"), &settings)
    };
    Ok(frame.validated()?)
}

fn round(phase: Phase) -> RoundStatus {
    RoundStatus {
        phase,
        until: None,
        inset: 0,
        timed: false,
    }
}

fn read_settings(given: &Value) -> RuleSettings {
    let number = |value: &Value| u16::deserialize(value).ok();
    let usual = RuleSettings::default();
    RuleSettings {
        food_chance: number(&given["foodSpawnChance"]).unwrap_or(usual.food_chance),
        minimum_food: number(&given["minimumFood"]).unwrap_or(usual.minimum_food),
        hazard_damage: number(&given["hazardDamagePerTurn"]).unwrap_or(usual.hazard_damage),
        shrink_every: number(&given["royale"]["shrinkEveryNTurns"])
            .map_or(usual.shrink_every, Tick::from),
    }
}

fn read_snake(snake: &ApiSnake, player: PlayerInfo, settings: &Settings) -> Snake {
    let body = cells(&snake.body, settings.size);
    let heading = match body[..] {
        [head, neck, ..] => settings.board().direction(neck, head),
        _ => None,
    };
    Snake {
        health: snake.health.unwrap_or(FULL_HEALTH),
        think_ms: snake.latency.to_string().trim_matches('"').parse().ok(),
        shout: Some(snake.shout.clone().unwrap_or_default()),
        ..Snake::of(&player, body, heading.unwrap_or(Direction::Up), 0)
    }
}

/// Their y counts up from the bottom row.
fn cells(points: &[Point], size: BoardSize) -> Vec<Cell> {
    let cell = |point: &Point| Cell::new(point.x, (size.rows() - 1).saturating_sub(point.y));
    points.iter().map(cell).collect()
}

/// A request has the answers to the turn before. It leaves out whoever died, and how.
fn follow(before: &mut Snapshot, now: &mut Snapshot) {
    for snake in &mut before.snakes {
        let later = now.snake(snake.id);
        snake.think_ms = later.and_then(|later| later.think_ms);
        snake.shout = Some(
            later
                .and_then(|later| later.shout.clone())
                .unwrap_or_default(),
        );
        if later.is_none() {
            now.deaths.push(Death {
                id: snake.id,
                name: snake.name.clone(),
                cause: Cause::Unknown,
                by: None,
                at: snake.head(),
                score: 0,
            });
        }
    }
}

/// Each player is beside the id that the file has for it.
#[derive(Default)]
struct Roster(Vec<(String, PlayerInfo)>);

impl Roster {
    fn find(&self, id: &str) -> Option<&PlayerInfo> {
        let (_, player) = self.0.iter().find(|(known, _)| known == id)?;
        Some(player)
    }

    /// A snake that has no id is known by its place in the request.
    fn enter(&mut self, snake: &ApiSnake, place: u32) -> PlayerInfo {
        let id = snake.id.clone().unwrap_or(format!("snake {place}"));
        if let Some(known) = self.find(&id) {
            return known.clone();
        }
        let seat = Seat(self.0.len() as u16);
        let mut name = Name::sanitized(snake.name.as_ref().unwrap_or(&id));
        if self
            .0
            .iter()
            .any(|(_, other)| other.name.key() == name.key())
        {
            name = name.numbered(u32::from(seat.0) + 1);
        }
        let player = PlayerInfo::in_seat(seat, name, true);
        self.0.push((id, player.clone()));
        player
    }
}
