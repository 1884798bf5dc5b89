//! A slow network, and a count of the turns that land where the player saw them.

use std::{collections::VecDeque, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use snake_client::snapshot::Snake;
use snake_protocol::{Cell, Direction};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, split},
    sync::mpsc,
    time::{Instant, sleep_until},
};

pub const ROUND_TRIPS_MS: [u64; 5] = [0, 50, 100, 150, 250];
const JITTER_MS: f64 = 20.0;

/// Joins two streams. Each way takes half the round trip, give or take 20 ms, and keeps its order.
pub fn delay<A, B>(a: A, b: B, round_trip_ms: u64, seed: u64)
where
    A: AsyncRead + AsyncWrite + Send + 'static,
    B: AsyncRead + AsyncWrite + Send + 'static,
{
    let ((from_a, to_a), (from_b, to_b)) = (split(a), split(b));
    tokio::spawn(carry(from_a, to_b, round_trip_ms, 2 * seed));
    tokio::spawn(carry(from_b, to_a, round_trip_ms, 2 * seed + 1));
}

async fn carry(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    round_trip_ms: u64,
    seed: u64,
) {
    let (sender, mut in_flight) = mpsc::unbounded_channel::<(Instant, Vec<u8>)>();
    let read = async move {
        let (mut random, mut bytes) = (Pcg32::seed_from_u64(seed), [0; 4096]);
        while let Ok(count @ 1..) = from.read(&mut bytes).await {
            let ms = round_trip_ms as f64 / 2.0 + random.random_range(-JITTER_MS..=JITTER_MS);
            let _ = sender.send((
                Instant::now() + Duration::from_secs_f64(ms.max(0.0) / 1000.0),
                bytes[..count].into(),
            ));
        }
    };
    let write = async move {
        while let Some((arrival, bytes)) = in_flight.recv().await {
            if arrival > Instant::now() {
                sleep_until(arrival).await;
            }
            to.write_all(&bytes).await?;
        }
        to.shutdown().await
    };
    let _ = tokio::join!(read, write);
}

/// Long enough that two keys never fall on one cell, where the second is meant for the next.
pub fn time_to_next_key(random: &mut Pcg32) -> Duration {
    Duration::from_millis(random.random_range(300..600))
}

/// Turning this way makes a staircase, which does not run into itself.
pub fn staircase(heading: Direction) -> Direction {
    match heading {
        Direction::Right | Direction::Left => heading.clockwise(),
        Direction::Up | Direction::Down => heading.clockwise().opposite(),
    }
}

#[derive(Default)]
pub struct Tally {
    /// Where the head was drawn at each key that the server has not yet acted on.
    pressed: VecDeque<(Cell, Direction)>,
    heading: Option<Direction>,
    pub landed: u32,
    pub turns: u32,
}

impl Tally {
    pub fn press(&mut self, drawn: Cell, direction: Direction) {
        self.pressed.push_back((drawn, direction));
    }

    /// Takes every confirmed state of the snake. Keys that a crash overtook are not counted.
    pub fn observe(&mut self, snake: Option<&Snake>) {
        let before = std::mem::replace(&mut self.heading, snake.map(|snake| snake.heading));
        match snake {
            None => self.pressed.clear(),
            Some(snake) if before.is_some_and(|heading| heading != snake.heading) => {
                self.turns += 1;
                self.landed +=
                    u32::from(self.pressed.pop_front() == Some((snake.body[1], snake.heading)));
            }
            Some(_) => {}
        }
    }

    /// The heading after every key so far.
    pub fn heading(&self) -> Option<Direction> {
        self.pressed
            .back()
            .map(|pressed| pressed.1)
            .or(self.heading)
    }

    pub fn percent(&self) -> f64 {
        100.0 * f64::from(self.landed) / f64::from(self.turns)
    }
}
