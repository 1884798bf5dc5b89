//! Recordings: the lines that `--json` prints, in a file.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    thread::{self, JoinHandle},
};

use anyhow::{Context, anyhow, bail, ensure};

use crate::snapshot::Snapshot;

/// Longer than the line for a full 250x250 board.
const MAX_LINE: u64 = 4 << 20;
/// Lines that may wait for a slow disk: a minute's worth.
const BACKLOG: usize = 600;

/// Writes on a thread of its own, so that the disk never holds up the game.
pub struct Recorder {
    path: PathBuf,
    lines: Option<mpsc::SyncSender<String>>,
    writer: JoinHandle<io::Result<()>>,
    empty: bool,
}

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
            queue
                .iter()
                .try_for_each(|line| file.write_all(line.as_bytes()))
        });
        Ok(Self {
            path: path.into(),
            lines: Some(lines),
            writer,
            empty: true,
        })
    }

    /// Records a snapshot. True if this is the one at which the recording had to stop.
    pub fn stopped_at(&mut self, snapshot: &Snapshot) -> bool {
        self.empty = false;
        self.lines
            .take_if(|lines| lines.try_send(snapshot.line()).is_err())
            .is_some()
    }

    /// A file with nothing in it is removed, so that it is not in the way of the next try.
    pub fn finish(self) -> anyhow::Result<()> {
        let kept_up = self.lines.map(drop).is_some();
        let written = self
            .writer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let cut_short = format!("the recording in {} is cut short", self.path.display());
        written.context(cut_short.clone())?;
        ensure!(kept_up, "{cut_short}: the disk did not keep up");
        if self.empty {
            fs::remove_file(&self.path)?;
        }
        Ok(())
    }
}

/// Opening one only finds where its lines start, and each is parsed when it is shown.
pub struct Recording {
    path: PathBuf,
    file: BufReader<File>,
    /// Each frame's offset in the file, and its line number.
    frames: Vec<(u64, usize)>,
}

impl Recording {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let file = BufReader::with_capacity(1 << 16, File::open(path).with_context(unreadable)?);
        let mut recording = Self {
            path: path.into(),
            file,
            frames: Vec::new(),
        };
        let (mut offset, mut whole) = (0, true);
        for number in 1.. {
            let line = recording.read_line().with_context(unreadable)?;
            if line.is_empty() {
                break;
            }
            if !line.trim_ascii().is_empty() {
                if recording.frames.is_empty()
                    && let Err(why) = parse(&line)
                {
                    bail!(
                        "{} is not a Snake recording ({why}); make one with --record",
                        path.display()
                    );
                }
                recording.frames.push((offset, number));
                whole = line.ends_with(b"\n");
            }
            offset += line.len() as u64;
        }
        ensure!(
            !recording.frames.is_empty(),
            "{} is empty; make a recording with --record",
            path.display()
        );
        if !whole && recording.frame(recording.last()).is_err() {
            recording.frames.pop();
        }
        Ok(recording)
    }

    /// The number of the last frame, counting from 0.
    pub fn last(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn frame(&mut self, index: usize) -> anyhow::Result<Snapshot> {
        let (offset, number) = self.frames[index];
        let line = self
            .file
            .seek(SeekFrom::Start(offset))
            .and_then(|_| self.read_line());
        let snapshot = line
            .map_err(anyhow::Error::from)
            .and_then(|line| parse(&line));
        snapshot.with_context(|| format!("line {number} of {} is damaged", self.path.display()))
    }

    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.file
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map(|_| line)
    }
}

fn parse(line: &[u8]) -> anyhow::Result<Snapshot> {
    let (text, encoding, _) = encoding_rs::UTF_8.decode(line);
    ensure!(
        encoding == encoding_rs::UTF_8,
        "it is saved as {}, not UTF-8",
        encoding.name()
    );
    Ok(serde_json::from_str::<Snapshot>(&text)?.checked()?)
}
