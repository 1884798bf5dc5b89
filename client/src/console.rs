//! A terminal seen as two channels, keys in and bytes out, whether it is this process's own or one
//! at the far end of SSH.

use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use crate::{
    key::Key,
    view::{Canvas, Renderer, WindowSize},
};

/// To the alternate screen, with no cursor and no wrapping at the right edge.
pub const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
pub const LEAVE_SCREEN: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Changes nothing, but fails on a terminal that has closed without a signal.
const PROBE: &str = "\x1b[m";
const PROBE_AFTER: Duration = Duration::from_millis(900);
const INPUT_QUEUE: usize = 256;
/// With room for one frame, a slow terminal skips frames instead of falling behind.
const OUTPUT_QUEUE: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Resize(WindowSize),
}

pub struct Console {
    input: mpsc::Receiver<Input>,
    output: mpsc::Sender<Vec<u8>>,
    renderer: Renderer,
    last_write: Instant,
    /// Does what Ctrl-Z does, where there is a shell to go back to, and returns the size afterwards.
    pub on_suspend: Option<fn() -> WindowSize>,
}

/// The terminal's ends of a [`Console`]'s channels.
pub struct TerminalChannels {
    pub input: mpsc::Sender<Input>,
    /// Each item is one frame, to be written in one go.
    pub output: mpsc::Receiver<Vec<u8>>,
}

/// What a console that is waiting can be woken by.
enum Wakeup {
    Input(Input),
    ReadyForFrame,
    TerminalGone,
}

impl Console {
    pub fn new(size: WindowSize, has_colour: bool) -> (Self, TerminalChannels) {
        let (input_sender, input) = mpsc::channel(INPUT_QUEUE);
        let (output, output_receiver) = mpsc::channel(OUTPUT_QUEUE);
        let console = Self {
            input,
            output,
            renderer: Renderer::new(size, has_colour),
            last_write: Instant::now(),
            on_suspend: None,
        };
        (
            console,
            TerminalChannels {
                input: input_sender,
                output: output_receiver,
            },
        )
    }

    /// The next key. If none is waiting, it first brings the screen up to date. A terminal that
    /// has gone counts as Ctrl-C. Loses nothing if it is cancelled.
    pub async fn next_key(&mut self, draw: impl Fn(&mut Canvas)) -> Key {
        let mut needs_drawing = true;
        loop {
            match self.wait(needs_drawing).await {
                Wakeup::Input(Input::Key(key)) => return key,
                Wakeup::Input(Input::Resize(size)) => {
                    self.renderer.resize(size);
                    needs_drawing = true;
                }
                Wakeup::ReadyForFrame => {
                    self.send_frame(&draw);
                    needs_drawing = false;
                }
                Wakeup::TerminalGone => return Key::Interrupt,
            }
        }
    }

    async fn wait(&mut self, needs_drawing: bool) -> Wakeup {
        let wakeup = tokio::select! {
            biased;
            input = self.input.recv() => input.map(Wakeup::Input),
            slot = self.output.reserve(), if needs_drawing => slot.ok().map(|_| Wakeup::ReadyForFrame),
        };
        wakeup.unwrap_or(Wakeup::TerminalGone)
    }

    fn send_frame(&mut self, draw: impl Fn(&mut Canvas)) {
        let mut frame = self.renderer.render(draw);
        if frame.is_empty() {
            if self.last_write.elapsed() < PROBE_AFTER {
                return;
            }
            frame = PROBE.into();
        }
        self.last_write = Instant::now();
        // There was room a moment ago, and nobody else sends. So this fails only if the terminal
        // has gone, which the next wait for room will find.
        let _ = self.output.try_send(frame);
    }

    /// Returns when the shell brings the program back.
    pub async fn suspend(&mut self) {
        let Some(suspend) = self.on_suspend else {
            return;
        };
        // Lets a request to pause get out first.
        tokio::task::yield_now().await;
        let size = suspend();
        self.renderer.resize(size);
    }
}
