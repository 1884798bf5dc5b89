//! The task behind a link: it relays between a connection and the link's owner, and reconnects.

use std::{mem::discriminant, time::Duration};

use anyhow::anyhow;
use snake_protocol::{
    Intent, Join, NameClaim, Reason, Role, RoomInfo, Target, Text, Tick, Update, WebPage, Welcome,
    limits::{LONG_HOLD, SEAT_HOLD},
};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until, timeout, timeout_at},
};

use super::{
    builder::SnapshotBuilder,
    connection::{Connection, ConnectionError, Received},
    endpoint::Endpoint,
    snapshot::Snapshot,
    trust::Untrusted,
};

const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(2);
pub const LEAVE_TIMEOUT: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub enum Event {
    /// This comes before a connection's first snapshot, and again when the room's settings change.
    Joined(RoomInfo),
    /// Why something that was sent has been refused, or why something has happened.
    Notice(Text),
    /// Where others can reach a server that is on this machine.
    Address(Text),
    WebPage(WebPage),
    SshPort(u16),
    Snapshot(Box<Snapshot>),
    /// A key can no longer reach this tick, so your snake is to be drawn at it.
    MoveOn(Tick),
    Status(LinkStatus),
    /// Each of these is the last event.
    NotJoined(anyhow::Error),
    Failed(anyhow::Error),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkStatus {
    Connected,
    Stalled,
    /// The text says what became of the last connection.
    Reconnecting(Text),
}

pub struct LinkTask {
    endpoint: Endpoint,
    /// The join is kept up to date with what it would take to get back in.
    join: Join,
    events: mpsc::Sender<Event>,
    intents: mpsc::Receiver<Intent>,
    status: LinkStatus,
    is_in_line: bool,
    outage: Option<Outage>,
    next_move: Option<NextMove>,
    /// The last of each kind of intent that does no harm twice, since the last beat. If this
    /// connection is dead, they are sent again on the next.
    unconfirmed: Vec<Intent>,
    /// The turns that the owner has sent, modulo 256: in all, and before this connection began.
    turns_forwarded: u8,
    turns_before_connection: u8,
}

/// Your snake moves on between two frames.
struct NextMove {
    at: Instant,
    to: Tick,
    /// This many of the owner's turns were done at the last frame, modulo 256.
    turns_done: u8,
    is_near_obstacle: bool,
}

/// An outage lasts until a beat arrives, so a server that welcomes and hangs up is given up on too.
struct Outage {
    give_up_at: Instant,
    backoff: Duration,
}

impl LinkTask {
    pub fn new(
        endpoint: Endpoint,
        join: Join,
        events: mpsc::Sender<Event>,
        intents: mpsc::Receiver<Intent>,
    ) -> Self {
        Self {
            endpoint,
            join,
            events,
            intents,
            status: LinkStatus::Connected,
            is_in_line: false,
            outage: None,
            next_move: None,
            unconfirmed: Vec::new(),
            turns_forwarded: 0,
            turns_before_connection: 0,
        }
    }

    /// A join that its owner has given up on still ends with a goodbye, and holds no seat.
    pub async fn join_and_run(self) {
        match self.endpoint.join(self.join.clone()).await {
            Ok((connection, welcome)) => self.run(connection, welcome).await,
            Err(error) => self.emit(Event::NotJoined(error)).await,
        }
    }

    /// Ends when the link fails for good, or its owner drops it.
    pub async fn run(mut self, mut connection: Connection, welcome: Welcome) {
        let owner = self.events.clone();
        let failure = tokio::select! {
            error = self.stay_connected(&mut connection, welcome) => Some(error),
            () = owner.closed() => None,
        };
        if let Some(error) = failure {
            self.emit(Event::Failed(error)).await;
        }
        let _ = timeout(LEAVE_TIMEOUT, connection.leave()).await;
    }

    async fn stay_connected(
        &mut self,
        connection: &mut Connection,
        mut welcome: Welcome,
    ) -> anyhow::Error {
        loop {
            self.join.token = Some(welcome.token);
            self.join.can_ask_for_code = false;
            if self.join.name_claim == NameClaim::Ask {
                self.join.name_claim = NameClaim::No;
            }
            self.turns_before_connection = self.turns_forwarded;
            let lost = self.relay(connection, welcome).await;
            match self.reconnect(self.endpoint.explain(lost)).await {
                Ok((new_connection, new_welcome)) => {
                    *connection = new_connection;
                    welcome = new_welcome;
                }
                Err(error) => return error,
            }
            // Turns were meant for a position that is long gone, but any other choice stands.
            while let Ok(intent) = self.intents.try_recv() {
                if let Intent::Say(_) = intent {
                    connection.state.send(&intent);
                }
                self.note(&intent);
            }
            for intent in &self.unconfirmed {
                connection.state.send(intent);
            }
        }
    }

    /// Carries intents out and updates in, until the connection fails.
    async fn relay(&mut self, connection: &mut Connection, welcome: Welcome) -> ConnectionError {
        let mut builder = SnapshotBuilder::for_player(welcome.id);
        self.next_move = None;
        if let Err(error) = connection.flush().await {
            return error;
        }
        loop {
            let move_at = self.next_move.as_ref().map(|next| next.at);
            let result = tokio::select! {
                // A key that was pressed before the move is sent before it.
                biased;
                Some(intent) = self.intents.recv() => {
                    self.note(&intent);
                    connection.send(intent).await
                }
                () = sleep_until(move_at.unwrap_or_else(Instant::now)), if move_at.is_some() => {
                    self.move_on(connection).await
                }
                received = connection.receive() => self.handle(connection, &mut builder, received).await,
            };
            if let Err(error) = result {
                return error;
            }
        }
    }

    async fn handle(
        &mut self,
        connection: &mut Connection,
        builder: &mut SnapshotBuilder,
        received: Result<Received, ConnectionError>,
    ) -> Result<(), ConnectionError> {
        match received? {
            Received::Update(update) => {
                // First, since the server is timing the acknowledgement and the owner may be slow.
                connection.flush().await?;
                self.handle_update(connection, builder, update).await?;
            }
            Received::Stall => self.set_status(LinkStatus::Stalled).await,
            Received::Nothing => {}
        }
        Ok(())
    }

    async fn handle_update(
        &mut self,
        connection: &mut Connection,
        builder: &mut SnapshotBuilder,
        update: Update,
    ) -> Result<(), ConnectionError> {
        match &update {
            Update::Room(room) => {
                self.remember_room(room.clone());
                self.emit(Event::Joined(room.clone())).await;
            }
            // A screen shows the note itself.
            Update::Notice(text) if builder.is_noted(text) && self.join.role != Role::Script => {}
            Update::Notice(text) => self.emit(Event::Notice(text.clone())).await,
            Update::Address(text) => self.emit(Event::Address(text.clone())).await,
            Update::WebPage(page) => self.emit(Event::WebPage(page.clone())).await,
            Update::SshPort(port) => self.emit(Event::SshPort(*port)).await,
            _ => {}
        }
        let is_beat = update.is_beat();
        let snapshot = builder.apply(update)?;
        if is_beat {
            self.unconfirmed.clear();
        }
        if is_beat && self.status != LinkStatus::Connected {
            self.outage = None;
            self.set_status(LinkStatus::Connected).await;
        }
        if let Some(mut snapshot) = snapshot {
            snapshot.turns_before_connection = self.turns_before_connection;
            self.remember_player(&snapshot);
            // A frame that comes early brings the move with it.
            self.move_on(connection).await?;
            self.next_move = NextMove::after(&snapshot);
            self.emit(Event::Snapshot(Box::new(snapshot))).await;
        }
        Ok(())
    }

    /// Notes the room's settings, for a server that comes back with no record of it.
    fn remember_room(&mut self, room: RoomInfo) {
        if !room.settings.solo {
            self.join.room = Target::Shared {
                name: room.name,
                private: room.settings.private,
            };
        }
        self.join.overflow_seats = 0;
        self.join.options = room.settings.into();
    }

    fn remember_player(&mut self, snapshot: &Snapshot) {
        self.is_in_line = snapshot.personal.place_in_line.is_some();
        if let Some(you) = snapshot.your_player().filter(|you| you.team.is_none()) {
            self.join.colour = Some(you.colour);
        }
    }

    async fn reconnect(&mut self, cause: anyhow::Error) -> anyhow::Result<(Connection, Welcome)> {
        if is_final(&cause) {
            return Err(cause);
        }
        self.set_status(LinkStatus::Reconnecting(Text::new(&cause)))
            .await;
        let patience = self.patience();
        let outage = self.outage.get_or_insert(Outage {
            give_up_at: Instant::now() + patience,
            backoff: FIRST_BACKOFF,
        });
        let give_up_at = outage.give_up_at;
        let attempts = async {
            loop {
                sleep(outage.next_delay()).await;
                match self.endpoint.join(self.join.clone()).await {
                    Err(error) if !is_final(&error) => {}
                    result => return result,
                }
            }
        };
        match timeout_at(give_up_at, attempts).await {
            Ok(result) => result,
            Err(_elapsed) => Err(anyhow!(
                "{cause}, and it did not come back in {}; ask its host",
                humantime::format_duration(patience)
            )),
        }
    }

    /// A person tries for as long as their place is held. A script has nobody to stop it, so it
    /// gives up sooner.
    fn patience(&self) -> Duration {
        let join = &self.join;
        let is_held_long =
            join.options.first_to.is_some() || join.room == Target::Solo || self.is_in_line;
        if is_held_long && join.role != Role::Script {
            LONG_HOLD
        } else {
            SEAT_HOLD
        }
    }

    fn note(&mut self, intent: &Intent) {
        match intent {
            Intent::Turn(_) => self.turns_forwarded = self.turns_forwarded.wrapping_add(1),
            Intent::Respawn
            | Intent::Pause(_)
            | Intent::Ready(_)
            | Intent::Lock(_)
            | Intent::Team(_)
            | Intent::Colour(_) => {
                self.unconfirmed
                    .retain(|earlier| discriminant(earlier) != discriminant(intent));
                self.unconfirmed.push(intent.clone());
            }
            _ => {}
        }
    }

    /// The server stops a snake short of an obstacle until it knows that it has all the turns for that
    /// tick. So it is told whenever an obstacle is near, or a turn may bring one near.
    async fn move_on(&mut self, connection: &mut Connection) -> Result<(), ConnectionError> {
        let Some(next) = self.next_move.take() else {
            return Ok(());
        };
        if next.is_near_obstacle || next.turns_done != self.turns_forwarded {
            connection.send(Intent::TurnsSent(next.to)).await?;
        }
        self.emit(Event::MoveOn(next.to)).await;
        Ok(())
    }

    async fn set_status(&mut self, status: LinkStatus) {
        self.status = status.clone();
        self.emit(Event::Status(status)).await;
    }

    async fn emit(&self, event: Event) {
        // `run` notices an owner who has gone.
        let _ = self.events.send(event).await;
    }
}

impl NextMove {
    /// A snake that has no lead moves only with the frames.
    fn after(snapshot: &Snapshot) -> Option<Self> {
        let snake = snapshot.your_snake().filter(|snake| snake.lead > 0)?;
        let lead = snapshot.lead_of(snake);
        Some(Self {
            at: Instant::now() + lead.delay,
            to: snapshot.tick.saturating_add(lead.after_delay.into()),
            turns_done: snake.turns_done_after(snapshot.turns_before_connection),
            is_near_obstacle: snapshot.is_near_obstacle(),
        })
    }
}

impl Outage {
    /// Exponential backoff. Without the jitter, all would come back to a restarted server at once.
    fn next_delay(&mut self) -> Duration {
        let delay = self.backoff.mul_f64(rand::random_range(0.5..1.0));
        self.backoff = (2 * self.backoff).min(MAX_BACKOFF);
        delay
    }
}

/// Whether trying again would make no difference.
fn is_final(error: &anyhow::Error) -> bool {
    let reason = snake_cli::refusal_reason(error);
    error.is::<Untrusted>() || reason.is_some_and(|reason| reason != Reason::Unavailable)
}
