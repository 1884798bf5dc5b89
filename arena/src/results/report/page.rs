//! `NAME.txt`: how one bot did, for its author.

use std::cmp::Reverse;

use snake_protocol::{Cause, Name};

use crate::{
    entrant::Entrant,
    recorder::replay_path,
    results::{
        standings::Row,
        summary::{Basis, Ranked, Summary},
        text::{count, title},
    },
};

/// Beside the pages, which name the recordings in it.
pub const GAMES_FOLDER: &str = "games";

/// It is the bot's name, but for what some system does not allow in a file's, or the report uses itself.
pub fn page_name(name: &Name, extension: &str) -> String {
    let safe = name
        .as_str()
        .replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
    match safe.strip_prefix('.') {
        Some(rest) => format!("-{rest}.{extension}"),
        None if name.key() == "index" && extension == "html" => {
            format!("{safe}, a bot's own page.{extension}")
        }
        None => format!("{safe}.{extension}"),
    }
}

pub fn heading(entrant: &Entrant) -> String {
    match &entrant.file {
        Some(file) => format!("{}, from {file}", entrant.name),
        None => entrant.name.to_string(),
    }
}

pub fn page(summary: &Summary, index: usize) -> String {
    let Ranked { entrant, row, .. } = &summary.ranking[index];
    let timeout_ms = summary.standings.contest.timeout.as_millis();
    let mut text = format!("{}\n{}\n", heading(entrant), title(summary));
    for (heading, lines) in [
        ("Result", result(summary, index)),
        ("How it died", deaths(row)),
        ("Thinking time", thinking(row, timeout_ms)),
        ("First faults", faults(row)),
        ("Worst games", worst_games(summary, &summary.ranking[index])),
    ] {
        text += &format!("\n{heading}\n");
        for line in lines {
            text += &format!("  {line}\n");
        }
    }
    text
}

fn result(summary: &Summary, index: usize) -> Vec<String> {
    let Ranked { row, rating, .. } = &summary.ranking[index];
    let games = count(row.record.games, "game");
    let mut lines = vec![format!(
        "Its rank is {} of {}.",
        index + 1,
        summary.ranking.len()
    )];
    if summary.basis == Basis::Rating {
        lines.push(format!(
"Its rating is {:.0}, with a 95% range from {:.0} to {:.0}. A middling bot has about 1500.",
            rating.value, rating.low, rating.high
));
    }
    if !summary.is_played_alone() {
        lines.push(format!(
            "It won {} of {games}, and its mean place was {:.1}.",
            row.record.wins,
            row.places.mean()
        ));
    }
    lines.push(format!(
        "In an average game it lasted {:.0} ticks and ate {:.1}.",
        row.lasted.mean(),
        row.scores.mean()
    ));
    lines
}

fn deaths(row: &Row) -> Vec<String> {
    if row.deaths.is_empty() {
        return vec!["It never died.".into()];
    }
    let mut deaths = row.deaths.clone();
    deaths.sort_by_key(|&(cause, times)| (Reverse(times), describe(cause)));
    let line = |(cause, times)| format!("It {}: {}.", describe(cause), count(times, "time"));
    deaths.into_iter().map(line).collect()
}

fn describe(cause: Cause) -> &'static str {
    match cause {
        Cause::Wall => "hit a wall",
        Cause::Stone => "hit a stone",
        Cause::Itself => "ran into its own body",
        Cause::Body => "ran into another snake's body",
        Cause::Head => "lost a head-on",
        Cause::Hunger => "died of hunger",
        Cause::Hazard => "ran out of health in a hazard",
        Cause::Unknown => "crashed",
    }
}

fn thinking(row: &Row, timeout_ms: u128) -> Vec<String> {
    let time = row.thinking;
    if time.moves == 0 {
        return vec!["None of its moves was timed.".into()];
    }
    vec![format!(
        "A move took {:.1} ms on average and {:.1} ms at most, of the {timeout_ms} ms allowed.",
        1000.0 * time.total.as_secs_f64() / time.moves as f64,
        1000.0 * time.longest.as_secs_f64()
    )]
}

fn faults(row: &Row) -> Vec<String> {
    let mut lines = vec![format!(
        "It was late for {}, and had an error in {}.",
        count(row.timeouts, "move"),
        row.errors
    )];
    for fault in &row.first_faults {
        lines.push(format!(
            "At tick {} of seed {}, it {}",
            fault.tick, fault.seed, fault.what
        ));
    }
    lines
}

fn worst_games(summary: &Summary, one: &Ranked) -> Vec<String> {
    let mut lines = Vec::new();
    for &(seed, showing) in &one.row.worst_games {
        let seats = summary.standings.games[&seed].players.len();
        let end = showing.cause.map_or("was alive at the end", describe);
        lines.push(format!(
            "Place {} of {seats}. It {end} after {}.",
            showing.place,
            count(showing.lasted.into(), "tick")
        ));
        let replay = replay_path(GAMES_FOLDER.as_ref(), seed);
        lines.push(format!("  snake-client replay {}", replay.display()));
    }
    lines.push(format!(
        "{} plays these in a browser.",
        page_name(&one.entrant.name, "html")
    ));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_stays_in_its_folder() {
        assert_eq!(page_name(&Name::sanitized("../a:b"), "txt"), "-.-a-b.txt");
        assert_eq!(page_name(&Name::sanitized("Zoë_B 2"), "txt"), "Zoë_B 2.txt");
    }
}
