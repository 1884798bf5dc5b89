//! The standings, as a table for people and as JSON for programs.

use std::path::Path;

use serde::Serialize;
use snake_protocol::{Name, Tick};
use unicode_width::UnicodeWidthStr;

use crate::{
    recorder::replay_path,
    standings::{Row, Standings},
    terms::Terms,
};

/// Programs rely on these, so a field may be added but never changed.
#[derive(Serialize)]
struct JsonResults<'a> {
    games: Vec<JsonGame<'a>>,
    standings: Vec<JsonRow<'a>>,
}

#[derive(Serialize)]
struct JsonGame<'a> {
    seed: u64,
    ticks: Tick,
    winner: Option<&'a Name>,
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
}

pub fn json(standings: &Standings) -> String {
    let games = standings.games.iter().map(|(&seed, game)| JsonGame {
        seed,
        ticks: game.ticks,
        winner: game.winner.as_ref(),
    });
    let rows = standings.best_first().into_iter().map(|row| {
        let (low, high) = row.record.interval();
        JsonRow {
            name: &row.name,
            games: row.record.games,
            wins: row.record.wins,
            win_rate: row.record.rate(),
            low,
            high,
            mean_score: row.scores.mean(),
            timeouts: row.timeouts,
            errors: row.errors,
        }
    });
    let results = JsonResults {
        games: games.collect(),
        standings: rows.collect(),
    };
    serde_json::to_string(&results).expect("these types are plain data")
}

/// A line for each bot that did anything wrong.
pub fn faults(standings: &Standings) -> Vec<String> {
    let describe = |row: &Row| {
        let fault = row.first_fault.as_ref()?;
        Some(format!(
            "{} first went wrong at tick {} of seed {}: it {}",
            row.name, fault.tick, fault.seed, fault.what
        ))
    };
    standings
        .best_first()
        .into_iter()
        .filter_map(describe)
        .collect()
}

pub fn text(standings: &Standings, terms: &Terms, record_in: Option<&Path>) -> String {
    let rows = standings.best_first();
    let is_for_score = terms.seats == 1;
    let cells: Vec<_> = rows.iter().map(|row| cells(row, is_for_score)).collect();
    let mut paragraphs = vec![title(standings, terms), table(&cells)];
    if let [leader, second, ..] = rows[..] {
        paragraphs.push(verdict(leader, second, is_for_score));
    }
    let mut faults = faults(standings);
    if rows.iter().any(|row| row.errors > 0) {
        faults.push(match record_in {
            Some(folder) => format!("What programs wrote to stderr is in {}.", folder.display()),
            None => "--record DIR keeps what programs write to stderr.".into(),
        });
    }
    paragraphs.push(faults.join("\n"));
    if let Some(loss) = rows.iter().rev().find_map(|row| row.worst_loss) {
        paragraphs.push(how_to_watch(loss.seed, record_in));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

fn title(standings: &Standings, terms: &Terms) -> String {
    let settings = &terms.settings;
    let games = count(standings.games.len(), "game");
    let board = match &settings.map {
        Some(map) => format!("the map {map}"),
        None => settings.size.to_string(),
    };
    let title = format!("{games} of {} on {board}", settings.mode);
    if terms.seats == 1 {
        return format!("{title}, alone");
    }
    let draws = standings
        .games
        .values()
        .filter(|game| game.winner.is_none());
    format!(
        "{title}, {} bots in each; {}",
        terms.seats,
        count(draws.count(), "draw")
    )
}

fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Each with its heading.
fn cells(row: &Row, is_for_score: bool) -> Vec<(&'static str, String)> {
    let mut cells = vec![
        ("bot", row.name.to_string()),
        ("games", row.record.games.to_string()),
    ];
    if !is_for_score {
        let (low, high) = row.record.interval();
        cells.extend([
            ("wins", row.record.wins.to_string()),
            ("rate", format!("{:.0}%", 100.0 * row.record.rate())),
            (
                "95% range",
                format!("{:.0}-{:.0}%", 100.0 * low, 100.0 * high),
            ),
        ]);
    }
    let seed = row.worst_loss.map(|loss| loss.seed.to_string());
    let seed_heading = if is_for_score {
        "worst seed"
    } else {
        "lost seed"
    };
    cells.extend([
        ("score", format!("{:.1}", row.scores.mean())),
        ("late", row.timeouts.to_string()),
        ("errors", row.errors.to_string()),
        (seed_heading, seed.unwrap_or("-".into())),
    ]);
    cells
}

/// The first column is ranged left, and the others right.
fn table(rows: &[Vec<(&str, String)>]) -> String {
    let mut lines = vec![String::new(); 1 + rows.len()];
    for (column, &(heading, _)) in rows[0].iter().enumerate() {
        let mut texts = vec![heading];
        texts.extend(rows.iter().map(|row| row[column].1.as_str()));
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        for (line, text) in lines.iter_mut().zip(texts) {
            let padding = " ".repeat(width - text.width());
            *line += &match column {
                0 => format!("{text}{padding}"),
                _ => format!("  {padding}{text}"),
            };
        }
    }
    lines.join("\n")
}

fn verdict(leader: &Row, second: &Row, is_for_score: bool) -> String {
    let is_sure = if is_for_score {
        leader.scores.surely_beats(second.scores)
    } else {
        leader.record.surely_beats(second.record)
    };
    let margin = format!("The margin of {} over {}", leader.name, second.name);
    if is_sure {
        format!("{margin} is unlikely to be chance.")
    } else {
        format!("{margin} could be chance; more --games may settle it.")
    }
}

fn how_to_watch(seed: u64, record_in: Option<&Path>) -> String {
    let Some(folder) = record_in else {
        return format!("To keep a game, run again with: --seed {seed} --games 1 --record games");
    };
    let path = replay_path(folder, seed).display().to_string();
    let path = shlex::try_quote(&path).unwrap_or_default();
    format!("To watch a game: snake-client replay {path}")
}
