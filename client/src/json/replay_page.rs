//! Games as one HTML file, which the page's own code plays.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use snake_web::replay::{FRAMES_IN_PART, Game};
pub use snake_web::replay::{ReplayPage, StandingsRow};

use super::recording::Recording;
use crate::json::RecordedLines;

/// Adds the games in these files to a page, and writes that to a file which must be new.
pub fn write(mut page: ReplayPage, files: &[PathBuf], to: &Path) -> anyhow::Result<()> {
    let shown = to.display();
    ensure!(!to.exists(), "{shown} already exists; name another file");
    for file in files {
        page.games.push(read_game(file)?);
    }
    let mut output = fs::File::create_new(to).with_context(|| format!("cannot write {shown}"))?;
    if let Err(error) = output.write_all(page.html().as_bytes()) {
        fs::remove_file(to)?;
        return Err(error).context(format!("cannot write {shown}"));
    }
    Ok(())
}

fn read_game(file: &Path) -> anyhow::Result<Game> {
    let mut recording = Recording::open(file)?;
    let frame_count = recording.last() + 1;
    let mut game = Game::new(
        &file.file_stem().unwrap_or_default().to_string_lossy(),
        frame_count,
    );
    for start in (0..frame_count).step_by(FRAMES_IN_PART) {
        let mut encoder = RecordedLines::default();
        let mut lines = String::new();
        for index in start..frame_count.min(start + FRAMES_IN_PART) {
            lines += &encoder.line_for(&recording.frame(index)?);
        }
        game.add_part(&lines)?;
    }
    Ok(game)
}
