//! Carries a visitor's keys and resizes to their console, within a rate limit.

use std::time::Duration;

use russh::{ChannelMsg, ChannelReadHalf};
use snake_client::{
    input::key::{Key, MAX_PASTED},
    shell::console::Input,
};
use snake_protocol::{Rate, RateLimiter};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, timeout},
};

use crate::{capacity::Place, keyboard::Keyboard};

/// Keys and resizes. It is under the server's limit on messages, and above any keyboard's repeat.
const INPUT_RATE: Rate = Rate {
    burst: 64,
    interval: Duration::from_millis(16),
};
/// Pasted characters, which are never sent on one by one.
const PASTE_RATE: Rate = Rate {
    burst: MAX_PASTED as u32,
    interval: Duration::from_millis(5),
};

pub struct InputForwarder {
    channel: ChannelReadHalf,
    place: Place,
    keyboard: Keyboard,
    typing: RateLimiter,
    pasting: RateLimiter,
}

impl InputForwarder {
    pub fn new(channel: ChannelReadHalf, place: Place) -> Self {
        Self {
            channel,
            place,
            keyboard: Keyboard::default(),
            typing: RateLimiter::new(INPUT_RATE, now()),
            pasting: RateLimiter::new(PASTE_RATE, now()),
        }
    }

    /// Until the channel or the console closes.
    pub async fn run(mut self, console: mpsc::Sender<Input>) -> anyhow::Result<()> {
        while let Some(inputs) = self.next().await {
            for input in inputs {
                console.send(input).await?;
            }
        }
        Ok(())
    }

    async fn next(&mut self) -> Option<Vec<Input>> {
        let message = match self.keyboard.timeout() {
            Some(time) => timeout(time, self.channel.wait()).await,
            None => Ok(self.channel.wait().await),
        };
        let mut keys = match message {
            Ok(Some(ChannelMsg::Data { data })) => self.keyboard.feed(&data),
            Ok(Some(ChannelMsg::WindowChange {
                col_width,
                row_height,
                ..
            })) => return Some(vec![self.resize(col_width, row_height).await]),
            Ok(Some(ChannelMsg::Close) | None) => return None,
            Ok(Some(_)) => Vec::new(),
            Err(_elapsed) => self.keyboard.flush().into_iter().collect(),
        };
        keys.retain(|key| match key {
            Key::Interrupt => true,
            Key::Pasted(_) => self.pasting.try_acquire(now()),
            _ => self.typing.try_acquire(now()),
        });
        Some(keys.into_iter().map(Input::Key).collect())
    }

    /// Past the limit it waits, since the last size is the one that counts.
    async fn resize(&mut self, cols: u32, rows: u32) -> Input {
        while !self.typing.try_acquire(now()) {
            sleep(INPUT_RATE.interval).await;
        }
        Input::Resize(self.place.fit_window(cols, rows))
    }
}

fn now() -> std::time::Instant {
    Instant::now().into_std()
}
