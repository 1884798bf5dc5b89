//! `rooms` and `scores`.

use snake_cli::print;
use snake_protocol::{Ask, Listing, Score, Update};

use crate::{link::Endpoint, view::fit};

pub async fn rooms(endpoint: &Endpoint, json: bool) -> anyhow::Result<()> {
    let rooms = Update::listings(endpoint.ask(Ask::Rooms).await?);
    if json {
        return print(serde_json::to_string(&rooms)?);
    }
    let row = |Listing {
                   name,
                   mode,
                   rows,
                   cols,
                   seats,
                   players,
                   spectators,
                   ..
               }: &Listing| {
        let (size, seats) = (format!("{rows}x{cols}"), format!("{players}/{seats}"));
        format!(
            "\n{}  {mode:8} {size:8} {seats:8} {spectators}",
            fit(name.as_str(), 16)
        )
    };
    print(format!(
        "ROOM              MODE     SIZE     PLAYERS  WATCHING{}",
        rooms.iter().map(row).collect::<String>()
    ))
}

pub async fn scores(endpoint: &Endpoint, json: bool) -> anyhow::Result<()> {
    let scores = Update::scores(endpoint.ask(Ask::Scores).await?);
    if json {
        return print(serde_json::to_string(&scores)?);
    }
    if scores.is_empty() {
        return print("No scores yet. Play a game, and eat something.");
    }
    let title = |Score {
                     mode,
                     rows,
                     cols,
                     tick_ms,
                     wrap,
                     solo,
                     ..
                 }: &Score| {
        let (edges, company) = (
            if *wrap { "wrap" } else { "walls" },
            if *solo { "solo" } else { "shared" },
        );
        format!("{mode}, {company}, {rows}x{cols}, {tick_ms} ms, {edges}")
    };
    let row = |Score {
                   rank,
                   name,
                   bot,
                   score,
                   ..
               }: &Score| {
        format!(
            "\n{rank:>3}  {} {score:>5}{}",
            fit(name.as_str(), 16),
            if *bot { "  bot" } else { "" }
        )
    };
    let tables = scores.chunk_by(|a, b| title(a) == title(b));
    let tables = tables.map(|rows| title(&rows[0]) + &rows.iter().map(row).collect::<String>());
    print(tables.collect::<Vec<_>>().join("\n\n"))
}
