//! `--report`: a folder with the standings for a spreadsheet, and for each bot a page to hand back.
//!
//! A bot with chance in it may never play the same game twice. So every game is recorded, and a
//! recording is dropped as soon as it is no longer among anyone's worst.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use snake_protocol::{Cause, Name};
use tempfile::TempDir;

use super::{
    standings::{Row, Standings},
    summary::{Ranked, Summary},
    text::{count, title},
};
use crate::{
    entrant::Entrant,
    recorder::{cannot_write, replay_path, stderr_path},
};

const GAMES_FOLDER: &str = "games";
const COLUMNS: [&str; 14] = [
    "rank",
    "name",
    "rating",
    "rating_low",
    "rating_high",
    "clear_of_next",
    "mean_place",
    "games",
    "wins",
    "mean_score",
    "mean_ticks",
    "timeouts",
    "errors",
    "file",
];

pub struct Report {
    folder: PathBuf,
    /// Where the games are recorded, unless `--record` keeps them all.
    scratch: Option<TempDir>,
    /// The seeds of the recordings that are wanted so far.
    wanted: BTreeSet<u64>,
}

/// The folder must be empty, or not be there.
pub fn check_folder(folder: &Path) -> anyhow::Result<()> {
    let is_empty = match fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => true,
        Err(error) => return Err(error).context(cannot_write(folder)),
    };
    ensure!(
        is_empty,
        "{} is not empty; give --report a new folder",
        folder.display()
    );
    Ok(())
}

impl Report {
    /// Sets a folder to record in, if there is none.
    pub fn prepare(folder: &Path, record_in: &mut Option<PathBuf>) -> anyhow::Result<Self> {
        snake_cli::check_writable(folder)?;
        let mut scratch = None;
        if record_in.is_none() {
            let made = scratch.insert(TempDir::with_prefix_in("unfinished-", folder)?);
            *record_in = Some(made.path().into());
        }
        Ok(Self {
            folder: folder.into(),
            scratch,
            wanted: BTreeSet::new(),
        })
    }

    /// After this game has been added to the standings.
    pub fn drop_unwanted(&mut self, standings: &Standings, newest: u64) -> io::Result<()> {
        let worst_games = standings.rows.iter().flat_map(|row| &row.worst_games);
        let wanted = worst_games.map(|&(seed, _)| seed).collect();
        let mut on_disk = std::mem::replace(&mut self.wanted, wanted);
        on_disk.insert(newest);
        let Some(scratch) = &self.scratch else {
            return Ok(());
        };
        for &seed in on_disk.difference(&self.wanted) {
            for file in files_of(seed, scratch.path(), standings) {
                fs::remove_file(file)?;
            }
        }
        Ok(())
    }

    pub fn write(self, summary: &Summary) -> anyhow::Result<()> {
        self.create("standings.csv", &csv(summary)?)?;
        for (index, one) in summary.ranking.iter().enumerate() {
            self.create(&page_name(&one.entrant.name), &page(summary, index))?;
        }
        for one in summary.non_starters {
            let page = format!(
                "{}\n\nIt could not start: {}\n",
                heading(&one.entrant),
                one.reason
            );
            self.create(&page_name(&one.entrant.name), &page)?;
        }
        let games = self.folder.join(GAMES_FOLDER);
        self.copy_games(summary.standings, &games)
            .with_context(|| cannot_write(&games))
    }

    fn create(&self, name: &str, text: &str) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.with_context(|| cannot_write(&path))
    }

    fn copy_games(&self, standings: &Standings, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to)?;
        if let Some(from) = &standings.contest.record_in {
            for file in self
                .wanted
                .iter()
                .flat_map(|&seed| files_of(seed, from, standings))
            {
                let copy = to.join(file.file_name().unwrap_or_default());
                // It is there already if `--record` names this very folder.
                if !copy.exists() && file.metadata()?.len() > 0 {
                    fs::copy(file, copy)?;
                }
            }
        }
        Ok(())
    }
}

/// A game's recording, and its programs' stderr.
fn files_of(seed: u64, folder: &Path, standings: &Standings) -> Vec<PathBuf> {
    let replay = replay_path(folder, seed);
    let players = standings.games[&seed].players.iter();
    let names = players.map(|player| &standings.contest.entrants[player.entrant].name);
    let mut files: Vec<PathBuf> = names.map(|name| stderr_path(&replay, name)).collect();
    files.retain(|file| file.exists());
    files.push(replay);
    files
}

fn csv(summary: &Summary) -> anyhow::Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    for (index, one) in summary.ranking.iter().enumerate() {
        let Ranked {
            entrant,
            row,
            rating,
            ..
        } = one;
        let is_clear = summary.is_clear_of_next(index);
        table.write_record([
            (index + 1).to_string(),
            as_text(entrant.name.as_str()),
            format!("{:.0}", rating.value),
            format!("{:.0}", rating.low),
            format!("{:.0}", rating.high),
            is_clear
                .map_or("", |is_clear| if is_clear { "yes" } else { "no" })
                .into(),
            format!("{:.2}", row.places.mean()),
            row.record.games.to_string(),
            row.record.wins.to_string(),
            format!("{:.2}", row.scores.mean()),
            format!("{:.1}", row.lasted.mean()),
            row.timeouts.to_string(),
            row.errors.to_string(),
            entrant.file.as_deref().map(as_text).unwrap_or_default(),
        ])?;
    }
    let text = String::from_utf8(table.into_inner()?)?;
    // Excel garbles accents without this mark, and simpler tools trip on it.
    let mark = if text.is_ascii() { "" } else { "\u{feff}" };
    Ok(format!("{mark}{text}"))
}

/// With an apostrophe before it, if a spreadsheet would take it for a formula, a number or a date.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_numeral =
        |character: char| character.is_ascii_digit() || " .,-/:%$()eE".contains(character);
    let is_number =
        text.contains(|character: char| character.is_ascii_digit()) && text.chars().all(is_numeral);
    let mark = if is_formula || is_number { "'" } else { "" };
    format!("{mark}{text}")
}

/// It is the bot's name, but for what some system does not allow in a file's.
fn page_name(name: &Name) -> String {
    let safe = name
        .as_str()
        .replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
    match safe.strip_prefix('.') {
        Some(rest) => format!("-{rest}.txt"),
        None => format!("{safe}.txt"),
    }
}

fn heading(entrant: &Entrant) -> String {
    match &entrant.file {
        Some(file) => format!("{}, from {file}", entrant.name),
        None => entrant.name.to_string(),
    }
}

fn page(summary: &Summary, index: usize) -> String {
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
    if !summary.is_played_alone() {
        lines.push(format!(
            "Its rating is {:.0}, with a 95% range from {:.0} to {:.0}. The average is 1500.",
            rating.value, rating.low, rating.high
        ));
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
        Cause::Itself => "bit its own body",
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
        "It was late for {}, and made {}.",
        count(row.timeouts, "move"),
        count(row.errors, "error")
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
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_in_a_spreadsheet_and_in_its_folder() {
        for name in [
            "=SUM(A1)", "+ada", "-ada", "@ada", "007", "1e5", "3-4", "12/25",
        ] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["ada", "Zoë 2", "01_ada", "e"] {
            assert_eq!(as_text(name), name);
        }
        assert_eq!(page_name(&Name::sanitized("../a:b")), "-.-a-b.txt");
        assert_eq!(page_name(&Name::sanitized("Zoë_B 2")), "Zoë_B 2.txt");
    }
}
