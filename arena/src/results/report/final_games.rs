//! `index.html`: the standings for a projector, and a few more games between the best bots.

use std::path::{Path, PathBuf};

use snake_client::json::replay_page::{ReplayPage, StandingsRow};

use super::page::page_name;
use crate::{
    contest::Contest,
    recorder::replay_path,
    referee,
    results::{
        summary::{Basis, Summary},
        text::{cells, title},
    },
    schedule::Schedule,
};

const GAMES: u64 = 3;

/// Plays them, and lists their recordings. They do not count, so the standings stay fair to all.
pub async fn play(summary: &Summary<'_>, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let contest = summary.standings.contest;
    let mut entrants = Vec::from_iter(summary.ranking.iter().map(|one| one.entrant.clone()));
    // A class's final is between its students, and not against the teacher's yardstick.
    if entrants.iter().filter(|one| one.file.is_some()).count() >= contest.terms.seats {
        entrants.retain(|one| one.file.is_some());
    }
    entrants.truncate(contest.terms.seats);
    let first_seed = summary
        .standings
        .games
        .keys()
        .last()
        .map_or(0, |last| last + 1);
    let seeds = first_seed..first_seed + GAMES;
    let finals = Contest {
        schedule: Schedule::new(entrants.len(), entrants.len(), seeds.clone()),
        entrants,
        terms: contest.terms.clone(),
        timeout: contest.timeout,
        record_in: Some(folder.into()),
    };
    let mut recordings = Vec::new();
    for (number, seed) in (1..).zip(seeds) {
        referee::play(&finals, seed).await?;
        let renamed = folder.join(format!("Final {number}.jsonl"));
        std::fs::rename(replay_path(folder, seed), &renamed)?;
        recordings.push(renamed);
    }
    Ok(recordings)
}

pub fn page(summary: &Summary) -> ReplayPage {
    let measure = match summary.basis {
        Basis::Score => "score",
        Basis::Survival => "turns",
        Basis::Wins => "rate",
        Basis::Rating => "rating",
    };
    let headings = ["bot", measure];
    let mut standings = vec![StandingsRow {
        cells: headings.map(String::from).into(),
        file: None,
    }];
    for (index, one) in summary.ranking.iter().enumerate() {
        let shown = cells(summary, index)
            .into_iter()
            .filter(|(heading, _)| headings.contains(heading));
        standings.push(StandingsRow {
            cells: shown.map(|(_, text)| text).collect(),
            file: Some(page_name(&one.entrant.name, "html")),
        });
    }
    ReplayPage {
        title: title(summary),
        standings,
        ..ReplayPage::default()
    }
}
