//! Recordings: the lines that `--json` prints, in a file.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    thread::{self, JoinHandle},
};

use anyhow::{Context, anyhow, bail, ensure};

use crate::{json, link::snapshot::Snapshot};

/// Longer than the line for a full 250x250 board.
const MAX_LINE_BYTES: u64 = 4 << 20;
const READ_BUFFER_BYTES: usize = 64 << 10;
/// The most of a file that is read through to find a frame.
const CHECKPOINT_BYTES: u64 = 64 << 10;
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

/// Opening one only counts its frames, and each is parsed when it is shown.
pub struct Recording {
    path: PathBuf,
    lines: LineReader,
    /// Places to start reading from. With one for every frame, a file of tiny lines would take many
    /// times its own size in memory.
    checkpoints: Vec<Location>,
    /// Never 0.
    frame_count: usize,
    /// The last frame that another has taken its walls from, and its index.
    walls_source: Option<(usize, Snapshot)>,
}

#[derive(Clone, Copy, Default)]
struct Location {
    offset: u64,
    lines_before: usize,
    frames_before: usize,
}

/// Reads a file's lines, passing over blank ones.
struct LineReader {
    file: BufReader<File>,
    next: Location,
    /// The last one read, with its line end if it has one.
    line: Vec<u8>,
}

impl Recording {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let shown = path.display();
        let unreadable = || format!("cannot read {shown}");
        let mut lines = LineReader::open(path).with_context(unreadable)?;
        let has_a_line = lines.advance().with_context(unreadable)?;
        ensure!(
            has_a_line,
            "{shown} is empty; make a recording with --record"
        );
        if let Err(why) = parse(&lines.line) {
            bail!("{shown} is not a Snake recording ({why}); make one with --record");
        }

        let mut recording = Self {
            path: path.into(),
            lines,
            checkpoints: vec![Location::default()],
            frame_count: 1,
            walls_source: None,
        };
        recording.index().with_context(unreadable)?;
        Ok(recording)
    }

    fn index(&mut self) -> io::Result<()> {
        let mut last_checkpoint = 0;
        while self.lines.advance()? {
            let line = &self.lines.line;
            let is_cut_short = !line.ends_with(b"\n") && line.len() < MAX_LINE_BYTES as usize;
            if is_cut_short && parse(line).is_err() {
                break;
            }
            self.frame_count += 1;
            if self.lines.next.offset - last_checkpoint >= CHECKPOINT_BYTES {
                last_checkpoint = self.lines.next.offset;
                self.checkpoints.push(self.lines.next);
            }
        }
        Ok(())
    }

    /// The index of the last frame.
    pub fn last(&self) -> usize {
        self.frame_count - 1
    }

    pub fn frame(&mut self, index: usize) -> anyhow::Result<Snapshot> {
        let (mut frame, walls_from) = self.read_frame(index)?;
        let Some(wanted) = walls_from else {
            return Ok(frame);
        };
        let source = match self.walls_source.take() {
            Some((kept, source)) if kept == wanted => source,
            _ => self.read_frame(wanted)?.0,
        };
        ensure!(
            source.wall_count > 0 && source.board.size == frame.board.size,
            "{} lacks the line that has its map",
            self.path.display()
        );
        frame.stones = [source.walls(), &frame.stones].concat().into();
        frame.wall_count = source.wall_count;
        self.walls_source = Some((wanted, source));
        Ok(frame)
    }

    fn read_frame(&mut self, index: usize) -> anyhow::Result<(Snapshot, Option<usize>)> {
        self.read_line_of(index)
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        let line_number = self.lines.next.lines_before;
        parse(&self.lines.line)
            .with_context(|| format!("line {line_number} of {} is damaged", self.path.display()))
    }

    fn read_line_of(&mut self, index: usize) -> io::Result<()> {
        if self.lines.next.frames_before != index {
            let usable = self
                .checkpoints
                .partition_point(|place| place.frames_before <= index);
            self.lines.seek(self.checkpoints[usable - 1])?;
        }
        while self.lines.next.frames_before <= index {
            if !self.lines.advance()? {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(())
    }
}

impl LineReader {
    fn open(path: &Path) -> io::Result<Self> {
        let file = BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path)?);
        Ok(Self {
            file,
            next: Location::default(),
            line: Vec::new(),
        })
    }

    fn seek(&mut self, location: Location) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(location.offset))?;
        self.next = location;
        Ok(())
    }

    /// False at the end of the file.
    fn advance(&mut self) -> io::Result<bool> {
        loop {
            self.line.clear();
            let length = self
                .file
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut self.line)?;
            if length == 0 {
                return Ok(false);
            }
            self.next.offset += length as u64;
            self.next.lines_before += 1;
            if !self.line.trim_ascii().is_empty() {
                self.next.frames_before += 1;
                return Ok(true);
            }
        }
    }
}

fn parse(line: &[u8]) -> anyhow::Result<(Snapshot, Option<usize>)> {
    let (text, encoding, _) = encoding_rs::UTF_8.decode(line);
    ensure!(
        encoding == encoding_rs::UTF_8,
        "it is saved as {}, not UTF-8",
        encoding.name()
    );
    json::parse_recorded(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame_line(tick: usize) -> String {
        let frame = serde_json::json!({
            "tick": tick, "room": "main", "mode": "classic", "rows": 8, "cols": 8, "period_ms": 100,
            "snakes": [], "fruit": [], "stones": [], "wrap": false, "deaths": [],
        });
        format!("{frame}\n\n")
    }

    #[test]
    fn a_large_maps_walls_are_written_once_and_every_frame_comes_back_whole() {
        let frame_with = |wall_count| {
            let mut frame = json::parse_frame(&frame_line(0)).unwrap();
            frame.board.size = snake_protocol::BoardSize::of(250, 250);
            frame.stones = frame.board.size.cells().take(wall_count + 2).collect();
            frame.wall_count = wall_count;
            frame
        };
        let frames = [10, 30_000, 30_000, 10, 30_000, 30_000].map(frame_with);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game");
        let mut recorder = Recorder::create(&path).unwrap();
        for frame in &frames {
            assert!(recorder.record(frame).is_ok());
        }
        recorder.finish().unwrap();

        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(text.lines().filter(|line| line.len() > 1000).count(), 1);
        let mut recording = Recording::open(&path).unwrap();
        for index in [5, 0, 2, 1, 3, 4] {
            let line = json::frame_line(&recording.frame(index).unwrap());
            assert!(line == json::frame_line(&frames[index]), "{index}");
        }
    }

    #[test]
    fn any_frame_is_found_and_a_million_tiny_lines_take_few_checkpoints() {
        let mut text: String = (0..3000).map(frame_line).collect();
        text += &"{}\n".repeat(1_000_000);
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(text.as_bytes()).unwrap();

        let mut recording = Recording::open(file.path()).unwrap();
        assert!(recording.checkpoints.len() < 100);
        assert_eq!(recording.last(), 1_002_999);
        for index in [2999, 0, 1, 1500, 1499, 1499, 2000] {
            assert_eq!(recording.frame(index).unwrap().tick as usize, index);
        }
        let error = recording.frame(3001).unwrap_err();
        assert!(error.to_string().starts_with("line 6002 of"), "{error}");
    }
}
