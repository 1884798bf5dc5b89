//! The results as a table for people, with what to make of it and what to do next.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::summary::{Basis, Ranked, Summary};
use crate::{entrant::Kind, recorder::replay_path};

/// Before a bot that cannot be told from the one above it.
const TOO_CLOSE: &str = "~";

/// A cell of the table, and its column's heading.
pub type Labelled = (&'static str, String);

/// The folders are those that were asked for.
pub fn text(summary: &Summary, record: Option<&Path>, report: Option<&Path>) -> String {
    let mut rows: Vec<_> = (0..summary.ranking.len())
        .map(|index| cells(summary, index))
        .collect();
    if report.is_none() {
        for (row, one) in rows.iter_mut().zip(&summary.ranking) {
            row.push(seed_to_look_at(summary, one));
        }
    }
    let mut faults = faults(summary);
    let is_failing_program =
        |one: &Ranked| one.row.errors > 0 && matches!(one.entrant.kind, Kind::Program(_));
    if report.is_none() && summary.ranking.iter().any(is_failing_program) {
        faults.push(match record {
            Some(folder) => format!("What programs wrote to stderr is in {}.", folder.display()),
            None => "--record DIR keeps what programs write to stderr.".into(),
        });
    }
    let mut losses = summary
        .ranking
        .iter()
        .rev()
        .filter_map(|one| one.row.worst_loss);
    let next_step = match report {
        Some(folder) => Some(format!(
            "Each bot's report is in {}. Open {} to watch the final.",
            folder.display(),
            folder.join("index.html").display()
        )),
        None => losses
            .next()
            .map(|(_, seed)| how_to_watch(summary, seed, record)),
    };
    let mut paragraphs = vec![title(summary), table(&rows), verdict(summary).join("\n")];
    paragraphs.push(faults.join("\n"));
    paragraphs.extend(absences(summary));
    paragraphs.extend(next_step);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

/// A line for each bot that did anything wrong.
pub fn faults(summary: &Summary) -> Vec<String> {
    let describe = |one: &Ranked| {
        let fault = one.row.first_faults.first()?;
        Some(format!("{} {fault}", one.entrant.name))
    };
    summary.ranking.iter().filter_map(describe).collect()
}

pub fn title(summary: &Summary) -> String {
    let games = &summary.standings.games;
    let terms = &summary.standings.contest.terms;
    let settings = &terms.settings;
    let game = match terms.rules {
        Some(ruleset) => format!("Battlesnake's {ruleset}"),
        None => settings.mode.to_string(),
    };
    let board = match &settings.map {
        Some(map) => format!("the map {map}"),
        None => settings.size.to_string(),
    };
    let title = format!("{} of {game} on {board}", count(games.len() as u64, "game"));
    if summary.is_played_alone() {
        return format!("{title}, alone");
    }
    let draws = games.values().filter(|game| game.winner.is_none()).count();
    format!(
        "{title}, {} bots in each; {}",
        terms.seats,
        count(draws as u64, "draw")
    )
}

pub fn count(number: u64, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

pub fn cells(summary: &Summary, index: usize) -> Vec<Labelled> {
    let Ranked {
        entrant,
        row,
        rating,
        ..
    } = &summary.ranking[index];
    let games = ("games", row.record.games.to_string());
    let wins = ("wins", row.record.wins.to_string());
    let mut cells = vec![("bot", entrant.name.to_string())];
    match summary.basis {
        Basis::Score => cells.push(games),
        Basis::Survival => cells.extend([games, ("turns", format!("{:.1}", row.lasted.mean()))]),
        Basis::Wins => {
            let (low, high) = row.record.interval();
            cells.extend([
                games,
                wins,
                ("rate", format!("{:.0}%", 100.0 * row.record.rate())),
                (
                    "95% range",
                    format!("{:.0}-{:.0}%", 100.0 * low, 100.0 * high),
                ),
            ]);
        }
        Basis::Rating => {
            let mark = if is_too_close(summary, index) {
                TOO_CLOSE
            } else {
                ""
            };
            cells.extend([
                ("rating", format!("{mark}{:.0}", rating.value)),
                (
                    "95% range",
                    format!("{:.0} to {:.0}", rating.low, rating.high),
                ),
                games,
                wins,
                ("place", format!("{:.1}", row.places.mean())),
            ]);
        }
    }
    cells.extend([
        ("score", format!("{:.1}", row.scores.mean())),
        ("late", row.timeouts.to_string()),
        ("errors", row.errors.to_string()),
    ]);
    cells
}

fn seed_to_look_at(summary: &Summary, one: &Ranked) -> Labelled {
    let heading = if summary.is_played_alone() {
        "worst seed"
    } else {
        "lost seed"
    };
    let seed = one.row.worst_loss.map(|(_, seed)| seed.to_string());
    (heading, seed.unwrap_or("-".into()))
}

/// To the bot above it.
fn is_too_close(summary: &Summary, index: usize) -> bool {
    index > 0 && summary.is_clear_of_next(index - 1) == Some(false)
}

/// The first column is ranged left, and the others right.
fn table(rows: &[Vec<Labelled>]) -> String {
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

fn verdict(summary: &Summary) -> Vec<String> {
    let [leader, second, ..] = &summary.ranking[..] else {
        return Vec::new();
    };
    let margin = format!(
        "The margin of {} over {}",
        leader.entrant.name, second.entrant.name
    );
    let mut lines = vec![if is_too_close(summary, 1) {
        format!("{margin} could be chance; more --games may settle it.")
    } else {
        format!("{margin} is unlikely to be chance.")
    }];
    let faulty_moves = second.row.timeouts + second.row.errors;
    if faulty_moves > 0 {
        let moves = count(faulty_moves, "move");
        lines.push(format!(
            "{} was late or wrong in {moves}, which may be the reason.",
            second.entrant.name
        ));
    }
    let mut indices = 0..summary.ranking.len();
    if summary.basis == Basis::Rating && indices.any(|index| is_too_close(summary, index)) {
        lines.push(format!(
            "These games cannot tell a bot that is marked {TOO_CLOSE} apart from the one above it."
        ));
    }
    lines
}

/// Who has no result, and why.
fn absences(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    let names: Vec<&str> = summary
        .non_starters
        .iter()
        .map(|one| one.entrant.name.as_str())
        .collect();
    if !names.is_empty() {
        lines.push(format!("These could not start: {}.", names.join(", ")));
    }
    let unplayed = summary.unplayed.len();
    if unplayed > 0 {
        lines.push(format!(
            "{} had no game; give more --games.",
            count(unplayed as u64, "bot")
        ));
    }
    lines
}

fn how_to_watch(summary: &Summary, seed: u64, record: Option<&Path>) -> String {
    let Some(folder) = record else {
        // Any other bot may go by a clock or by chance, and so play the same seed in another way.
        let mut bots = summary.standings.contest.entrants.iter();
        return if bots.all(|bot| matches!(bot.kind, Kind::BuiltIn(_))) {
            format!("To keep a game, run again with: --seed {seed} --games 1 --record games")
        } else {
            "To keep games for watching, add: --record games".into()
        };
    };
    let path = replay_path(folder, seed).display().to_string();
    let path = shlex::try_quote(&path).unwrap_or_default();
    format!("To watch a game: snake-client replay {path}")
}
