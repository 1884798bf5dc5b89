//! `--json`: frames out as lines, moves in as words. This is how a bot in any language plays.

use std::{
    io::{self, BufRead, ErrorKind, Read},
    thread,
};

use anyhow::Context;
use snake_cli::{Signals, warn};
use snake_protocol::{Join, SavedScore};
use tokio::sync::mpsc;

use super::{
    frame_printer::FramePrinter,
    words::{self, Word},
};
use crate::{
    app::game::narration::describe_mismatch,
    json::recorder::Recorder,
    link::{Endpoint, Event, Link, LinkStatus, snapshot::Snapshot},
};

const LINE_QUEUE: usize = 16;
const MAX_LINE_BYTES: usize = 4096;

#[derive(PartialEq, Eq)]
enum Next {
    Continue,
    Exit,
}

struct Script<'a> {
    link: Link,
    request: Join,
    once: bool,
    recorder: Option<&'a mut Recorder>,
    printer: FramePrinter,
    /// Until the first frame there is no snake to steer, so moves piped in wait for it.
    has_started: bool,
    has_warned_of_unsaved: bool,
}

pub async fn run(
    endpoint: Endpoint,
    request: Join,
    once: bool,
    recorder: Option<&mut Recorder>,
) -> anyhow::Result<()> {
    let link = Link::open(endpoint.clone(), request.clone()).await?;
    let mut script = Script {
        link,
        request,
        once,
        recorder,
        printer: FramePrinter::new(),
        has_started: false,
        has_warned_of_unsaved: false,
    };
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    let result = tokio::select! {
        result = script.relay() => result,
        () = stop => Ok(()),
    };
    script.link.leave().await;
    result
}

impl Script<'_> {
    async fn relay(&mut self) -> anyhow::Result<()> {
        let mut lines = read_lines();
        loop {
            let next = tokio::select! {
                event = self.link.next() => self.handle_event(event).await?,
                Some(line) = lines.recv(), if self.has_started && self.link.has_room() => self.handle_line(&line),
            };
            if next == Next::Exit {
                return Ok(());
            }
        }
    }

    fn handle_line(&self, line: &str) -> Next {
        match words::parse(line) {
            Ok(Word::Quit) => return Next::Exit,
            Ok(Word::Send(intent)) => self.link.send(intent),
            Err(why) => warn(why),
        }
        Next::Continue
    }

    async fn handle_event(&mut self, event: Event) -> anyhow::Result<Next> {
        match event {
            Event::Snapshot(snapshot) => return self.handle_snapshot(*snapshot).await,
            Event::NotJoined(error) | Event::Failed(error) => return Err(error),
            Event::Joined(room) if !self.has_started => {
                if let Some(mismatch) = describe_mismatch(&self.request, &room) {
                    warn(mismatch);
                }
            }
            Event::Status(LinkStatus::Reconnecting(why)) => {
                warn(format_args!("{why}; reconnecting"));
            }
            Event::Notice(why) => warn(why),
            Event::Joined(_)
            | Event::Status(_)
            | Event::Address(_)
            | Event::WebPage(_)
            | Event::SshPort(_)
            | Event::MoveOn(_) => {}
        }
        Ok(Next::Continue)
    }

    async fn handle_snapshot(&mut self, mut snapshot: Snapshot) -> anyhow::Result<Next> {
        self.has_started = true;
        if let Some(SavedScore::Unsaved(why)) = &snapshot.personal.saved_score
            && !self.has_warned_of_unsaved
        {
            warn(format_args!("warning: a score was not saved: {why}"));
            self.has_warned_of_unsaved = true;
        }
        let is_last = self.once && snapshot.your_run_is_over();
        if !is_last && self.printer.is_reader_busy() {
            self.printer.skip(snapshot);
            return Ok(Next::Continue);
        }

        let printed = self.printer.print(&mut snapshot).await;
        if let Some(recorder) = &mut self.recorder
            && recorder.record(&snapshot).is_err()
        {
            warn("the recording has stopped: its file cannot be written");
        }
        match printed {
            Ok(()) if is_last => Ok(Next::Exit),
            Ok(()) => Ok(Next::Continue),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Next::Exit),
            Err(error) => Err(error).context("cannot write to standard output"),
        }
    }
}

/// Lines are trimmed, and blank ones dropped. Their thread is never joined, since a read
/// of stdin cannot be cancelled.
fn read_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(LINE_QUEUE);
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(line)) = read_line(&mut stdin) {
            let (text, ..) = encoding_rs::UTF_8.decode(&line);
            let text = text.trim();
            if !text.is_empty() && sender.blocking_send(text.into()).is_err() {
                break;
            }
        }
    });
    lines
}

/// A line that is too long is refused as soon as that is known, and comes out empty.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input
        .take(MAX_LINE_BYTES as u64 + 1)
        .read_until(b'\n', &mut line)?;
    if length > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        warn("ignored a line of over 4 KiB");
        input.skip_until(b'\n')?;
        line.clear();
    }
    Ok((length > 0).then_some(line))
}
