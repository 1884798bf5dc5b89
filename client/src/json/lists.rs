//! The lists of rooms, scores, matches and standings.

use serde::Serialize;
use snake_cli::timestamp;
use snake_protocol::{
    BotLevel, FinishedMatch, Listing, Map, Mode, Name, NameCode, Score, Settings, Standing, Team,
    champions,
};

use super::line::to_json;

pub fn rooms(listings: &[Listing]) -> String {
    let rooms: Vec<JsonRoom> = listings.iter().map(JsonRoom::from).collect();
    to_json(&rooms)
}

pub fn scores(rows: &[Score]) -> String {
    let scores: Vec<JsonScore> = rows.iter().map(JsonScore::from).collect();
    to_json(&scores)
}

pub fn matches(finished: &[FinishedMatch]) -> String {
    let matches: Vec<JsonMatch> = finished.iter().map(JsonMatch::from).collect();
    to_json(&matches)
}

pub fn standings(rows: &[Standing]) -> String {
    let standings: Vec<JsonStanding> = rows.iter().map(JsonStanding::from).collect();
    to_json(&standings)
}

pub fn protected_name(name: &Name, code: &NameCode) -> String {
    to_json(&JsonProtectedName { name, code })
}

/// The fields that a room and a score table have in common.
#[derive(Serialize)]
struct JsonSettings {
    mode: Mode,
    rows: i16,
    cols: i16,
    tick_ms: u16,
    wrap: bool,
}

#[derive(Serialize)]
struct JsonRoom {
    name: Name,
    #[serde(flatten)]
    settings: JsonSettings,
    seats: u16,
    players: u16,
    spectators: u32,
}

#[derive(Serialize)]
struct JsonScore {
    #[serde(flatten)]
    settings: JsonSettings,
    solo: bool,
    rank: u32,
    name: Name,
    bot: bool,
    score: u32,
    /// Whether the table is for rooms with the server's bots in them.
    with_bots: bool,
    private: bool,
    map: Option<Map>,
    /// Null without bots.
    bot_level: Option<BotLevel>,
}

#[derive(Serialize)]
struct JsonMatch {
    room: Name,
    mode: Mode,
    ended: String,
    champion: Vec<Name>,
    players: Vec<JsonResult>,
}

#[derive(Serialize)]
struct JsonResult {
    name: Name,
    team: Option<Team>,
    wins: u32,
    kills: u32,
    fruit: u32,
    place: u32,
    points: u32,
}

#[derive(Serialize)]
struct JsonStanding {
    rank: u32,
    name: Name,
    points: u32,
    matches: u32,
    won: u32,
    rating: i32,
}

#[derive(Serialize)]
struct JsonProtectedName<'a> {
    name: &'a Name,
    code: &'a NameCode,
}

impl From<&Standing> for JsonStanding {
    fn from(row: &Standing) -> Self {
        Self {
            rank: row.rank,
            name: row.name.clone(),
            points: row.points,
            matches: row.matches,
            won: row.won,
            rating: row.rating,
        }
    }
}

impl From<&FinishedMatch> for JsonMatch {
    fn from(finished: &FinishedMatch) -> Self {
        let players = finished.results.iter().map(|player| JsonResult {
            name: player.name.clone(),
            team: player.team,
            wins: player.wins,
            kills: player.kills,
            fruit: player.fruit,
            place: player.place,
            points: player.points,
        });
        Self {
            room: finished.room.clone(),
            mode: finished.mode.clone(),
            ended: timestamp(finished.ended),
            champion: champions(&finished.results),
            players: players.collect(),
        }
    }
}

impl From<&Settings> for JsonSettings {
    fn from(settings: &Settings) -> Self {
        Self {
            mode: settings.mode.clone(),
            rows: settings.size.rows(),
            cols: settings.size.cols(),
            tick_ms: settings.tick_ms,
            wrap: settings.wrap,
        }
    }
}

impl From<&Listing> for JsonRoom {
    fn from(listing: &Listing) -> Self {
        Self {
            name: listing.name.clone(),
            settings: JsonSettings::from(&listing.settings),
            seats: listing.settings.seats,
            players: listing.players,
            spectators: listing.spectators,
        }
    }
}

impl From<&Score> for JsonScore {
    fn from(row: &Score) -> Self {
        Self {
            settings: JsonSettings::from(&row.table),
            solo: row.table.solo,
            rank: row.rank,
            name: row.name.clone(),
            bot: row.bot,
            score: row.score,
            with_bots: row.table.bots > 0,
            private: row.table.private,
            map: row.table.map.clone(),
            bot_level: (row.table.bots > 0).then_some(row.table.bot_level),
        }
    }
}
