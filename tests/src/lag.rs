//! A slow network, and a count of the turns that land where the player saw them.

use std::{collections::VecDeque, io, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use snake_client::link::snapshot::Snake;
use snake_protocol::{Cell, Direction};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, split},
    sync::mpsc,
    time::{Instant, sleep_until},
};

pub const ROUND_TRIPS_MS: [u64; 5] = [0, 50, 100, 150, 250];
/// The time from a key to its tick is measured at these round trips.
pub const STEADY_ROUND_TRIPS_MS: [u64; 6] = [0, 5, 20, 50, 150, 250];
const JITTER_MS: f64 = 20.0;
const DROPOUT: Duration = Duration::from_millis(1200);

struct Packet {
    arrival: Instant,
    bytes: Vec<u8>,
}

/// Each way takes half the round trip, give or take the jitter, and keeps its order.
#[derive(Clone, Copy, Debug)]
pub struct Network {
    pub round_trip_ms: u64,
    jitter_ms: f64,
    /// One packet in a hundred is held for 200 to 400 ms, and once a minute nothing gets through
    /// either way for 1.2 s.
    is_bad: bool,
}

/// One direction of one connection.
struct Path {
    network: Network,
    rng: Pcg32,
    first_dropout: Instant,
}

impl Network {
    pub fn steady(round_trip_ms: u64) -> Self {
        Self {
            round_trip_ms,
            jitter_ms: 0.0,
            is_bad: false,
        }
    }

    pub fn clean(round_trip_ms: u64) -> Self {
        Self {
            jitter_ms: JITTER_MS,
            ..Self::steady(round_trip_ms)
        }
    }

    pub fn bad(round_trip_ms: u64) -> Self {
        Self {
            is_bad: true,
            ..Self::clean(round_trip_ms)
        }
    }

    pub fn join<Near, Far>(self, near: Near, far: Far, seed: u64)
    where
        Near: AsyncRead + AsyncWrite + Send + 'static,
        Far: AsyncRead + AsyncWrite + Send + 'static,
    {
        let first_dropout_ms = Pcg32::seed_from_u64(seed).random_range(5_000..55_000);
        let path = |seed| Path {
            network: self,
            rng: Pcg32::seed_from_u64(seed),
            first_dropout: Instant::now() + Duration::from_millis(first_dropout_ms),
        };
        let (from_near, to_near) = split(near);
        let (from_far, to_far) = split(far);
        tokio::spawn(path(2 * seed).carry(from_near, to_far));
        tokio::spawn(path(2 * seed + 1).carry(from_far, to_near));
    }
}

impl Path {
    async fn carry(self, from: impl AsyncRead + Unpin, to: impl AsyncWrite + Unpin) {
        #[expect(clippy::disallowed_methods, reason = "it holds a short delay's worth")]
        let (sender, in_flight) = mpsc::unbounded_channel();
        // Either fails only when a stream has closed, which is how a connection ends.
        let _ = tokio::join!(self.dispatch(from, sender), deliver(in_flight, to));
    }

    async fn dispatch(
        mut self,
        mut from: impl AsyncRead + Unpin,
        in_flight: mpsc::UnboundedSender<Packet>,
    ) {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut buffer).await {
            let _ = in_flight.send(Packet {
                arrival: self.arrival(),
                bytes: buffer[..count].into(),
            });
        }
    }

    /// A packet that is sent now arrives at this moment.
    fn arrival(&mut self) -> Instant {
        let most = self.network.jitter_ms;
        let jitter_ms = self.rng.random_range(-most..=most);
        let delay_ms = (self.network.round_trip_ms as f64 / 2.0 + jitter_ms).max(0.0);
        let mut arrival = Instant::now() + Duration::from_secs_f64(delay_ms / 1000.0);
        if !self.network.is_bad {
            return arrival;
        }
        if self.rng.random_bool(0.01) {
            arrival += Duration::from_millis(self.rng.random_range(200..=400));
        }
        if let Some(since_first) = arrival.checked_duration_since(self.first_dropout) {
            let into_the_minute = Duration::from_millis(since_first.as_millis() as u64 % 60_000);
            arrival += DROPOUT.saturating_sub(into_the_minute);
        }
        arrival
    }
}

async fn deliver(
    mut in_flight: mpsc::UnboundedReceiver<Packet>,
    mut to: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    while let Some(packet) = in_flight.recv().await {
        // Even a sleep that is already over can take a timer's millisecond.
        if packet.arrival > Instant::now() {
            sleep_until(packet.arrival).await;
        }
        to.write_all(&packet.bytes).await?;
    }
    to.shutdown().await
}

/// Long enough that two keys never fall on one cell, where the second is meant for the next.
pub fn time_to_next_key(rng: &mut Pcg32) -> Duration {
    Duration::from_millis(rng.random_range(300..600))
}

/// Turning this way makes a staircase, which does not run into itself.
pub fn staircase(heading: Direction) -> Direction {
    match heading {
        Direction::Right | Direction::Left => heading.clockwise(),
        Direction::Up | Direction::Down => heading.anticlockwise(),
    }
}

struct KeyPress {
    at: Instant,
    head: Cell,
    direction: Direction,
}

#[derive(Default)]
pub struct TurnAccuracy {
    /// The keys that the server has not yet acted on, with where the head was drawn at each.
    pressed: VecDeque<KeyPress>,
    heading: Option<Direction>,
    pub landed: u32,
    pub turns: u32,
    /// This is the sum of the times from each key to the first state that shows its turn.
    delay: Duration,
}

impl TurnAccuracy {
    pub fn press(&mut self, drawn: Cell, direction: Direction) {
        self.pressed.push_back(KeyPress {
            at: Instant::now(),
            head: drawn,
            direction,
        });
    }

    /// Takes every confirmed state of the snake. Keys that a crash overtook are not counted.
    pub fn observe(&mut self, snake: Option<&Snake>) {
        let Some(snake) = snake else {
            self.heading = None;
            self.pressed.clear();
            return;
        };
        let has_turned = self.heading.is_some_and(|before| before != snake.heading);
        self.heading = Some(snake.heading);
        if !has_turned {
            return;
        }
        self.turns += 1;
        if let Some(key) = self.pressed.pop_front() {
            self.delay += key.at.elapsed();
            self.landed += u32::from(key.head == snake.body[1] && key.direction == snake.heading);
        }
    }

    /// The heading after every key so far.
    pub fn heading(&self) -> Option<Direction> {
        self.pressed
            .back()
            .map(|turn| turn.direction)
            .or(self.heading)
    }

    pub fn mean_delay(&self) -> Duration {
        self.delay / self.turns
    }

    pub fn percent(&self) -> f64 {
        100.0 * f64::from(self.landed) / f64::from(self.turns)
    }
}
