//! One of the crowd. It does as little as a real client could, to leave the machine to the server.

use std::{
    cell::RefCell,
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use snake_client::link::{Connection, ConnectionError};
use snake_protocol::{
    Board, Direction, Frame, Intent, Invalid, LENGTH_BYTES, MatchState, Seat, Settings, Turn,
    Update,
};

use crate::meter::Meter;

const TURN_EVERY: Duration = Duration::from_millis(500);
/// How many cells ahead a client looks for a wall.
const LOOKAHEAD: usize = 2;
const MIN_PERIOD: Duration = Duration::from_millis(1);

/// Smaller messages are quick to decode, and two rooms might send the same changes to different frames.
const MIN_CACHED_BYTES: usize = 128;
const CACHED_MESSAGES: usize = 9;

struct Client {
    meter: Arc<Meter>,
    board: Option<Board>,
    /// Rings that have closed.
    inset: u8,
    period: Duration,
    /// The latest, which the next may be sent as changes to.
    frame: Option<Arc<Update>>,
    last_frame: Instant,
    bytes_since_frame: usize,
    needs_respawn: bool,
}

/// However a client ends, the meter learns when its last frame came.
impl Drop for Client {
    fn drop(&mut self) {
        self.meter.close(self.last_frame, self.period);
    }
}

pub async fn run(mut connection: Connection, meter: Arc<Meter>) -> Result<(), ConnectionError> {
    let mut client = Client {
        meter,
        board: None,
        inset: 0,
        frame: None,
        period: Settings::default().tick_length(),
        last_frame: Instant::now(),
        bytes_since_frame: 0,
        needs_respawn: false,
    };
    client.play(&mut connection).await?;
    // Those still being measured should not have to share the machine with a stampede.
    tokio::time::sleep(2 * client.period).await;
    connection.leave().await;
    Ok(())
}

impl Client {
    async fn play(&mut self, connection: &mut Connection) -> Result<(), ConnectionError> {
        loop {
            let Some(message) = connection.read().await? else {
                continue;
            };
            let now = Instant::now();
            if self.meter.is_over(now) {
                return Ok(());
            }
            self.bytes_since_frame += LENGTH_BYTES + message.len();
            let update = connection.state.decode_with(&message, |whole| {
                decode_cached(whole, || self.decode(whole))
            })?;
            connection.state.receive_decoded(&update, now)?;
            connection.flush().await?;

            match &*update {
                Update::Frame(frame) => {
                    self.count_frame(now);
                    self.frame = Some(update.clone());
                    if let Some(intent) = self.choose(frame, connection.state.seat()) {
                        connection.send(intent).await?;
                    }
                }
                Update::Room(room) => self.board = Some(room.settings.board()),
                Update::Status(status) => {
                    self.period = status.period().max(MIN_PERIOD);
                    self.inset = status.round.map_or(0, |round| round.inset);
                }
                Update::Match(Some(status)) if status.state == MatchState::Lobby => {
                    connection.send(Intent::Ready(true)).await?;
                }
                Update::Personal(personal) => self.needs_respawn = personal.last_score.is_some(),
                _ => {}
            }
        }
    }

    /// Changes become the whole frame.
    fn decode(&self, message: &[u8]) -> Result<Update, Invalid> {
        let update = Update::decode(message)?;
        match (&update, self.frame.as_deref(), self.board) {
            (Update::FrameChanges(changes), Some(Update::Frame(last)), Some(board)) => {
                changes.apply(last, board).map(Update::Frame)
            }
            _ => Ok(update),
        }
    }

    fn count_frame(&mut self, now: Instant) {
        let gap = now - self.last_frame;
        self.meter
            .count(now, self.bytes_since_frame, gap, self.period);
        self.last_frame = now;
        self.bytes_since_frame = 0;
    }

    fn choose(&mut self, frame: &Frame, seat: Option<Seat>) -> Option<Intent> {
        if self.needs_respawn {
            self.needs_respawn = false;
            return Some(Intent::Respawn);
        }
        let board = self.board?;
        let seat = seat?;
        let snake = frame.snakes.iter().find(|snake| snake.seat == seat)?;
        let is_clear = |direction: &Direction| {
            let mut ahead = board.ray(snake.body.head, *direction).take(LOOKAHEAD);
            ahead.all(|cell| board.size.depth(cell) >= self.inset.into())
        };
        let chance_of_turning = self.period.div_duration_f64(TURN_EVERY).min(1.0);
        if is_clear(&snake.heading) && !rand::random_bool(chance_of_turning) {
            return None;
        }
        let mut sides = [snake.heading.clockwise(), snake.heading.anticlockwise()];
        if rand::random() {
            sides.reverse();
        }
        let direction = sides.into_iter().find(is_clear)?;
        Some(Intent::Turn(Turn::next_tick(direction)))
    }
}

struct Decoded {
    message: Vec<u8>,
    update: Arc<Update>,
}

thread_local! {
    /// Newest first.
    static CACHE: RefCell<VecDeque<Decoded>> = RefCell::default();
}

/// Everyone in a large room is sent the same bytes, and decoding them once each would make the
/// crowd slower than the server.
fn decode_cached(
    message: &[u8],
    decode: impl FnOnce() -> Result<Update, Invalid>,
) -> Result<Arc<Update>, Invalid> {
    if message.len() < MIN_CACHED_BYTES {
        return decode().map(Arc::new);
    }
    CACHE.with_borrow_mut(|cache| {
        if let Some(known) = cache.iter().find(|known| known.message == message) {
            return Ok(known.update.clone());
        }
        let update = Arc::new(decode()?);
        cache.push_front(Decoded {
            message: message.into(),
            update: update.clone(),
        });
        cache.truncate(CACHED_MESSAGES);
        Ok(update)
    })
}
