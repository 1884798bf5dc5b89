//! `replay`: a recording, on the game's own screen.

use std::{path::Path, time::Duration};

use snake_protocol::Direction;
use tokio::time::{Instant, sleep_until};

use crate::{
    app::{Key, Stage},
    console::Console,
    recording::Recording,
    terminal,
    view::{self, Progress, Style},
};

/// For frames with no period of their own, such as those of a turn-based game.
const SLOW_STEP: Duration = Duration::from_millis(250);
/// A still screen is drawn again this often, to find out whether its terminal has closed.
const STILL: Duration = Duration::from_secs(1);

pub async fn run(path: &Path, style: Style) -> anyhow::Result<()> {
    let mut recording = Recording::open(path)?;
    terminal::require("the file itself is lines of JSON")?;
    let stage = Stage::new(recording.frame(0)?);
    let step = Replay::period(&stage);
    terminal::run(async |console| {
        Replay {
            recording,
            stage,
            at: 0,
            paused: false,
            step,
        }
        .run(console, style)
        .await
    })
    .await
}

struct Replay {
    recording: Recording,
    stage: Stage,
    at: usize,
    paused: bool,
    /// The first frame's period, by which the clock and the jumps are reckoned.
    step: Duration,
}

impl Replay {
    fn period(stage: &Stage) -> Duration {
        Some(stage.now.period())
            .filter(|period| period.as_millis() > 0)
            .unwrap_or(SLOW_STEP)
    }

    async fn run(mut self, mut console: Console, style: Style) -> anyhow::Result<()> {
        let mut due = Instant::now() + self.step;
        loop {
            let last = self.recording.last();
            let playing = !self.paused && self.at < last;
            let [time, length] = [self.at, last].map(|frame| self.step.mul_f64(frame as f64));
            let progress = Progress {
                time,
                length,
                paused: self.paused,
            };
            let key = tokio::select! {
                biased;
                key = console.key(|screen| view::draw_replay(screen, &self.stage, &progress, style)) => key,
                () = sleep_until(if playing { due } else { Instant::now() + STILL }) => {
                    if playing {
                        self.go_to(self.at + 1)?;
                    }
                    let period = Self::period(&self.stage);
                    due = (due + period).max(Instant::now() + period / 2);
                    continue;
                }
            };
            let jump = |seconds| Duration::from_secs(seconds).div_duration_f64(self.step) as usize;
            match style.keymap.translate(key) {
                Key::Interrupt | Key::Esc | Key::Char('q') => return Ok(()),
                Key::Suspend => console.suspend().await,
                Key::Char('p' | ' ') => self.paused = !self.paused,
                Key::Char('r') => self.go_to(0)?,
                Key::Char(step @ (',' | '.')) => {
                    self.paused = true;
                    self.go_to(if step == '.' {
                        self.at + 1
                    } else {
                        self.at.saturating_sub(1)
                    })?;
                }
                Key::Char(digit @ '0'..='9') => {
                    self.go_to(last * (digit as usize - '0' as usize) / 10)?
                }
                Key::Arrow(Direction::Right) => self.go_to(self.at + jump(10))?,
                Key::Arrow(Direction::Left) => self.go_to(self.at.saturating_sub(jump(10)))?,
                Key::Arrow(Direction::Up) => self.go_to(self.at + jump(60))?,
                Key::Arrow(Direction::Down) => self.go_to(self.at.saturating_sub(jump(60)))?,
                key => self.stage.key(key),
            }
        }
    }

    fn go_to(&mut self, frame: usize) -> anyhow::Result<()> {
        let frame = frame.min(self.recording.last());
        if frame != self.at {
            // After a jump, a wreck is still drawn from the frame before it.
            if frame != self.at + 1 {
                self.stage
                    .cut_to(self.recording.frame(frame.saturating_sub(1))?);
            }
            if frame > 0 {
                self.stage.show(self.recording.frame(frame)?);
            }
            self.at = frame;
        }
        Ok(())
    }
}
