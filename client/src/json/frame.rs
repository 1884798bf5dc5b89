//! The fields of a frame in JSON. Programs and recordings rely on them, so one may be added, with a
//! default, but never changed.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize, Serializer};
use snake_protocol::{
    Bite, Cause, Cell, Colour, Direction, FULL_HEALTH, MatchState, Mode, Name, Phase, PlayerId,
    RuleSettings, Ruleset, Seat, Team, Text, Tick,
};

#[derive(Serialize, Deserialize)]
pub struct JsonFrame {
    pub tick: Tick,
    pub room: Name,
    pub mode: Mode,
    pub rows: u16,
    pub cols: u16,
    #[serde(serialize_with = "without_point_zero")]
    pub period_ms: f64,
    pub you: Option<PlayerId>,
    pub snakes: Vec<JsonSnake>,
    pub fruit: Vec<Cell>,
    pub stones: Arc<[Cell]>,
    pub wrap: bool,
    pub winner: Option<PlayerId>,
    pub round: Option<JsonRound>,
    pub deaths: Vec<JsonDeath>,
    #[serde(default)]
    pub draw: bool,
    #[serde(default)]
    pub solo: bool,
    #[serde(default)]
    pub paused: bool,
    #[serde(default)]
    pub players: Vec<JsonPlayer>,
    #[serde(default)]
    pub spectators: u32,
    #[serde(default)]
    pub place_in_line: Option<u32>,
    #[serde(default, rename = "match")]
    pub match_status: Option<JsonMatch>,
    #[serde(default)]
    pub locked: bool,
    #[serde(default)]
    pub chat: Vec<JsonChatLine>,
    #[serde(default)]
    pub map: Option<Name>,
    #[serde(default)]
    pub walls: Vec<Cell>,
    #[serde(default)]
    pub note: Option<Text>,
    #[serde(default)]
    pub teams: Vec<JsonTeam>,
    #[serde(default)]
    pub stand_in: bool,
    #[serde(default)]
    pub rules: Option<Ruleset>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_settings: Option<RuleSettings>,
    #[serde(default)]
    pub hazards: Vec<Cell>,
    #[serde(default)]
    pub party: bool,
    #[serde(default)]
    pub gold: Vec<Cell>,
    #[serde(default)]
    pub bites: Vec<Bite>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub walls_from: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonMatch {
    pub first_to: u16,
    pub state: MatchState,
    pub champion: Option<Vec<Name>>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonTeam {
    pub team: Team,
    pub wins: u32,
    pub points: u32,
}

#[derive(Serialize, Deserialize)]
pub struct JsonChatLine {
    pub name: Name,
    pub text: Text,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub host: bool,
}

#[derive(Serialize, Deserialize)]
pub struct JsonSnake {
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    pub body: Vec<Cell>,
    pub heading: Direction,
    pub moving: bool,
    pub score: u32,
    #[serde(default)]
    pub seat: Seat,
    #[serde(default = "full_health")]
    pub health: u8,
    #[serde(default)]
    pub fang: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub think_ms: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shout: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonRound {
    pub phase: Phase,
    pub ticks_left: Option<Tick>,
    pub inset: u8,
    pub wins: BTreeMap<String, u32>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonDeath {
    pub id: PlayerId,
    pub name: Name,
    pub cause: Cause,
    pub by: Option<PlayerId>,
    pub at: Cell,
    pub score: u32,
}

#[derive(Serialize, Deserialize)]
pub struct JsonPlayer {
    pub seat: Seat,
    pub id: PlayerId,
    pub name: Name,
    pub bot: bool,
    pub away: bool,
    pub ping_ms: Option<u16>,
    pub wins: u32,
    /// Missing only from an old recording.
    #[serde(default)]
    pub colour: Option<Colour>,
    #[serde(default)]
    pub team: Option<Team>,
    #[serde(default)]
    pub ready: bool,
    #[serde(default)]
    pub owner: bool,
    #[serde(default)]
    pub kills: u32,
    #[serde(default)]
    pub fruit: u32,
    #[serde(default)]
    pub round_fruit: u32,
    #[serde(default)]
    pub points: u32,
    #[serde(default)]
    pub total: u32,
    #[serde(default)]
    pub last_score: u32,
}

fn full_health() -> u8 {
    FULL_HEALTH
}

fn without_point_zero<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 {
        serializer.serialize_u64(*number as u64)
    } else {
        serializer.serialize_f64(*number)
    }
}
