//! Reads a game from a file: a recording, a Battlesnake request, or the official runner's log.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, ErrorKind, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::Value;

use super::battlesnake;
use crate::{json, link::snapshot::Snapshot};

/// Longer than the line for a full 250x250 board.
const MAX_LINE_BYTES: u64 = 4 << 20;
const READ_BUFFER_BYTES: usize = 64 << 10;
/// The most of a file that is read through to find a frame.
const CHECKPOINT_BYTES: u64 = 64 << 10;
/// A file that is not a recording as we write it is read whole, up to this size.
const MAX_CONVERTED_BYTES: u64 = 64 << 20;
const FORMS: &str = "a recording, a Battlesnake /move request or a log of the official runner";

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
    /// In a file of Battlesnake's, each frame has the request that it was made from.
    requests: Vec<Value>,
}

trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

#[derive(Clone, Copy, Default)]
struct Location {
    offset: u64,
    lines_before: usize,
    frames_before: usize,
}

/// Reads a file's lines, passing over blank ones.
struct LineReader {
    file: BufReader<Box<dyn Source>>,
    next: Location,
    /// The last one read, with its line end if it has one.
    line: Vec<u8>,
}

impl Recording {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let shown = path.display();
        let unreadable = || format!("cannot read {shown}");
        let mut lines = LineReader::new(File::open(path).with_context(unreadable)?);
        let has_a_line = lines.advance().with_context(unreadable)?;
        ensure!(
            has_a_line,
            "{shown} is empty; make a recording with --record"
        );
        let mut requests = Vec::new();
        if parse(&lines.line).is_err() {
            let converted = convert(path);
            let (text, found) =
                converted.map_err(|why| anyhow!("{shown} is not {FORMS}: {why:#}"))?;
            requests = found;
            lines = LineReader::new(Cursor::new(text));
            lines.advance()?;
        }

        let mut recording = Self {
            path: path.into(),
            lines,
            checkpoints: vec![Location::default()],
            frame_count: 1,
            walls_source: None,
            requests,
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

    pub fn request(&self, index: usize) -> Option<&Value> {
        self.requests.get(index)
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
    fn new(source: impl Source + 'static) -> Self {
        Self {
            file: BufReader::with_capacity(READ_BUFFER_BYTES, Box::new(source)),
            next: Location::default(),
            line: Vec::new(),
        }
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
    json::parse_recorded(&encoding_rs::UTF_8.decode_with_bom_removal(line).0)
}

/// Gives a recording's lines for JSON in any layout or encoding, and any requests that it has.
fn convert(path: &Path) -> anyhow::Result<(String, Vec<Value>)> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_CONVERTED_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_CONVERTED_BYTES,
        "it is over {} MiB",
        MAX_CONVERTED_BYTES >> 20
    );
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(&text).into_iter::<Value>() {
        match value {
            Ok(value) => values.push(value),
            // Whatever was writing the file has been stopped.
            Err(error) if error.is_eof() && !values.is_empty() => break,
            Err(error) => bail!(error),
        }
    }

    let frames = battlesnake::frames(&values)?;
    if !frames.is_empty() {
        values.retain(battlesnake::is_request);
        return Ok((frames.iter().map(json::frame_line).collect(), values));
    }
    let first = values.first().filter(|first| first.get("tick").is_some());
    json::parse_frame(&first.context("it has no board")?.to_string())?;
    Ok((
        values.iter().map(|frame| format!("{frame}\n")).collect(),
        Vec::new(),
    ))
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;
    use crate::json::recorder::Recorder;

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
