//! A place in a room, kept up by a task of its own: it acknowledges beats, notices silence and
//! reconnects, so that screens and scripts deal only in snapshots and intentions.

mod acks;
mod assembly;
mod endpoint;
#[cfg(feature = "offline")]
mod offline;

use std::{convert::Infallible, time::Duration};

use anyhow::{anyhow, bail};
use snake_protocol::{
    Ask, Intent, Join, PlayerId, Reason, RoomInfo, Target, Text, Token, Update, WireError, Wishes,
    limits::SEAT_HOLD,
};
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, sleep, sleep_until, timeout, timeout_at},
};

pub use acks::Acks;
pub use assembly::Assembly;
pub use endpoint::{Connection, Endpoint, Route};
#[cfg(feature = "offline")]
pub use offline::Embedded;

use crate::snapshot::Snapshot;

/// Three heartbeats missed: the player is told.
const QUIET: Duration = Duration::from_millis(750);
/// After this many of those in a row, a new connection is a better bet than the old one. They are
/// counted, not timed, so that the time spent under Ctrl-Z is only one.
const QUIETS_TO_RECONNECT: u32 = 4;
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);
const LEAVING: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub enum Event {
    /// Comes before a connection's first snapshot.
    Joined(RoomInfo),
    Snapshot(Box<Snapshot>),
    /// None when it is over.
    Trouble(Option<Trouble>),
    /// The last event.
    Failed(anyhow::Error),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Stalled,
    Reconnecting(Text),
}

/// Dropping it leaves the room.
pub struct Link {
    events: mpsc::Receiver<Event>,
    intents: mpsc::UnboundedSender<Intent>,
    task: JoinHandle<()>,
}

impl Link {
    /// The first connection is not retried: a mistyped address should fail at once.
    pub async fn open(endpoint: Endpoint, join: Join) -> anyhow::Result<Self> {
        let (wire, id, token) = enter(&endpoint, &join).await?;
        // Short, so that a consumer who stops reading stops the acknowledgements too.
        let (report, events) = mpsc::channel(4);
        let (intents, orders) = mpsc::unbounded_channel();
        let join = Join {
            token: Some(token),
            ..join
        };
        let keeper = Keeper {
            endpoint,
            join,
            report,
            orders,
            turns_taken: 0,
            outage: None,
        };
        Ok(Self {
            events,
            intents,
            task: tokio::spawn(keeper.run(wire, id, token)),
        })
    }

    pub async fn next(&mut self) -> Event {
        self.events
            .recv()
            .await
            .unwrap_or_else(|| Event::Failed(anyhow!("the connection has ended")))
    }

    pub fn send(&self, intent: Intent) {
        // If the task has ended, its last event says why.
        let _ = self.intents.send(intent);
    }

    /// Leaves, and gives the server a moment to hear of it before the program ends.
    pub async fn leave(self) {
        drop((self.events, self.intents));
        let _ = timeout(LEAVING, self.task).await;
    }
}

async fn enter(endpoint: &Endpoint, join: &Join) -> anyhow::Result<(Connection, PlayerId, Token)> {
    match endpoint.open(Ask::Join(join.clone())).await? {
        (wire, Update::Welcome { id, token }) => Ok((wire, id, token)),
        _ => bail!("{endpoint} did not answer with a welcome; tell its host"),
    }
}

struct Keeper {
    endpoint: Endpoint,
    join: Join,
    report: mpsc::Sender<Event>,
    orders: mpsc::UnboundedReceiver<Intent>,
    /// Turns taken from `orders` over all connections, modulo 256.
    turns_taken: u8,
    outage: Option<Outage>,
}

/// Lasts until a beat arrives, so a server that welcomes and hangs up is given up on too.
struct Outage {
    deadline: Instant,
    pause: Duration,
}

impl Keeper {
    async fn run(mut self, mut wire: Connection, mut id: PlayerId, mut token: Token) {
        let owner = self.report.clone();
        let failure = loop {
            let error = tokio::select! {
                Err(error) = self.relay(&mut wire, Update::Welcome { id, token }) => error,
                () = owner.closed() => break None,
            };
            tokio::select! {
                again = self.reconnect(error) => match again {
                    Ok(entered) => (wire, id, token) = entered,
                    Err(error) => break Some(error),
                },
                () = owner.closed() => break None,
            }
            self.join.token = Some(token);
            // They were meant for a position that is long gone.
            while let Ok(stale) = self.orders.try_recv() {
                self.count(stale);
            }
        };
        let leave = async {
            wire.send(&Intent::Leave).await.ok()?;
            wire.close().await.ok()
        };
        if let Some(error) = failure {
            self.tell(Event::Failed(error)).await;
        }
        let _ = timeout(LEAVING, leave).await;
    }

    async fn relay(
        &mut self,
        wire: &mut Connection,
        welcome: Update,
    ) -> anyhow::Result<Infallible> {
        let (mut assembly, mut acks) = (Assembly::default(), Acks::default());
        assembly.take(welcome)?;
        let turns_before = self.turns_taken;
        let (mut seated, mut quiets, mut quiet_at) = (false, 0, Instant::now() + QUIET);
        loop {
            let update = tokio::select! {
                Some(intent) = self.orders.recv() => {
                    self.count(intent);
                    self.send(wire, intent).await?;
                    continue;
                }
                update = wire.receive() => update.map_err(|error| self.endpoint.explain(error))?,
                () = sleep_until(quiet_at) => {
                    (quiets, quiet_at) = (quiets + 1, Instant::now() + QUIET);
                    if quiets == QUIETS_TO_RECONNECT {
                        bail!("{} has stopped answering", self.endpoint);
                    }
                    self.tell(Event::Trouble(Some(Trouble::Stalled))).await;
                    continue;
                }
            };
            let is_beat = matches!(update, Update::Frame(_) | Update::Heartbeat);
            match &update {
                Update::Refusal(refusal) => bail!(refusal.clone()),
                Update::Room(room) => self.settle_in(room).await,
                _ => {}
            }
            let snapshot = assembly
                .take(update)
                .map_err(|why| self.endpoint.explain(WireError::Junk(why)))?;
            seated = snapshot
                .as_ref()
                .map_or(seated, |snapshot| snapshot.you.is_some());
            if is_beat {
                if let Some(ack) = acks.beat(seated) {
                    self.send(wire, ack).await?;
                }
                if self.outage.take().is_some() | (quiets > 0) {
                    self.tell(Event::Trouble(None)).await;
                }
                (quiets, quiet_at) = (0, Instant::now() + QUIET);
            }
            if let Some(mut snapshot) = snapshot {
                // The server counts from the start of this connection, and the link's owner from its own.
                snapshot
                    .snakes
                    .iter_mut()
                    .for_each(|it| it.turns_done = it.turns_done.wrapping_add(turns_before));
                self.tell(Event::Snapshot(Box::new(snapshot))).await;
            }
        }
    }

    /// Remembers the room as it is, to make it again if the server comes back without it.
    async fn settle_in(&mut self, room: &RoomInfo) {
        let RoomInfo {
            size,
            seats,
            bots,
            tick_ms,
            wrap,
            private,
            ..
        } = *room;
        let (mode, size) = (room.mode.as_str().parse().ok(), Some(size));
        self.join.wishes = Wishes {
            mode,
            size,
            seats: Some(seats),
            bots: Some(bots),
            tick_ms: Some(tick_ms),
            wrap,
        };
        if !room.solo {
            self.join.room = Target::Shared {
                name: room.name.clone(),
                private,
            };
        }
        self.tell(Event::Joined(room.clone())).await;
    }

    async fn reconnect(
        &mut self,
        cause: anyhow::Error,
    ) -> anyhow::Result<(Connection, PlayerId, Token)> {
        let is_final = |error: &anyhow::Error| {
            snake_cli::reason(error).is_some_and(|reason| reason != Reason::Unavailable)
        };
        if is_final(&cause) {
            return Err(cause);
        }
        self.tell(Event::Trouble(Some(Trouble::Reconnecting(Text::new(
            &cause,
        )))))
        .await;
        let outage = self.outage.get_or_insert(Outage {
            deadline: Instant::now() + SEAT_HOLD,
            pause: FIRST_RETRY,
        });
        let deadline = outage.deadline;
        let attempts = async {
            loop {
                // Spread out, or everyone would come back to a restarted server in one moment.
                sleep(outage.pause.mul_f64(rand::random_range(0.5..1.0))).await;
                outage.pause = (2 * outage.pause).min(SLOWEST_RETRY);
                match enter(&self.endpoint, &self.join).await {
                    Err(error) if !is_final(&error) => {}
                    settled => return settled,
                }
            }
        };
        let gave_up =
            |_| anyhow!("{cause}, and it did not come back in {SEAT_HOLD:?}; ask its host");
        timeout_at(deadline, attempts).await.map_err(gave_up)?
    }

    /// A failed write is left for the next read to find, after any last words from the server.
    async fn send(&self, wire: &mut Connection, intent: Intent) -> anyhow::Result<()> {
        let sent = timeout(QUIET * QUIETS_TO_RECONNECT, wire.send(&intent)).await;
        sent.map(drop)
            .map_err(|_| anyhow!("{} has stopped reading", self.endpoint))
    }

    fn count(&mut self, intent: Intent) {
        self.turns_taken = self
            .turns_taken
            .wrapping_add(matches!(intent, Intent::Turn(_)).into());
    }

    async fn tell(&self, event: Event) {
        // `run` notices an owner who has gone.
        let _ = self.report.send(event).await;
    }
}
