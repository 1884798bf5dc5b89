//! One connection, from its greeting to its end. Whatever goes wrong here ends only this one.

use std::{net::IpAddr, sync::Arc, time::Duration};

use snake_protocol::{
    Ask, Intent, Invalid, Join, Reason, Refusal, Request, Update, Wire, WireError,
    codec::{self, Greeting, VERSION},
    limits::{DROP_AFTER, HELLO_TIME, MAX_TO_SERVER},
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    time::{Instant, timeout, timeout_at},
};
use tracing::{debug, info};

use super::{Rate, receipts::Receipts};
use crate::{Server, lobby::Place};

/// What a client may send, not counting acknowledgements of new beats.
const MESSAGES: Rate = Rate {
    burst: 100,
    interval: Duration::from_millis(10),
};
/// How long a last message gets to reach its client.
const LINGER: Duration = Duration::from_millis(500);

/// Why a session ends.
enum End {
    /// The client left, or has had its answer.
    Done,
    Lost,
    Silent,
    Refused(Refusal),
    /// Refused before the two ends had agreed on a protocol.
    TurnedAway(Greeting),
}

impl From<WireError> for End {
    fn from(error: WireError) -> Self {
        match error {
            WireError::Junk(invalid) => invalid.into(),
            WireError::Closed | WireError::Broken(_) => Self::Lost,
        }
    }
}

impl From<Invalid> for End {
    fn from(invalid: Invalid) -> Self {
        Self::Refused(Reason::Failed.because(invalid))
    }
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

struct Session<S> {
    server: Arc<Server>,
    wire: Wire<S>,
    address: IpAddr,
}

pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    server: Arc<Server>,
    stream: S,
    address: IpAddr,
) {
    let mut session = Session {
        server: server.clone(),
        wire: Wire::new(stream, MAX_TO_SERVER),
        address,
    };
    let mut held = None;
    let end = match server.gate.enter(address) {
        Ok(_pass) => session.run(&mut held).await,
        Err(why) => End::TurnedAway(Greeting::refuse(why)),
    };
    // Seats held for an address are limited like its connections, or it could take them all.
    let hold = held.as_ref().and_then(|_| server.holds.enter(address).ok());
    session.finish(end).await;
    if let Some(mut place) = held {
        let waiting = |place: &Place| {
            place
                .room
                .lock()
                .is_some_and(|room| room.honours(place.ticket))
        };
        while hold.is_some() && waiting(&place) && place.feed.changed().await.is_ok() {}
        place
            .room
            .lock()
            .into_iter()
            .for_each(|mut room| room.leave(place.ticket));
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Session<S> {
    /// Leaves in `held` the place of a player who may yet come back.
    async fn run(&mut self, held: &mut Option<Place>) -> End {
        // Boxed, so that a session does not carry the space for its first moments for its whole life.
        let (mut place, round_trip) = match Box::pin(self.open()).await {
            Ok(joined) => joined,
            Err(end) => return end,
        };
        let Err(end) = self.relay(&mut place, round_trip).await;
        let Some(mut room) = place.room.lock() else {
            return end;
        };
        let lost = matches!(end, End::Lost | End::Silent);
        info!(
            room = room.info().name.as_str(),
            id = place.ticket.id.0,
            lost,
            "left"
        );
        let keeps_seat = lost && room.hold_seat(place.ticket);
        if !keeps_seat {
            room.leave(place.ticket);
        }
        drop(room);
        // Now, so that a list of scores asked for next has this run in it.
        self.server.record_runs(&place.room);
        *held = keeps_seat.then_some(place);
        end
    }

    /// Takes a connection as far as a room, or else answers its question and ends it.
    async fn open(&mut self) -> Result<(Place, Duration), End> {
        let server = self.server.clone();
        let hello = server.stopping.run_until_cancelled(self.hello()).await;
        let (request, round_trip) = hello.ok_or(End::Lost)??;
        if !server.requests.spend(self.address) {
            return Err(Reason::Unavailable
                .because("your address makes too many requests; slow down")
                .into());
        }
        server
            .check_password(request.password, self.address)
            .await?;
        let answer = match request.ask {
            Ask::Join(join) => return Ok((self.join(&join)?, round_trip)),
            Ask::Knock => codec::encode_answer([]),
            Ask::Rooms => {
                codec::encode_answer(server.lobby.list(&server).into_iter().map(Update::Listing))
            }
            Ask::Scores => server.scores.list().await?,
            Ask::Saved(key, command) => {
                codec::encode_answer(server.saved.run(key, command, self.address).await?)
            }
        };
        self.write(&answer).await?;
        Err(End::Done)
    }

    /// The request follows our greeting, so the time between them is a first round trip.
    async fn hello(&mut self) -> Result<(Request, Duration), End> {
        let turn_away = |why: String| End::TurnedAway(Greeting::refuse(why));
        let deadline = Instant::now() + HELLO_TIME;
        let too_slow = || format!("no request came within {HELLO_TIME:?} of connecting; try again");
        match timeout_at(deadline, self.wire.greeting())
            .await
            .map_err(|_| turn_away(too_slow()))?
        {
            Ok(Greeting {
                version: VERSION, ..
            }) => {}
            Ok(Greeting { version, .. }) => {
                let versions = format!(
                    "the server speaks version {VERSION} of the protocol and the client {version}"
                );
                return Err(turn_away(format!("{versions}; upgrade the older one")));
            }
            Err(WireError::Junk(_)) => {
                return Err(turn_away("this is a Snake server; use snake-client".into()));
            }
            Err(error) => return Err(error.into()),
        }
        let greeted = Instant::now();
        self.wire.write(&Greeting::HELLO.encode()).await?;
        let request = timeout_at(deadline, self.wire.receive()).await;
        Ok((
            request.map_err(|_| Reason::Unavailable.because(too_slow()))??,
            greeted.elapsed(),
        ))
    }

    fn join(&self, join: &Join) -> Result<Place, Refusal> {
        let place = self.server.lobby.join(&self.server, join)?;
        if let Some(room) = place.room.lock() {
            let (room, id, name) = (
                room.info().name.as_str(),
                place.ticket.id.0,
                join.name.as_str(),
            );
            info!(room, id, name, role = ?join.role, address = %self.address, "joined");
        }
        Ok(place)
    }

    /// Carries beats out and intentions in, until there is a reason to stop.
    async fn relay(
        &mut self,
        place: &mut Place,
        first_trip: Duration,
    ) -> Result<std::convert::Infallible, End> {
        let Place {
            room,
            ticket,
            feed,
            cursor,
        } = place;
        let (ticket, server) = (*ticket, self.server.clone());
        let closed = || match server.stopping.is_cancelled() {
            true => Reason::Unavailable.because("the server has stopped"),
            false => {
                Reason::Unavailable.because("the room closed because of a fault in the server")
            }
        };
        room.lock()
            .ok_or_else(closed)?
            .record_round_trip(ticket, first_trip);
        self.write(&codec::encode(&Update::Welcome {
            id: ticket.id,
            token: ticket.token,
        }))
        .await?;

        let (mut receipts, mut allowance) = (Receipts::default(), Instant::now());
        let mut heard_at = feed.borrow().clock;
        loop {
            tokio::select! {
                biased;
                beat = feed.changed() => {
                    beat.map_err(|_| closed())?;
                    if feed.borrow().clock - heard_at > DROP_AFTER {
                        return Err(End::Silent);
                    }
                    if receipts.admit() {
                        let bytes = feed.borrow_and_update().read(cursor);
                        self.write(&bytes).await?;
                    }
                }
                intent = self.wire.receive() => {
                    let (intent, mut round_trip) = (intent?, None);
                    match intent {
                        Intent::Leave => return Err(End::Done),
                        Intent::Ack(count) => round_trip = receipts.acknowledge(count)?,
                        _ => {}
                    }
                    if round_trip.is_none() && !MESSAGES.spend(&mut allowance) {
                        return Err(Reason::Failed.because("the client sent over 100 messages a second; send fewer").into());
                    }
                    heard_at = feed.borrow().clock;
                    let mut room = room.lock().ok_or_else(closed)?;
                    if !room.act(ticket, intent) {
                        return Err(Reason::Failed.because("another connection has taken over this seat").into());
                    }
                    round_trip.into_iter().for_each(|time| room.record_round_trip(ticket, time));
                }
            }
        }
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<(), End> {
        Ok(timeout(DROP_AFTER, self.wire.write(bytes))
            .await
            .map_err(|_| End::Lost)??)
    }

    async fn finish(mut self, end: End) {
        let last_words = match end {
            End::Done | End::Lost => return,
            End::Silent => {
                let why = format!("the server heard nothing for {DROP_AFTER:?}");
                codec::encode(&Update::Refusal(Reason::Unavailable.because(why)))
            }
            End::TurnedAway(greeting) => greeting.encode(),
            End::Refused(refusal) => {
                debug!(address = %self.address, "refused: {refusal}");
                codec::encode(&Update::Refusal(refusal))
            }
        };
        let farewell = async move {
            self.wire.write(&last_words).await.ok()?;
            self.wire.close().await.ok()
        };
        // If the client is not there to hear it, there is nobody else to tell.
        let _ = Box::pin(timeout(LINGER, farewell)).await;
    }
}
