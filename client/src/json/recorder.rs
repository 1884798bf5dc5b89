//! Writes a recording: the lines that `--json` prints, in a file.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    thread::{self, JoinHandle},
};

use anyhow::{Context, anyhow, ensure};

use crate::{json, link::snapshot::Snapshot};

/// Lines that may wait for a slow disk: a minute's worth.
const BACKLOG: usize = 600;

/// Writes on a thread of its own, so that the disk never holds up the game.
pub struct Recorder {
    path: PathBuf,
    /// None once the recording has had to stop.
    lines: Option<mpsc::SyncSender<String>>,
    writer: JoinHandle<io::Result<()>>,
    encoder: json::RecordedLines,
    is_empty: bool,
}

/// The disk has failed, or is not keeping up.
pub struct RecordingStopped;

impl Recorder {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let mut file = File::create_new(path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                anyhow!("{} already exists; record to another file", path.display())
            }
            _ => anyhow!(
                "cannot create {} ({error}); record to another file",
                path.display()
            ),
        })?;
        let (lines, queue) = mpsc::sync_channel::<String>(BACKLOG);
        let writer = thread::spawn(move || {
            for line in queue {
                file.write_all(line.as_bytes())?;
            }
            file.sync_all()
        });
        Ok(Self {
            path: path.into(),
            lines: Some(lines),
            writer,
            encoder: Default::default(),
            is_empty: true,
        })
    }

    /// It fails only once, and does nothing after that.
    pub fn record(&mut self, snapshot: &Snapshot) -> Result<(), RecordingStopped> {
        self.is_empty = false;
        if let Some(lines) = &self.lines
            && lines.try_send(self.encoder.line_for(snapshot)).is_err()
        {
            self.lines = None;
            return Err(RecordingStopped);
        }
        Ok(())
    }

    /// A file with nothing in it is removed, so that it is not in the way of the next try.
    pub fn finish(self) -> anyhow::Result<()> {
        let kept_up = self.lines.is_some();
        drop(self.lines);
        let written = self
            .writer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let cut_short = format!("the recording in {} is cut short", self.path.display());
        written.context(cut_short.clone())?;
        ensure!(kept_up, "{cut_short}: the disk did not keep up");
        if self.is_empty {
            fs::remove_file(&self.path)?;
        }
        Ok(())
    }
}
