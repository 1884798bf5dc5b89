//! A terminal seen as two channels, keys in and bytes out, whether it is this process's own or one
//! at the far end of SSH.

use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use crate::{
    app::Key,
    view::{Canvas, Painter},
};

/// To the alternate screen, with no cursor and no wrapping at the right edge.
pub const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
pub const LEAVE_SCREEN: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Changes nothing, but fails on a terminal that has closed without a signal.
const PROBE: &str = "\x1b[m";
const PROBE_AFTER: Duration = Duration::from_millis(900);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Resize { cols: u16, rows: u16 },
}

pub struct Console {
    input: mpsc::Receiver<Input>,
    output: mpsc::Sender<Vec<u8>>,
    painter: Painter,
    written: Instant,
    /// Does what Ctrl-Z does, where there is a shell to go back to.
    pub suspend: Option<fn() -> (u16, u16)>,
}

/// The terminal's side of a [`Console`].
pub struct Plug {
    pub input: mpsc::Sender<Input>,
    /// Each item is one frame, to be written in one go.
    pub output: mpsc::Receiver<Vec<u8>>,
}

impl Console {
    pub fn new(cols: u16, rows: u16, colour: bool) -> (Self, Plug) {
        let (keys, input) = mpsc::channel(256);
        // With room for one, a slow terminal skips frames instead of falling behind.
        let (output, frames) = mpsc::channel(1);
        let painter = Painter::new(cols, rows, colour);
        (
            Self {
                input,
                output,
                painter,
                written: Instant::now(),
                suspend: None,
            },
            Plug {
                input: keys,
                output: frames,
            },
        )
    }

    /// The next key. If none is waiting, it first brings the screen up to date. A terminal that
    /// has gone counts as Ctrl-C. Loses nothing if it is cancelled.
    pub async fn key(&mut self, draw: impl Fn(&mut Canvas)) -> Key {
        let mut current = false;
        loop {
            tokio::select! {
                           biased;
                           input = self.input.recv() => match input {
                               Some(Input::Key(key)) => return key,
                               Some(Input::Resize { cols, rows }) => {
                                   self.painter.resize(cols, rows);
                                   current = false;
                               }
                               None => return Key::Interrupt,
                           },
                           slot = self.output.reserve(), if !current => {
                               let Ok(slot) = slot else { return Key::Interrupt };
                               let frame = self.painter.paint(&draw);
            if !frame.is_empty() || self.written.elapsed() >= PROBE_AFTER {
            slot.send(if frame.is_empty() { PROBE.into() } else { frame });
            self.written = Instant::now();
            }
                               current = true;
                           }
                       }
        }
    }

    /// Returns when the shell brings the program back.
    pub async fn suspend(&mut self) {
        let Some(suspend) = self.suspend else { return };
        // Lets a request to pause get out first.
        tokio::task::yield_now().await;
        let (cols, rows) = suspend();
        self.painter.resize(cols, rows);
    }
}
