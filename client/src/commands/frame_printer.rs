//! Prints frames for a script, and skips those that it has no time for.
//!
//! A pipe holds some ten seconds of frames. Without this, a slow script would be reading the past.

use std::{io, time::Duration};

use snake_protocol::{Bite, ChatLine, Death, Outcome};
use tokio::{
    io::{AsyncWriteExt, Stdout},
    time::Instant,
};

use crate::{json, link::snapshot::Snapshot};

/// A line that has waited for this long means that its reader is busy. It is a little under the
/// usual tick.
const BUSY_AFTER: Duration = Duration::from_millis(90);
/// A line is printed at least this often, which is how a reader that has gone is found out.
const MAX_SILENCE: Duration = Duration::from_secs(1);

pub struct FramePrinter {
    stdout: Stdout,
    /// When the reader was last seen to have taken everything.
    caught_up_at: Instant,
    printed_at: Instant,
    /// The events of skipped frames wait here for the next frame that is printed.
    deaths: Vec<Death>,
    bites: Vec<Bite>,
    chat: Vec<ChatLine>,
    outcome: Option<Outcome>,
    has_warned: bool,
}

impl FramePrinter {
    pub fn new() -> Self {
        Self {
            stdout: tokio::io::stdout(),
            caught_up_at: Instant::now(),
            printed_at: Instant::now(),
            deaths: Vec::new(),
            bites: Vec::new(),
            chat: Vec::new(),
            outcome: None,
            has_warned: false,
        }
    }

    /// Whether the reader is too busy for another line just now.
    pub fn is_reader_busy(&mut self) -> bool {
        if unread_bytes().unwrap_or(0) == 0 {
            self.caught_up_at = Instant::now();
            return false;
        }
        self.caught_up_at.elapsed() >= BUSY_AFTER && self.printed_at.elapsed() < MAX_SILENCE
    }

    pub fn skip(&mut self, snapshot: Snapshot) {
        self.deaths.extend(snapshot.deaths);
        self.bites.extend(snapshot.bites);
        self.chat.extend(snapshot.chat);
        // A round's outcome is in every frame until the next round, but a full board's is in one.
        if snapshot.round.is_none() {
            self.outcome = snapshot.outcome.or(self.outcome);
        }
    }

    /// Adds what happened in the frames that were skipped, and prints it.
    pub async fn print(&mut self, snapshot: &mut Snapshot) -> io::Result<()> {
        snapshot.deaths.splice(..0, self.deaths.drain(..));
        snapshot.bites.splice(..0, self.bites.drain(..));
        snapshot.chat.splice(..0, self.chat.drain(..));
        snapshot.outcome = snapshot.outcome.or(self.outcome.take());

        let start = Instant::now();
        let unread = unread_bytes();
        self.stdout
            .write_all(json::frame_line(snapshot).as_bytes())
            .await?;
        self.stdout.flush().await?;
        let is_behind = match unread {
            Some(count) => count > 0 && start - self.printed_at >= MAX_SILENCE,
            // Where the pipe cannot be seen into, the only sign is a write that waits for room.
            None => start.elapsed() >= BUSY_AFTER,
        };
        self.printed_at = Instant::now();
        // Only now, since a reader that has gone needs no warning.
        if is_behind && !self.has_warned {
            self.has_warned = true;
            snake_cli::warn("warning: frames are not being read in time, so they are out of date");
        }
        Ok(())
    }
}

/// What has been written to standard output and not yet read, where that can be known: in a pipe,
/// on Linux.
#[cfg(target_os = "linux")]
fn unread_bytes() -> Option<u64> {
    use rustix::fs::{FileType, fstat};

    let mode = fstat(io::stdout()).ok()?.st_mode;
    if FileType::from_raw_mode(mode) != FileType::Fifo {
        return None;
    }
    rustix::io::ioctl_fionread(io::stdout()).ok()
}

#[cfg(not(target_os = "linux"))]
fn unread_bytes() -> Option<u64> {
    None
}
