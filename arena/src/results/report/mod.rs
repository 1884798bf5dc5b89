//! `--report`: a folder with the standings for a spreadsheet, and for each bot a page to hand back.
//!
//! A bot with chance in it may never play the same game twice. So every game is recorded, and a
//! recording is dropped as soon as it is no longer among anyone's worst.

mod final_games;
mod page;
mod spreadsheet;

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use snake_client::json::replay_page::{self, ReplayPage};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::{
    standings::Standings,
    summary::{Ranked, Summary},
};
use crate::recorder::{cannot_write, replay_path, stderr_path};
use page::{GAMES_FOLDER, heading, page, page_name};
use spreadsheet::csv;

pub struct Report {
    folder: PathBuf,
    recordings: Recordings,
    /// The seeds of the recordings that are wanted so far.
    wanted: BTreeSet<u64>,
}

/// Where the games are recorded.
enum Recordings {
    /// By `--record`.
    AllKept(PathBuf),
    Scratch(TempDir),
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
    pub fn prepare(folder: &Path, record: Option<&Path>) -> anyhow::Result<Self> {
        snake_cli::check_writable(folder)?;
        let recordings = match record {
            Some(record) => Recordings::AllKept(record.into()),
            None => Recordings::Scratch(TempDir::with_prefix_in("unfinished-", folder)?),
        };
        Ok(Self {
            folder: folder.into(),
            recordings,
            wanted: BTreeSet::new(),
        })
    }

    pub fn record_in(&self) -> &Path {
        match &self.recordings {
            Recordings::AllKept(folder) => folder,
            Recordings::Scratch(folder) => folder.path(),
        }
    }

    /// After this game has been added to the standings.
    pub fn drop_unwanted(&mut self, standings: &Standings, newest: u64) -> io::Result<()> {
        let worst_games = standings.rows.iter().flat_map(|row| &row.worst_games);
        let still_wanted: BTreeSet<u64> = worst_games.map(|&(seed, _)| seed).collect();
        self.wanted.insert(newest);
        if let Recordings::Scratch(folder) = &self.recordings {
            for &seed in self.wanted.difference(&still_wanted) {
                for file in files_of(seed, folder.path(), standings) {
                    fs::remove_file(file)?;
                }
            }
        }
        self.wanted = still_wanted;
        Ok(())
    }

    pub fn write(&self, summary: &Summary) -> anyhow::Result<()> {
        self.create("standings.csv", &csv(summary)?)?;
        for (index, one) in summary.ranking.iter().enumerate() {
            let notes = page(summary, index);
            self.create(&page_name(&one.entrant.name, "txt"), &notes)?;
            let seeds = one.row.worst_games.iter().map(|&(seed, _)| seed);
            let games = Vec::from_iter(seeds.map(|seed| replay_path(self.record_in(), seed)));
            let to = self.folder.join(page_name(&one.entrant.name, "html"));
            replay_page::write(
                ReplayPage {
                    notes,
                    ..ReplayPage::default()
                },
                &games,
                &to,
            )?;
        }
        for Ranked { entrant, .. } in &summary.unplayed {
            let page = format!(
                "{}\n\nThe contest ended before it had a game.\n",
                heading(entrant)
            );
            self.create(&page_name(&entrant.name, "txt"), &page)?;
        }
        for one in summary.non_starters {
            let page = format!(
                "{}\n\nIt could not start: {}\n",
                heading(&one.entrant),
                one.reason
            );
            self.create(&page_name(&one.entrant.name, "txt"), &page)?;
        }
        let games = self.folder.join(GAMES_FOLDER);
        self.copy_games(summary.standings, &games)
            .with_context(|| cannot_write(&games))
    }

    /// If the final is stopped or fails, the page has only the standings.
    pub async fn write_final(
        &self,
        summary: &Summary<'_>,
        stop: &CancellationToken,
    ) -> anyhow::Result<()> {
        let scratch = TempDir::with_prefix_in("unfinished-", &self.folder)?;
        let playing = final_games::play(summary, scratch.path());
        let played = stop.run_until_cancelled(playing).await;
        let played = played.unwrap_or(Ok(Vec::new()));
        replay_page::write(
            final_games::page(summary),
            played.as_deref().unwrap_or_default(),
            &self.folder.join("index.html"),
        )?;
        played.context("the final could not be played")?;
        Ok(())
    }

    fn create(&self, name: &str, text: &str) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.with_context(|| cannot_write(&path))
    }

    fn copy_games(&self, standings: &Standings, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to)?;
        for &seed in &self.wanted {
            for file in files_of(seed, self.record_in(), standings) {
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
