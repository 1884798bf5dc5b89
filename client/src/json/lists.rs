//! The lists of rooms and of scores.

use serde::Serialize;
use snake_protocol::{Listing, Mode, Name, Score, Settings};

use super::to_json;

pub fn rooms(listings: &[Listing]) -> String {
    let rooms: Vec<JsonRoom> = listings.iter().map(JsonRoom::from).collect();
    to_json(&rooms)
}

pub fn scores(rows: &[Score]) -> String {
    let scores: Vec<JsonScore> = rows.iter().map(JsonScore::from).collect();
    to_json(&scores)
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
        }
    }
}
