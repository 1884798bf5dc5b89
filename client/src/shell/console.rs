//! A terminal seen as two channels, keys in and bytes out, whether it is this process's own or one
//! at the far end of SSH.

use std::{future::pending, time::Duration};

use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until, timeout},
};

use super::pacer::Pacer;
use crate::{
    input::{escape::EscapeFilter, key::Key},
    view::{Canvas, Renderer, WindowSize, colour_depth::ColourDepth},
};

/// To the alternate screen, with no cursor and no wrapping at the right edge. A paste will be
/// marked as one.
pub const ENTER_SCREEN: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// Undoes what another program may have left on: colours, a scrolling region, another character
/// set, a cursor, or wrapping.
const RESET_MODES: &str = "\x1b[0m\x1b[r\x1b(B\x0f\x1b[?25l\x1b[?7l";
/// It clears the screen first, for terminals that have no alternate one, such as GNU screen.
pub const LEAVE_SCREEN: &str = "\x1b[0m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
/// A terminal that knows these shows what is between them all at once. Others pass over them.
pub const BEGIN_UPDATE: &str = "\x1b[?2026h";
pub const END_UPDATE: &str = "\x1b[?2026l";
/// A longer frame may reach the terminal in parts, and be seen half drawn.
const ONE_PIECE_BYTES: usize = 1024;
/// A still screen is drawn again this often, to find out whether its terminal has closed.
pub const REDRAW_INTERVAL: Duration = Duration::from_secs(1);
/// After this long with nothing to draw, the terminal is given an empty frame.
const PROBE_AFTER: Duration = Duration::from_millis(900);
/// A shell that ends a stopped job also continues it. This is time for the first of those signals.
const WAIT_FOR_SIGNAL: Duration = Duration::from_millis(500);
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
    pacer: Pacer,
    /// Since when a picture has been waiting for the terminal to take the last.
    waiting_since: Option<Instant>,
    last_write: Instant,
    escapes: EscapeFilter,
    last_key: Instant,
    needs_reset: bool,
    /// False where pictures are too dear to draw more than one for each tick.
    pub draws_between_ticks: bool,
    /// None where there is no shell to go back to.
    pub job_control: Option<JobControl>,
}

#[derive(Clone, Copy)]
pub struct JobControl {
    /// Gives the terminal back, and stops the process until it is continued.
    pub stop: fn(),
    /// Takes the terminal again and returns its size, unless the process is in the background.
    pub resume: fn() -> Option<WindowSize>,
}

/// The terminal's ends of a [`Console`]'s channels.
pub struct TerminalChannels {
    pub input: mpsc::Sender<Input>,
    /// Each item is one frame, to be written in one go. An empty one is only a time to check that
    /// the terminal is still there.
    pub output: mpsc::Receiver<Vec<u8>>,
}

/// What a console that is waiting can be woken by.
enum Wakeup {
    Input(Input),
    EscapeTimedOut,
    ReadyForFrame,
    TerminalGone,
}

impl Console {
    pub fn new(size: WindowSize, colours: ColourDepth) -> (Self, TerminalChannels) {
        let (input_sender, input) = mpsc::channel(INPUT_QUEUE);
        let (output, output_receiver) = mpsc::channel(OUTPUT_QUEUE);
        let console = Self {
            input,
            output,
            renderer: Renderer::new(size, colours),
            pacer: Pacer::new(Instant::now()),
            waiting_since: None,
            last_write: Instant::now(),
            escapes: EscapeFilter::default(),
            last_key: Instant::now(),
            needs_reset: false,
            draws_between_ticks: true,
            job_control: None,
        };
        (
            console,
            TerminalChannels {
                input: input_sender,
                output: output_receiver,
            },
        )
    }

    /// The next key. While none is waiting, it keeps the screen up to date. A terminal that has
    /// gone gives `Key::Terminate`. Loses nothing if it is cancelled.
    pub async fn next_key(&mut self, draw: impl Fn(&mut Canvas)) -> Key {
        let mut draw_at = Some(self.earliest_picture());
        loop {
            let key = match self.wait(draw_at).await {
                Wakeup::Input(Input::Key(key)) => {
                    self.last_key = Instant::now();
                    self.escapes.feed(key)
                }
                Wakeup::EscapeTimedOut => self.escapes.flush(),
                Wakeup::Input(Input::Resize(size)) => {
                    self.renderer.resize(size);
                    draw_at = Some(Instant::now());
                    None
                }
                Wakeup::ReadyForFrame => {
                    let start = Instant::now();
                    self.send_frame(&draw);
                    draw_at = self.renderer.changes_after().map(|wait| start + wait);
                    None
                }
                Wakeup::TerminalGone => Some(Key::Terminate),
            };
            match key {
                Some(Key::Redraw) => {
                    self.needs_reset = true;
                    draw_at = Some(Instant::now());
                }
                Some(key) => return key,
                None => {}
            }
        }
    }

    /// A key is answered at once, whatever the pace.
    fn earliest_picture(&self) -> Instant {
        if self.last_key < self.last_write {
            self.pacer.next_picture
        } else {
            Instant::now()
        }
    }

    async fn wait(&mut self, draw_at: Option<Instant>) -> Wakeup {
        let room = async {
            sleep_until_if_any(draw_at).await;
            let since = *self.waiting_since.get_or_insert_with(Instant::now);
            self.output.reserve().await.ok()?;
            self.waiting_since = None;
            self.pacer.on_room(since, Instant::now());
            Some(Wakeup::ReadyForFrame)
        };
        let escape_deadline = self.escapes.timeout().map(|time| self.last_key + time);
        let wakeup = tokio::select! {
            biased;
            input = self.input.recv() => input.map(Wakeup::Input),
            () = sleep_until_if_any(escape_deadline) => Some(Wakeup::EscapeTimedOut),
            ready = room => ready,
        };
        wakeup.unwrap_or(Wakeup::TerminalGone)
    }

    fn send_frame(&mut self, draw: impl Fn(&mut Canvas)) {
        let mut frame = Vec::new();
        if self.needs_reset {
            self.needs_reset = false;
            self.renderer.forget_screen();
            frame.extend(RESET_MODES.as_bytes());
        }
        self.renderer.draws_between_ticks = self.draws_between_ticks && !self.pacer.is_limiting();
        frame.extend(self.renderer.render(draw));
        if frame.is_empty() && self.last_write.elapsed() < PROBE_AFTER {
            return;
        }
        if frame.len() > ONE_PIECE_BYTES {
            frame = [BEGIN_UPDATE.as_bytes(), &frame, END_UPDATE.as_bytes()].concat();
        }
        self.last_write = Instant::now();
        self.pacer.on_picture(frame.len(), self.last_write);
        // There was room a moment ago, and nobody else sends. So this fails only if the terminal
        // has gone, which the next wait for room will find.
        let _ = self.output.try_send(frame);
    }

    /// Returns when the shell brings the program back, or ends it. In that case the next key is
    /// `Key::Terminate`.
    pub async fn suspend(&mut self) {
        let Some(JobControl { stop, resume }) = self.job_control else {
            return;
        };
        // Lets a request to pause get out first.
        tokio::task::yield_now().await;
        loop {
            stop();
            if let Some(size) = resume() {
                self.renderer.resize(size);
                return;
            }
            if timeout(WAIT_FOR_SIGNAL, self.interrupted()).await.is_ok() {
                self.input.close();
                return;
            }
        }
    }

    async fn interrupted(&mut self) {
        while let Some(input) = self.input.recv().await {
            if matches!(input, Input::Key(Key::Interrupt | Key::Terminate)) {
                return;
            }
        }
    }
}

async fn sleep_until_if_any(deadline: Option<Instant>) {
    match deadline {
        // Even a sleep that is already over can take a timer's millisecond.
        Some(deadline) if deadline <= Instant::now() => {}
        Some(deadline) => sleep_until(deadline).await,
        None => pending().await,
    }
}

#[cfg(test)]
mod tests {
    use snake_protocol::Direction;
    use tokio::time::sleep;

    use super::*;

    /// The first key that comes of an Esc, a pause and then `[D`, and how long it took.
    async fn split_arrow(pause_ms: u64) -> (Key, u128) {
        let (mut console, terminal) = Console::new(WindowSize::STANDARD, ColourDepth::Indexed);
        let input = terminal.input.clone();
        tokio::spawn(async move {
            input.send(Input::Key(Key::Esc)).await?;
            sleep(Duration::from_millis(pause_ms)).await;
            input.send(Input::Key(Key::Char('['))).await?;
            input.send(Input::Key(Key::Char('D'))).await
        });
        let start = Instant::now();
        let key = console.next_key(|_| ()).await;
        (key, start.elapsed().as_millis())
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_long_frame_is_marked_to_be_shown_at_once() {
        for (rows, is_marked) in [(1, false), (24, true)] {
            let (mut console, mut terminal) =
                Console::new(WindowSize::STANDARD, ColourDepth::Indexed);
            console.send_frame(|canvas| {
                for row in canvas.area.rows().take(rows) {
                    canvas.draw_line(row, &"x".repeat(80).into());
                }
            });
            let frame = String::from_utf8(terminal.output.recv().await.unwrap()).unwrap();
            assert_eq!(frame.starts_with(BEGIN_UPDATE), is_marked);
            assert_eq!(frame.ends_with(END_UPDATE), is_marked);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_arrow_may_be_split_by_up_to_300_ms_after_which_an_esc_is_the_key() {
        for pause_ms in [2, 60, 120, 299] {
            assert_eq!(
                split_arrow(pause_ms).await,
                (Key::Arrow(Direction::Left), pause_ms.into())
            );
        }
        assert_eq!(split_arrow(5000).await, (Key::Esc, 300));
    }
}
