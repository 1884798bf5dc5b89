//! The client's end of a connection.

use std::time::{Duration, Instant};

use bytes::{Bytes, BytesMut};

use super::acks::AckSchedule;
use crate::{
    changes::Patcher,
    codec::LENGTH_BYTES,
    greeting::{Greeting, VERSION, check_versions},
    invalid::Invalid,
    limits::{HANDSHAKE_TIMEOUT, SILENCE_TIMEOUT},
    request::{Intent, Request, RequestKind},
    seat::{PlayerId, Seat},
    update::{Reason, Refusal, Update},
};

/// No honest answer is this long.
const MAX_ANSWER_BYTES: usize = 2 << 20;
/// A room has stalled when three heartbeats are missed.
const STALL_TIME: Duration = Duration::from_millis(750);
/// After this many stall times in a row, a new connection is a better bet than this one. They are
/// counted, not timed, so that any time spent under Ctrl-Z is only one.
const MAX_STALLS: u32 = 4;

/// After any call, [`Self::poll_transmit`] may have bytes to send and [`Self::deadline`] may have
/// moved. Any error ends the connection.
pub struct ClientConnection {
    state: State,
    deadline: Instant,
    outgoing: BytesMut,
    bytes_received: usize,
    patcher: Patcher,
}

enum State {
    /// The request will follow the server's greeting.
    AwaitingGreeting(Box<Request>),
    /// Any request but a join has an answer.
    ReadingAnswer,
    AwaitingWelcome,
    InRoom(InRoom),
}

struct InRoom {
    id: PlayerId,
    seat: Option<Seat>,
    acks: AckSchedule,
    /// How many stall times have passed since the last beat.
    stalls: u32,
    /// The deadline for the first frame, until that has come.
    first_frame_by: Option<Instant>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ClientError {
    /// No greeting came.
    NotASnakeServer,
    Refused(Refusal),
    Malformed(Invalid),
    NoAnswer,
    EndlessAnswer,
    NoWelcome,
    /// Heartbeats came, but never a frame.
    NoGame,
    /// The room's beats have stopped.
    Silent,
}

impl ClientConnection {
    pub fn new(request: Request, now: Instant) -> Self {
        Self {
            state: State::AwaitingGreeting(Box::new(request)),
            deadline: now + HANDSHAKE_TIMEOUT,
            outgoing: Greeting::HELLO.encode().into(),
            bytes_received: 0,
            patcher: Patcher::default(),
        }
    }

    /// Takes whatever is waiting to be sent.
    pub fn poll_transmit(&mut self) -> Option<Bytes> {
        if self.outgoing.is_empty() {
            return None;
        }
        Some(self.outgoing.split().freeze())
    }

    pub fn send(&mut self, intent: &Intent) {
        self.outgoing.extend_from_slice(&intent.encode());
    }

    /// The update in a message. There is none in a greeting, or in a message that is unknown.
    pub fn receive(&mut self, message: &[u8], now: Instant) -> Result<Option<Update>, ClientError> {
        self.bytes_received = self
            .bytes_received
            .saturating_add(LENGTH_BYTES + message.len());
        if let State::AwaitingGreeting(request) = &self.state {
            check_greeting(message)?;
            self.outgoing.extend_from_slice(&request.encode());
            self.state = match request.kind {
                RequestKind::Join(_) => State::AwaitingWelcome,
                _ => State::ReadingAnswer,
            };
            self.deadline = now + SILENCE_TIMEOUT;
            return Ok(None);
        }
        let update = self.decode_with(message, Update::decode)?;
        self.receive_decoded(&update, now)?;
        match update {
            Update::Unknown => Ok(None),
            known => Ok(Some(known)),
        }
    }

    /// This and [`Self::receive_decoded`] are the halves of [`Self::receive`], for a caller who shares
    /// the work of decoding between connections. A patch is first made whole.
    pub fn decode_with<T>(
        &mut self,
        message: &[u8],
        decode: impl FnOnce(&[u8]) -> Result<T, Invalid>,
    ) -> Result<T, ClientError> {
        let whole = self.patcher.expand(message);
        whole.and_then(decode).map_err(ClientError::Malformed)
    }

    pub fn receive_decoded(&mut self, update: &Update, now: Instant) -> Result<(), ClientError> {
        if let Update::Refusal(refusal) = update {
            return Err(ClientError::Refused(refusal.clone()));
        }
        match (&mut self.state, update) {
            (State::AwaitingGreeting(_), _) => return Err(ClientError::NotASnakeServer),

            (State::ReadingAnswer, _) if self.bytes_received >= MAX_ANSWER_BYTES => {
                return Err(ClientError::EndlessAnswer);
            }
            (State::ReadingAnswer, _) => self.deadline = now + SILENCE_TIMEOUT,

            (State::AwaitingWelcome, Update::Welcome(welcome)) => {
                let acks = AckSchedule::default();
                self.state = State::InRoom(InRoom {
                    id: welcome.id,
                    seat: None,
                    acks,
                    stalls: 0,
                    first_frame_by: Some(now + SILENCE_TIMEOUT),
                });
                self.deadline = now + STALL_TIME;
            }
            (State::AwaitingWelcome, Update::Unknown) => {}
            (State::AwaitingWelcome, _) => return Err(ClientError::NoWelcome),

            (State::InRoom(room), Update::Roster(players)) => {
                let you = players.iter().find(|player| player.id == room.id);
                room.seat = you.map(|player| player.seat);
            }
            (State::InRoom(room), beat) if beat.is_beat() => {
                if matches!(beat, Update::Frame(_)) {
                    room.first_frame_by = None;
                } else if room.first_frame_by.is_some_and(|deadline| now >= deadline) {
                    return Err(ClientError::NoGame);
                }
                room.stalls = 0;
                self.deadline = now + STALL_TIME;
                if let Some(count) = room.acks.on_beat(room.seat.is_some(), now) {
                    self.send(&Intent::Ack(count));
                }
            }
            (State::InRoom(_), _) => {}
        }
        Ok(())
    }

    /// When to call [`Self::on_timeout`], if no message has moved it by then.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// If this is no error, the room has stalled but is still worth waiting for.
    pub fn on_timeout(&mut self, now: Instant) -> Result<(), ClientError> {
        let room = match &mut self.state {
            State::AwaitingGreeting(_) => return Err(ClientError::NotASnakeServer),
            State::ReadingAnswer | State::AwaitingWelcome => return Err(ClientError::NoAnswer),
            State::InRoom(room) => room,
        };
        room.stalls += 1;
        if room.stalls >= MAX_STALLS {
            return Err(ClientError::Silent);
        }
        self.deadline = now + STALL_TIME;
        Ok(())
    }

    /// Our seat, according to the latest roster.
    pub fn seat(&self) -> Option<Seat> {
        match &self.state {
            State::InRoom(room) => room.seat,
            _ => None,
        }
    }

    pub fn bytes_received(&self) -> usize {
        self.bytes_received
    }
}

/// Fails unless this is the greeting of a server that will go on, in our version.
pub fn check_greeting(message: &[u8]) -> Result<(), ClientError> {
    let greeting = Greeting::decode(message).ok_or(ClientError::NotASnakeServer)?;
    check_versions(greeting.version, VERSION).map_err(ClientError::Refused)?;
    match greeting.refusal {
        Some(why) => Err(ClientError::Refused(Reason::Unavailable.because(why))),
        None => Ok(()),
    }
}
