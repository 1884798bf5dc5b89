//! `replay`: a recording, on the game's own screen.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::Duration,
};

use snake_protocol::Direction;
use tokio::time::{Instant, sleep_until};

use crate::{
    app::{GameView, appearance::Appearance},
    input::key::{Key, Keymap},
    json::recording::Recording,
    link::snapshot::Snapshot,
    shell::{
        console::{Console, REDRAW_INTERVAL},
        terminal,
    },
    view::{self, Progress},
};

/// For frames with no period of their own, such as those of a turn-based game.
const DEFAULT_PERIOD: Duration = Duration::from_millis(250);
const SHORT_JUMP: Duration = Duration::from_secs(10);
const LONG_JUMP: Duration = Duration::from_secs(60);
const SLOWEST: f64 = 0.125;
const FASTEST: f64 = 8.0;

/// Plays the files in turn, or with `html`, writes them to that page.
pub async fn run(
    files: &[PathBuf],
    html: Option<&Path>,
    appearance: Appearance,
) -> anyhow::Result<()> {
    if let Some(page) = html {
        return write_page(files, page);
    }
    for file in files {
        Recording::open(file)?;
    }
    terminal::require("--html PAGE writes it for a browser")?;
    terminal::run(async |mut console| {
        for (index, file) in files.iter().enumerate() {
            let replay = Replay::open(file, appearance, index + 1 < files.len())?;
            if replay.run(&mut console).await?.is_break() {
                break;
            }
        }
        Ok(())
    })
    .await
}

#[cfg(feature = "offline")]
fn write_page(files: &[PathBuf], page: &Path) -> anyhow::Result<()> {
    crate::json::replay_page::write(Default::default(), files, page)?;
    snake_cli::print(format_args!("Open {} in a browser.", page.display()))
}

#[cfg(not(feature = "offline"))]
fn write_page(_: &[PathBuf], _: &Path) -> anyhow::Result<()> {
    anyhow::bail!("this build has no page; build it with its default features")
}

struct Replay {
    recording: Recording,
    game: GameView,
    appearance: Appearance,
    /// This frame is on the screen.
    index: usize,
    /// 1 is as it was played. Each key doubles or halves it.
    speed: f64,
    paused: bool,
    shows_help: bool,
    has_next: bool,
    /// The first frame's, by which the clock and the jumps are reckoned.
    nominal_period: Duration,
    shown_at: Instant,
    next_frame_at: Instant,
}

impl Replay {
    fn open(file: &Path, appearance: Appearance, has_next: bool) -> anyhow::Result<Self> {
        let mut recording = Recording::open(file)?;
        let first = recording.frame(0)?;
        let nominal_period = period_of(&first);
        Ok(Self {
            recording,
            game: GameView::new(first),
            appearance,
            index: 0,
            speed: 1.0,
            paused: false,
            shows_help: false,
            has_next,
            nominal_period,
            shown_at: Instant::now(),
            next_frame_at: Instant::now() + nominal_period,
        })
    }

    /// Returns whether to go on to the next file.
    async fn run(mut self, console: &mut Console) -> anyhow::Result<ControlFlow<()>> {
        loop {
            let Some(key) = self.draw_and_wait(console).await else {
                self.on_timer()?;
                continue;
            };
            match Keymap::default().translate(key) {
                Key::Interrupt | Key::Terminate => return Ok(ControlFlow::Break(())),
                Key::Suspend => console.suspend().await,
                _ if self.shows_help => self.shows_help = false,
                Key::Esc | Key::Char('q') => return Ok(ControlFlow::Break(())),
                Key::Enter if self.has_next => return Ok(ControlFlow::Continue(())),
                key => self.handle_key(key)?,
            }
        }
    }

    /// A key, or None when it is time to draw again.
    async fn draw_and_wait(&self, console: &mut Console) -> Option<Key> {
        let progress = Progress {
            elapsed: self.nominal_period.mul_f64(self.index as f64),
            total: self.nominal_period.mul_f64(self.recording.last() as f64),
            speed: self.speed,
            paused: self.paused,
            shows_help: self.shows_help,
            has_next: self.has_next,
        };
        let draw = |canvas: &mut _| {
            let since_tick = self.shown_at.elapsed().mul_f64(self.speed);
            view::draw_replay(canvas, &self.game, progress, self.appearance, since_tick);
        };
        let wake_at = if self.is_playing() {
            self.next_frame_at
        } else {
            Instant::now() + REDRAW_INTERVAL
        };
        tokio::select! {
            biased;
            key = console.next_key(draw) => Some(key),
            () = sleep_until(wake_at) => None,
        }
    }

    fn is_playing(&self) -> bool {
        !self.paused && !self.shows_help && self.index < self.recording.last()
    }

    /// The frame that is shown stays on the screen for this long.
    fn period(&self) -> Duration {
        period_of(&self.game.snapshot).div_f64(self.speed)
    }

    fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(SLOWEST, FASTEST);
        self.next_frame_at = self.shown_at + self.period();
    }

    fn on_timer(&mut self) -> anyhow::Result<()> {
        if self.is_playing() {
            self.go_to(self.index + 1)?;
        }
        // After a delay it carries on from here, rather than hurry to catch up.
        let period = self.period();
        self.next_frame_at = (self.next_frame_at + period).max(Instant::now() + period / 2);
        Ok(())
    }

    fn handle_key(&mut self, key: Key) -> anyhow::Result<()> {
        let frames_in = |time: Duration| time.div_duration_f64(self.nominal_period) as usize;
        let index = self.index;
        match key {
            Key::Char('p' | ' ') => self.paused = !self.paused,
            Key::Char('+' | '=') => self.set_speed(self.speed * 2.0),
            Key::Char('-' | '_') => self.set_speed(self.speed / 2.0),
            Key::Char('?') => self.shows_help = true,
            Key::Char('n') => self.pause_at_death(index + 1..=self.recording.last())?,
            Key::Char('b') => self.pause_at_death((0..index).rev())?,
            Key::Char('r') => self.go_to(0)?,
            Key::Char('.') => self.pause_at(index + 1)?,
            Key::Char(',') => self.pause_at(index.saturating_sub(1))?,
            Key::Char(digit @ '0'..='9') => {
                let tenths = digit as usize - '0' as usize;
                self.go_to(self.recording.last() * tenths / 10)?;
            }
            Key::Arrow(Direction::Right) => self.go_to(index + frames_in(SHORT_JUMP))?,
            Key::Arrow(Direction::Left) => {
                self.go_to(index.saturating_sub(frames_in(SHORT_JUMP)))?;
            }
            Key::Arrow(Direction::Up) => self.go_to(index + frames_in(LONG_JUMP))?,
            Key::Arrow(Direction::Down) => {
                self.go_to(index.saturating_sub(frames_in(LONG_JUMP)))?;
            }
            key => self.game.handle_key(key),
        }
        Ok(())
    }

    /// Pauses at the first of these frames that has a death. With none, the replay stays where it is.
    fn pause_at_death(&mut self, frames: impl Iterator<Item = usize>) -> anyhow::Result<()> {
        for index in frames {
            if !self.recording.frame(index)?.deaths.is_empty() {
                return self.pause_at(index);
            }
        }
        Ok(())
    }

    fn pause_at(&mut self, index: usize) -> anyhow::Result<()> {
        self.paused = true;
        self.go_to(index)
    }

    fn go_to(&mut self, index: usize) -> anyhow::Result<()> {
        let index = index.min(self.recording.last());
        if index == self.index {
            return Ok(());
        }
        let is_jump = index != self.index + 1;
        if is_jump {
            // By way of the frame before, which is where a wreck's body is drawn from.
            self.game
                .cut_to(self.recording.frame(index.saturating_sub(1))?);
        }
        if index > 0 {
            self.game.show(self.recording.frame(index)?, &[]);
        }
        self.index = index;
        self.shown_at = Instant::now();
        Ok(())
    }
}

fn period_of(snapshot: &Snapshot) -> Duration {
    if snapshot.period.as_millis() == 0 {
        DEFAULT_PERIOD
    } else {
        snapshot.period
    }
}
