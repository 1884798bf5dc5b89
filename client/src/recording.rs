//! Recordings: the lines that `--json` prints, in a file.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    thread::{self, JoinHandle},
};

use anyhow::{Context, anyhow, bail, ensure};

use crate::{json, snapshot::Snapshot};

/// Longer than the line for a full 250x250 board.
const MAX_LINE_BYTES: u64 = 4 << 20;
const READ_BUFFER_BYTES: usize = 64 << 10;
/// Lines that may wait for a slow disk: a minute's worth.
const BACKLOG: usize = 600;

/// Writes on a thread of its own, so that the disk never holds up the game.
pub struct Recorder {
    path: PathBuf,
    /// None once the recording has had to stop.
    lines: Option<mpsc::SyncSender<String>>,
    writer: JoinHandle<io::Result<()>>,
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
            Ok(())
        });
        Ok(Self {
            path: path.into(),
            lines: Some(lines),
            writer,
            is_empty: true,
        })
    }

    /// It fails only once, and does nothing after that.
    pub fn record(&mut self, snapshot: &Snapshot) -> Result<(), RecordingStopped> {
        self.is_empty = false;
        if let Some(lines) = &self.lines
            && lines.try_send(json::frame_line(snapshot)).is_err()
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

/// Opening one only finds where its lines start, and each is parsed when it is shown.
pub struct Recording {
    path: PathBuf,
    file: BufReader<File>,
    /// Never empty.
    frames: Vec<Location>,
}

#[derive(Clone, Copy)]
struct Location {
    offset: u64,
    line_number: usize,
}

impl Recording {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let shown = path.display();
        let unreadable = || format!("cannot read {shown}");
        let file = File::open(path).with_context(unreadable)?;
        let mut file = BufReader::with_capacity(READ_BUFFER_BYTES, file);

        let mut frames = Vec::new();
        let mut next = Location {
            offset: 0,
            line_number: 1,
        };
        loop {
            let line = read_line(&mut file).with_context(unreadable)?;
            if line.is_empty() {
                break;
            }
            if !line.trim_ascii().is_empty() {
                if frames.is_empty()
                    && let Err(why) = parse(&line)
                {
                    bail!("{shown} is not a Snake recording ({why}); make one with --record");
                }
                let is_cut_short = !line.ends_with(b"\n") && line.len() < MAX_LINE_BYTES as usize;
                if !is_cut_short || parse(&line).is_ok() {
                    frames.push(next);
                }
            }
            next.offset += line.len() as u64;
            next.line_number += 1;
        }
        ensure!(
            !frames.is_empty(),
            "{shown} is empty; make a recording with --record"
        );
        Ok(Self {
            path: path.into(),
            file,
            frames,
        })
    }

    /// The index of the last frame.
    pub fn last(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn frame(&mut self, index: usize) -> anyhow::Result<Snapshot> {
        let Location {
            offset,
            line_number,
        } = self.frames[index];
        self.frame_at(offset)
            .with_context(|| format!("line {line_number} of {} is damaged", self.path.display()))
    }

    fn frame_at(&mut self, offset: u64) -> anyhow::Result<Snapshot> {
        self.file.seek(SeekFrom::Start(offset))?;
        parse(&read_line(&mut self.file)?)
    }
}

/// With its line end, if it has one. Empty at the end of the file.
fn read_line(file: &mut BufReader<File>) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    file.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(line)
}

fn parse(line: &[u8]) -> anyhow::Result<Snapshot> {
    let (text, encoding, _) = encoding_rs::UTF_8.decode(line);
    ensure!(
        encoding == encoding_rs::UTF_8,
        "it is saved as {}, not UTF-8",
        encoding.name()
    );
    json::parse_frame(&text)
}
