//! `rooms`, `scores`, `matches` and `standings`.

use snake_cli::print;
use snake_protocol::{
    BotLevel, FinishedMatch, Listing, Name, Score, Settings, StandingsQuery, limits::NAME_COLUMNS,
};

use crate::{
    app::game::narration::{describe_champion, describe_edges, describe_time},
    json,
    link::{Endpoint, List},
    view::{fit, standings_table},
};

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
    if let Some(map) = &table.map {
        title += &format!(", map {map}");
    }
    match table.bot_level {
        _ if table.bots == 0 => {}
        BotLevel::Normal => title += ", with bots",
        level => title += &format!(", with {level} bots"),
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

pub async fn matches(endpoint: &Endpoint, room: Option<Name>, as_json: bool) -> anyhow::Result<()> {
    let matches = rows_of(endpoint.matches(room).await?);
    if as_json {
        return print(json::matches(&matches));
    }
    if matches.is_empty() {
        return print("No matches yet. Hold one in a room made with --party or --first-to.");
    }
    let tables: Vec<String> = matches.iter().map(match_table).collect();
    print(tables.join("\n\n"))
}

fn match_table(finished: &FinishedMatch) -> String {
    let FinishedMatch {
        room,
        mode,
        ended,
        results,
    } = finished;
    let time = describe_time(*ended);
    let champion = describe_champion(results);
    let mut lines = vec![
        format!("{time}, room {room}, {mode}: {champion} won"),
        format!("    {:NAME_COLUMNS$}  WINS  KILLS  FRUIT  POINTS", ""),
    ];
    for player in results {
        let name = fit(player.name.as_str(), NAME_COLUMNS);
        let team = player.team.map(|team| format!("  {team}"));
        lines.push(format!(
            "{:>3} {name}  {:>4}  {:>5}  {:>5}  {:>6}{}",
            player.place,
            player.wins,
            player.kills,
            player.fruit,
            player.points,
            team.unwrap_or_default()
        ));
    }
    lines.join("\n")
}

pub async fn standings(
    endpoint: &Endpoint,
    query: StandingsQuery,
    as_json: bool,
) -> anyhow::Result<()> {
    let standings = rows_of(endpoint.standings(query).await?);
    if as_json {
        return print(json::standings(&standings));
    }
    if standings.is_empty() {
        return print("No matches to count. Hold one in a room made with --party or --first-to.");
    }
    let lines = standings_table(&standings).lines(NAME_COLUMNS);
    let mut lines = Vec::from_iter(lines.iter().map(ToString::to_string));
    lines[0].make_ascii_uppercase();
    print(lines.join("\n"))
}

/// A notice goes to stderr, where it is no part of any JSON.
fn rows_of<Row>(list: List<Row>) -> Vec<Row> {
    if let Some(notice) = list.notice {
        snake_cli::warn(notice);
    }
    list.rows
}
