//! `--record`: a replay of each game, and beside it what each program wrote to stderr.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use snake_client::json::RecordedLines;
use snake_protocol::Name;

use crate::{bot_seat::Choice, bout::Bout, entrant::file_name};

/// A recorder writes one game. Without a folder it does nothing.
pub struct Recorder(Option<Replay>);

struct Replay {
    path: PathBuf,
    file: BufWriter<File>,
    lines: RecordedLines,
}

pub fn replay_path(folder: &Path, seed: u64) -> PathBuf {
    folder.join(format!("game-{seed}.jsonl"))
}

pub fn stderr_path(replay: &Path, bot: &Name) -> PathBuf {
    replay.with_extension(format!("{}.stderr", file_name(bot)))
}

/// Makes the folder, and makes sure that nothing in it would be overwritten.
pub fn prepare(folder: &Path, seeds: Range<u64>) -> anyhow::Result<()> {
    snake_cli::check_writable(folder)?;
    for path in seeds.map(|seed| replay_path(folder, seed)) {
        ensure!(
            !path.exists(),
            "{} already exists; record to another folder, or remove that one",
            path.display()
        );
    }
    Ok(())
}

impl Recorder {
    pub fn create(folder: Option<&Path>, seed: u64) -> anyhow::Result<Self> {
        let Some(folder) = folder else {
            return Ok(Self(None));
        };
        let path = replay_path(folder, seed);
        let file = File::create_new(&path).with_context(|| cannot_write(&path))?;
        let file = BufWriter::new(file);
        let lines = RecordedLines::default();
        Ok(Self(Some(Replay { path, file, lines })))
    }

    pub fn record(&mut self, bout: &Bout, choices: &[Choice]) -> anyhow::Result<()> {
        let Some(Replay { path, file, lines }) = &mut self.0 else {
            return Ok(());
        };
        let mut frame = bout.snapshot();
        for snake in &mut frame.snakes {
            let choice = choices.iter().find(|choice| choice.seat == snake.seat);
            let time = choice.and_then(|choice| choice.latency);
            snake.think_ms = time.map(|time| time.as_millis() as u32);
            snake.shout = choice.and_then(|choice| choice.shout.clone());
        }
        let line = lines.line_for(&frame);
        file.write_all(line.as_bytes())
            .with_context(|| cannot_write(path))
    }

    pub fn keep_stderr(&self, bot: &Name, stderr: &[u8]) -> anyhow::Result<()> {
        let Some(replay) = &self.0 else {
            return Ok(());
        };
        let path = stderr_path(&replay.path, bot);
        fs::write(&path, stderr).with_context(|| cannot_write(&path))
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let Some(Replay { path, mut file, .. }) = self.0 else {
            return Ok(());
        };
        file.flush().with_context(|| cannot_write(&path))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
