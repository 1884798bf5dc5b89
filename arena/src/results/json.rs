//! The results as JSON. Programs rely on these fields, so one may be added but never changed.

use std::io::Write;

use serde::{Serialize, Serializer};
use snake_protocol::{Cause, Name, Text, Tick};

use super::{
    standings::Standings,
    summary::{Ranked, Summary},
};

#[derive(Serialize)]
struct JsonResults<'a> {
    #[serde(serialize_with = "one_game_at_a_time")]
    games: &'a Standings<'a>,
    standings: Vec<JsonRow<'a>>,
    not_started: Vec<JsonNonStarter<'a>>,
}

#[derive(Serialize)]
struct JsonGame<'a> {
    seed: u64,
    ticks: Tick,
    winner: Option<&'a Name>,
    players: Vec<JsonPlayer<'a>>,
}

#[derive(Serialize)]
struct JsonPlayer<'a> {
    name: &'a Name,
    place: u32,
    score: u32,
    cause: Option<Cause>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    name: &'a Name,
    games: u64,
    wins: u64,
    win_rate: f64,
    low: f64,
    high: f64,
    mean_score: f64,
    timeouts: u64,
    errors: u64,
    rating: f64,
    rating_low: f64,
    rating_high: f64,
    mean_place: f64,
    file: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonNonStarter<'a> {
    name: &'a Name,
    file: Option<&'a str>,
    reason: &'a Text,
}

/// On one line, with the standings in order of wins.
pub fn write(summary: &Summary, mut output: impl Write) -> std::io::Result<()> {
    let all = || summary.ranking.iter().chain(&summary.unplayed);
    let by_wins = summary.standings.by_wins().into_iter();
    let ranked = by_wins.filter_map(|index| all().find(|one| one.index == index));
    let not_started = summary.non_starters.iter().map(|one| JsonNonStarter {
        name: &one.entrant.name,
        file: one.entrant.file.as_deref(),
        reason: &one.reason,
    });
    let results = JsonResults {
        games: summary.standings,
        standings: ranked.map(row).collect(),
        not_started: not_started.collect(),
    };
    serde_json::to_writer(&mut output, &results)?;
    writeln!(output)?;
    output.flush()
}

fn one_game_at_a_time<S: Serializer>(
    standings: &Standings,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let name_of = |entrant: usize| &standings.contest.entrants[entrant].name;
    serializer.collect_seq(standings.games.iter().map(|(&seed, game)| {
        let players = game.players.iter().map(|player| JsonPlayer {
            name: name_of(player.entrant),
            place: player.place,
            score: player.score,
            cause: player.cause,
        });
        JsonGame {
            seed,
            ticks: game.ticks,
            winner: game.winner.map(name_of),
            players: players.collect(),
        }
    }))
}

fn row<'a>(ranked: &'a Ranked) -> JsonRow<'a> {
    let Ranked {
        entrant,
        row,
        rating,
        ..
    } = ranked;
    let (low, high) = row.record.interval();
    let to_a_tenth = |rating: f64| (rating * 10.0).round() / 10.0;
    JsonRow {
        name: &entrant.name,
        games: row.record.games,
        wins: row.record.wins,
        win_rate: row.record.rate(),
        low,
        high,
        mean_score: row.scores.mean(),
        timeouts: row.timeouts,
        errors: row.errors,
        rating: to_a_tenth(rating.value),
        rating_low: to_a_tenth(rating.low),
        rating_high: to_a_tenth(rating.high),
        mean_place: row.places.mean(),
        file: entrant.file.as_deref(),
    }
}
