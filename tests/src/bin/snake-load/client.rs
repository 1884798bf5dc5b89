//! One of the crowd. It does as little as a real client could, to leave the machine to the server.

use std::{
    cell::RefCell,
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::bail;
use snake_client::link::{Acks, Connection};
use snake_protocol::{Board, Frame, Intent, Invalid, Seat, Turn, Update, codec};

use crate::meter::Meter;

const TURN_EVERY: Duration = Duration::from_millis(500);

struct Client {
    meter: Arc<Meter>,
    board: Option<Board>,
    seat: Option<Seat>,
    period: Duration,
    last_frame: Instant,
    dead: bool,
}

/// However a client ends, the meter learns when its last frame came.
impl Drop for Client {
    fn drop(&mut self) {
        self.meter.close(self.last_frame, self.period);
    }
}

pub async fn run(mut wire: Connection, welcome: Update, meter: Arc<Meter>) -> anyhow::Result<()> {
    let period = Duration::from_millis(100);
    let mut client = Client {
        meter,
        board: None,
        seat: None,
        period,
        last_frame: Instant::now(),
        dead: false,
    };
    client.play(&mut wire, welcome).await?;
    // Those still being measured should not have to share the machine with a stampede.
    tokio::time::sleep(2 * client.period).await;
    wire.send(&Intent::Leave).await?;
    let _ = wire.close().await;
    Ok(())
}

/// Everyone in a large room is sent the same bytes, and decoding them once each would make the
/// crowd slower than the server.
fn decode(message: &[u8]) -> Result<Arc<Update>, Invalid> {
    const LARGE: usize = 1024;
    thread_local!(static RECENT: RefCell<VecDeque<(Vec<u8>, Arc<Update>)>> = RefCell::default());
    if message.len() < LARGE {
        return codec::decode(message).map(Arc::new);
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, update)) = recent.iter().find(|(bytes, _)| bytes == message) {
            return Ok(update.clone());
        }
        recent.truncate(8);
        Ok(recent
            .push_front_mut((message.into(), Arc::new(codec::decode(message)?)))
            .1
            .clone())
    })
}

impl Client {
    async fn play(&mut self, wire: &mut Connection, welcome: Update) -> anyhow::Result<()> {
        let Update::Welcome { id, .. } = welcome else {
            bail!("the server sent no welcome")
        };
        let (mut acks, mut bytes) = (Acks::default(), 0);
        loop {
            let message = wire.read().await?;
            let now = Instant::now();
            if self.meter.is_over(now) {
                return Ok(());
            }
            bytes += 4 + message.len();
            let update = decode(&message)?;
            let is_beat = matches!(*update, Update::Frame(_) | Update::Heartbeat);
            let mut replies: Vec<Intent> = is_beat
                .then(|| acks.beat(self.seat.is_some()))
                .flatten()
                .into_iter()
                .collect();
            match &*update {
                Update::Frame(frame) => {
                    let gap = now - std::mem::replace(&mut self.last_frame, now);
                    self.meter
                        .count(now, std::mem::take(&mut bytes), gap, self.period);
                    replies.extend(self.steer(frame));
                }
                Update::Room(room) => self.board = Some(room.board()),
                Update::Status(status) => {
                    self.period = status.period().max(Duration::from_millis(1))
                }
                Update::Roster(players) => {
                    self.seat = players.iter().find(|it| it.id == id).map(|it| it.seat)
                }
                Update::Personal(personal) => self.dead = personal.last_score.is_some(),
                Update::Refusal(refusal) => bail!(refusal.clone()),
                _ => {}
            }
            for reply in replies {
                wire.send(&reply).await?;
            }
        }
    }

    fn steer(&mut self, frame: &Frame) -> Option<Intent> {
        if std::mem::take(&mut self.dead) {
            return Some(Intent::Respawn);
        }
        let (board, seat) = (self.board?, self.seat?);
        let snake = frame.snakes.iter().find(|snake| snake.seat == seat)?;
        let clear = |way| {
            board
                .ray(snake.body.head, way)
                .take(2)
                .all(|cell| board.size.contains(cell))
        };
        if clear(snake.heading)
            && !rand::random_bool(self.period.div_duration_f64(TURN_EVERY).min(1.0))
        {
            return None;
        }
        let mut sides = [
            snake.heading.clockwise(),
            snake.heading.clockwise().opposite(),
        ];
        sides.rotate_left(rand::random_range(0..2));
        sides
            .into_iter()
            .find(|&way| clear(way))
            .map(|way| Intent::Turn(Turn::next_tick(way)))
    }
}
