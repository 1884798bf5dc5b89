//! One connection, from its first byte to its last. [`ServerConnection`] says what the messages
//! mean, and this carries them to and from a room. Whatever goes wrong here ends only this one.

use std::{net::IpAddr, sync::Arc, time::Duration};

use bytes::{Bytes, BytesMut};
use snake_protocol::{
    Intent, Join, Reason, Refusal, Request, RequestKind, Text, Token, Update, Welcome,
    connection::{ServerConnection, ServerEvent},
    limits::MAX_TO_SERVER,
};
use snake_transport::{Transport, TransportError};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::watch,
    time::{Instant, timeout, timeout_at},
};
use tracing::{debug, info};

use crate::{
    budget::Permit,
    origin::{Arrival, Origin},
    room::{Applicant, LONG_UPDATE_BYTES, Room},
    services::Services,
    session_registry::Registration,
    shared_room::{Evicted, Membership},
    slots::CommandQueue,
    stats::RefusalKind,
};

/// How long a last message gets to reach its client.
const LINGER: Duration = Duration::from_millis(500);

/// Why a session ends.
enum End {
    /// The client left, or has had its answer.
    Done,
    /// The stream closed or broke.
    Lost,
    /// A silent client is as good as lost, but is told in case it can still hear.
    Refused(RefusalKind, Refusal),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.reason.into(), refusal)
    }
}

/// The seat or the place in line of a player whose connection is lost, and who may yet come back.
struct HeldPlace {
    membership: Membership,
    _registration: Registration,
    _permit: Permit,
}

struct Session<S> {
    services: Arc<Services>,
    transport: Transport<S>,
    connection: ServerConnection,
    origin: Origin,
    guessers: Vec<IpAddr>,
    /// While it is in a room.
    registration: Option<Registration>,
    /// The count of its room's frames at the last beat.
    frames_so_far: u64,
    /// Only a client on the server's own machine follows its address.
    network_address: Option<watch::Receiver<Option<Text>>>,
    commands: CommandQueue,
    held_place: Option<Box<HeldPlace>>,
}

/// What a request comes to.
enum Granted {
    Place(Membership),
    Answer(Bytes),
}

pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    services: Arc<Services>,
    stream: S,
    arrival: Arrival,
) {
    let mut session = Session {
        services,
        transport: Transport::new(stream, MAX_TO_SERVER),
        connection: ServerConnection::new(arrival.at.into_std()),
        origin: arrival.origin,
        guessers: arrival.guessers,
        registration: None,
        frames_so_far: 0,
        network_address: None,
        commands: CommandQueue::default(),
        held_place: None,
    };
    let end = match arrival.permit {
        Ok(_permit) => session.run().await,
        Err(refusal) => End::Refused(RefusalKind::Full, refusal),
    };
    session.registration = None;
    let held_place = session.held_place.take();
    // A task keeps room for the largest future that it awaits. This one and `serve_request` are
    // large and brief, so they are boxed.
    Box::pin(session.close(end)).await;
    if let Some(mut place) = held_place {
        place.membership.wait_while_held().await;
    }
}

/// The state machine takes std's time. Asking tokio for it lets tests run on virtual time.
fn now() -> std::time::Instant {
    Instant::now().into_std()
}

impl<S: AsyncRead + AsyncWrite + Unpin> Session<S> {
    async fn run(&mut self) -> End {
        // Before the greeting, so that no password is sent.
        if let Err(refusal) = self.services.admission.check_encryption(self.origin) {
            return End::Refused(RefusalKind::NotEncrypted, refusal);
        }
        let slots = self.services.slots.clone();
        let mut membership = match Box::pin(slots.run(self.serve_request())).await {
            Ok(Granted::Place(membership)) => membership,
            Ok(Granted::Answer(answer)) => {
                let written = Box::pin(self.write_in_pieces(&[answer])).await;
                return written.err().unwrap_or(End::Done);
            }
            Err(end) => return end,
        };
        let end = self.relay(&mut membership).await;
        // What was said before leaving still counts.
        while !self.commands.is_empty() {
            let intent = self.commands.next(&slots).await;
            let _ = self.obey(intent, &membership);
        }
        // A crowd can leave in one moment, too.
        Box::pin(slots.wait()).await;

        let lost = matches!(end, End::Lost | End::Refused(RefusalKind::Silent, _));
        info!(
            room = membership.room.name.as_str(),
            id = membership.handle.id.0,
            lost,
            "left"
        );
        if lost {
            self.held_place = self.hold_place(membership);
        }
        end
    }

    async fn serve_request(&mut self) -> Result<Granted, End> {
        let services = self.services.clone();
        let handshake = services
            .shutdown
            .run_until_cancelled(self.handshake())
            .await;
        let Some(handshake) = handshake else {
            return Err(End::Lost);
        };
        let (request, round_trip) = handshake?;
        self.check_not_banned()?;
        services
            .admission
            .check_request(request.password, self.origin.address, &self.guessers)
            .await?;

        if let RequestKind::Join(join) = &request.kind {
            return self.join(join, round_trip).await.map(Granted::Place);
        }
        let answer = services
            .answer(request.kind, self.origin.address, &self.guessers)
            .await?;
        Ok(Granted::Answer(answer))
    }

    fn check_not_banned(&self) -> Result<(), End> {
        match self
            .services
            .admission
            .sanctions
            .ban_on(self.origin.address)
        {
            Some(ban) => Err(End::Refused(RefusalKind::Banned, ban.refusal())),
            None => Ok(()),
        }
    }

    /// Returns the client's request, and a first round trip.
    async fn handshake(&mut self) -> Result<(Request, Duration), End> {
        let deadline = self.connection.handshake_deadline();
        loop {
            let Ok(message) = timeout_at(deadline.into(), self.transport.read()).await else {
                return Err(End::Refused(
                    RefusalKind::Silent,
                    self.connection.on_timeout(),
                ));
            };
            match self.receive(message)? {
                ServerEvent::Reply(greeting) => self.write(&greeting).await?,
                ServerEvent::Request {
                    request,
                    round_trip,
                } => return Ok((request, round_trip)),
                // These come only after the request.
                ServerEvent::Acknowledged(_) | ServerEvent::Intent(_) => {}
            }
        }
    }

    async fn join(&mut self, join: &Join, round_trip: Duration) -> Result<Membership, End> {
        let sessions = &self.services.sessions;
        let dismissals = &self.services.rooms.dismissals;
        if let Some(why) = join.token.and_then(|token| dismissals.reason_for(token)) {
            return Err(End::Refused(RefusalKind::Removed, why));
        }
        let names = &self.services.protected_names;
        let name_refusal = names.check(join, &self.guessers).await?;
        let applicant = Applicant::new(join, self.origin, Token(rand::random()), name_refusal);
        let mut membership = self.services.rooms.join(&applicant).await?;
        membership.cursor.takes_changes = join.takes_changes;
        self.registration = Some(sessions.register(&membership, &applicant, self.origin));
        // Again, for a ban that has come since and did not find this in the registry.
        self.check_not_banned()?;
        self.frames_so_far = membership.feed.borrow().sequence();
        let handle = membership.handle;
        info!(
            room = membership.room.name.as_str(),
            id = handle.id.0,
            name = join.name.as_str(),
            role = ?join.role,
            address = %self.origin.address,
            via = <&str>::from(self.origin.via),
            "joined"
        );
        membership
            .room
            .with(|room| room.record_round_trip(handle, round_trip));

        let room_time = membership.feed.borrow().room_time;
        let welcome = self.connection.welcome(
            Welcome {
                id: handle.id,
                token: handle.token,
            },
            room_time,
        );
        // If this fails, so will the first read, and the seat is then held as for any lost link.
        let _ = self.write(&welcome).await;
        for update in self.ways_to_join() {
            let _ = self.write(&update.encode()).await;
        }
        Ok(membership)
    }

    /// What a client needs, beyond its own way here, in order to invite others.
    fn ways_to_join(&mut self) -> Vec<Update> {
        let mut updates = Vec::new();
        if self.origin.address.is_loopback() {
            let address = self
                .network_address
                .insert(self.services.network_address.clone());
            updates.extend(address.borrow_and_update().clone().map(Update::Address));
        }
        updates.extend(self.services.web_page.clone().map(Update::WebPage));
        updates.extend(self.services.ssh_port.map(Update::SshPort));
        updates
    }

    fn new_address(&mut self) -> Option<Text> {
        let address = self.network_address.as_mut()?.borrow_and_update();
        address.has_changed().then(|| address.clone())?
    }

    /// Carries beats out and intents in, until there is a reason to stop.
    async fn relay(&mut self, membership: &mut Membership) -> End {
        loop {
            let result = tokio::select! {
                // Messages first, or a run of slow writes could leave them unread. The rate limit
                // keeps them from crowding out beats.
                biased;
                message = self.transport.read(), if !self.commands.is_full() => {
                    self.on_message(message, membership)
                }
                beat = membership.feed.changed() => self.on_beat(beat.is_ok(), membership).await,
                intent = self.commands.next(&self.services.slots) => {
                    self.on_command(intent, membership).await
                }
            };
            if let Err(end) = result {
                return end;
            }
        }
    }

    async fn on_beat(
        &mut self,
        is_room_open: bool,
        membership: &mut Membership,
    ) -> Result<(), End> {
        if !is_room_open {
            return Err(self.explain(Evicted::RoomClosed, membership));
        }
        if let Some(address) = self.new_address() {
            self.write(&Update::Address(address).encode()).await?;
        }
        let parts = {
            let feed = membership.feed.borrow_and_update();
            let may_send = self
                .connection
                .on_beat(feed.room_time, feed.tick(), now())
                .map_err(|refusal| End::Refused(RefusalKind::Silent, refusal))?;
            let new_frames = feed.sequence() - self.frames_so_far;
            self.frames_so_far = feed.sequence();
            let skipped = new_frames.saturating_sub(may_send.into());
            if skipped > 0 {
                self.services.stats.frames_skipped.add(skipped);
            }
            if !may_send {
                return Ok(());
            }
            feed.read(&mut membership.cursor)
        };
        match &parts[..] {
            [only] => self.write(only).await,
            _ => Box::pin(self.write_in_pieces(&parts)).await,
        }
    }

    fn on_message(
        &mut self,
        message: Result<BytesMut, TransportError>,
        membership: &Membership,
    ) -> Result<(), End> {
        let acted = match self.receive(message)? {
            ServerEvent::Intent(Intent::Leave) => return Err(End::Done),
            ServerEvent::Intent(intent) => match self.commands.push_if_costly(intent) {
                // A move that cannot be made needs no answer.
                Some(intent) => {
                    membership.act(|room, member| drop(room.handle_intent(member, intent)))
                }
                None => Ok(()),
            },
            ServerEvent::Acknowledged(beat) => {
                membership.act(|room, member| room.handle_ack(member, beat))
            }
            // These come only in the handshake.
            ServerEvent::Reply(_) | ServerEvent::Request { .. } => Ok(()),
        };
        acted.map_err(|evicted| self.explain(evicted, membership))
    }

    /// The room's refusal is no reason to end the connection.
    async fn on_command(&mut self, intent: Intent, membership: &Membership) -> Result<(), End> {
        let Some(why) = self.obey(intent, membership)? else {
            return Ok(());
        };
        let notice = Update::Notice(why.text);
        self.write(&notice.encode()).await
    }

    /// Returns why it was refused, if it was.
    fn obey(&self, intent: Intent, membership: &Membership) -> Result<Option<Refusal>, End> {
        if let (Intent::Say(_), Some(registration)) = (&intent, &self.registration)
            && let Some(mute) = self
                .services
                .admission
                .sanctions
                .mute_on(registration.speaker())
        {
            return Ok(Some(mute.refusal()));
        }
        let acted = membership.act(|room, member| room.handle_intent(member, intent));
        let obeyed = acted.map_err(|evicted| self.explain(evicted, membership))?;
        Ok(obeyed.err().map(Refusal::from))
    }

    fn receive(&mut self, message: Result<BytesMut, TransportError>) -> Result<ServerEvent, End> {
        match message {
            Ok(message) => Ok(self.connection.receive(&message, now())?),
            Err(TransportError::Unacceptable(why)) => {
                Err(self.connection.on_unacceptable(why).into())
            }
            Err(TransportError::Closed | TransportError::Broken(_)) => Err(End::Lost),
        }
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<(), End> {
        let patience = self.connection.write_timeout();
        match timeout(patience, self.transport.write(bytes)).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) | Err(_) => Err(End::Lost),
        }
    }

    /// For long messages, which a crowd may want at once. No stream then copies more than a piece.
    async fn write_in_pieces(&mut self, parts: &[Bytes]) -> Result<(), End> {
        let slots = self.services.slots.clone();
        let patience = self.connection.write_timeout();
        let writing = async {
            for piece in parts.iter().flat_map(|part| part.chunks(LONG_UPDATE_BYTES)) {
                slots.wait().await;
                self.write(piece).await?;
            }
            Ok(())
        };
        timeout(patience, writing).await.unwrap_or(Err(End::Lost))
    }

    fn explain(&self, evicted: Evicted, membership: &Membership) -> End {
        let dismissals = &self.services.rooms.dismissals;
        if let Some(why) = dismissals.reason_for(membership.handle.token) {
            return End::Refused(RefusalKind::Removed, why);
        }
        End::from(match evicted {
            Evicted::Replaced => {
                Reason::Failed.because("another connection has taken over this seat")
            }
            Evicted::RoomClosed if self.services.shutdown.is_cancelled() => {
                Reason::Unavailable.because("the server has stopped")
            }
            Evicted::RoomClosed => {
                Reason::Unavailable.because("the room closed because of a fault in the server")
            }
        })
    }

    /// If the place cannot be held, the membership is dropped here.
    fn hold_place(&mut self, membership: Membership) -> Option<Box<HeldPlace>> {
        let permit = self
            .services
            .admission
            .held_places
            .try_acquire(self.origin.address)
            .ok()?;
        let is_held = membership.act(Room::hold_place).ok()?;
        if !is_held {
            return None;
        }
        let registration = self.registration.take()?;
        registration.on_connection_lost();
        Some(Box::new(HeldPlace {
            membership,
            _registration: registration,
            _permit: permit,
        }))
    }

    async fn close(mut self, end: End) {
        let End::Refused(kind, refusal) = end else {
            return;
        };
        // That one was counted on arrival, since a door may turn it away with no session.
        if kind != RefusalKind::Full {
            self.services.stats.refusals(kind).add(1);
        }
        debug!(address = %self.origin.address, "refused: {refusal}");
        let last_message = self.connection.refuse(refusal);
        let goodbye = async {
            self.transport.write(&last_message).await?;
            self.transport.close().await
        };
        // If the client is not there to hear it, there is nobody else to tell.
        let _ = timeout(LINGER, goodbye).await;
    }
}
