//! `rooms` and `scores`.

use snake_cli::print;
use snake_protocol::{Listing, Score, Settings, limits::NAME_COLUMNS};

use crate::{app::narration::describe_edges, json, link::Endpoint, view::fit};

pub async fn rooms(endpoint: &Endpoint, as_json: bool) -> anyhow::Result<()> {
    let rooms = endpoint.rooms().await?;
    if as_json {
        return print(json::rooms(&rooms));
    }
    let mut lines = vec!["ROOM              MODE     SIZE     PLAYERS  WATCHING".to_owned()];
    lines.extend(rooms.iter().map(room_row));
    print(lines.join("\n"))
}

fn room_row(room: &Listing) -> String {
    let name = fit(room.name.as_str(), NAME_COLUMNS);
    let mode = &room.settings.mode;
    let size = room.settings.size.to_string();
    let players = format!("{}/{}", room.players, room.settings.seats);
    format!("{name}  {mode:8} {size:8} {players:8} {}", room.spectators)
}

pub async fn scores(endpoint: &Endpoint, as_json: bool) -> anyhow::Result<()> {
    let scores = endpoint.scores().await?;
    if as_json {
        return print(json::scores(&scores));
    }
    if scores.is_empty() {
        return print("No scores yet. Play a game, and eat something.");
    }
    let mut tables = Vec::new();
    for rows in scores.chunk_by(|row, next| row.table == next.table) {
        let mut lines = vec![table_title(&rows[0].table)];
        lines.extend(rows.iter().map(score_row));
        tables.push(lines.join("\n"));
    }
    print(tables.join("\n\n"))
}

fn table_title(table: &Settings) -> String {
    let Settings {
        mode,
        size,
        tick_ms,
        ..
    } = table;
    let company = if table.solo { "solo" } else { "shared" };
    let edges = describe_edges(table);
    let mut title = format!("{mode}, {company}, {size}, {tick_ms} ms, {edges}");
    if table.bots > 0 {
        title += ", with bots";
    }
    if table.private {
        title += ", private";
    }
    title
}

fn score_row(row: &Score) -> String {
    let name = fit(row.name.as_str(), NAME_COLUMNS);
    let label = if row.bot { "  bot" } else { "" };
    format!("{:>3}  {name} {:>5}{label}", row.rank, row.score)
}
