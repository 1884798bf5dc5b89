//! The server's end of a connection.

use std::time::{Duration, Instant};

use bytes::Bytes;

use super::acks::{AckWindow, Acknowledged};
use crate::{
    greeting::{Greeting, VERSION, check_versions},
    invalid::Invalid,
    limits::{ACK_WINDOW, HANDSHAKE_TIMEOUT, SILENCE_TIMEOUT},
    rate::{Rate, RateLimiter},
    request::{Intent, Request},
    tick::Tick,
    update::{Reason, Refusal, Update, Welcome},
};

/// What a client may send, not counting acknowledgements of new beats.
const MESSAGE_RATE: Rate = Rate {
    burst: 100,
    interval: Duration::from_millis(10),
};

/// Any method that gives a [`Refusal`] has ended the connection: all that is left is to send
/// [`Self::refuse`].
pub struct ServerConnection {
    state: State,
    opened_at: Instant,
    window: AckWindow,
    messages: RateLimiter,
    /// Each beat allows one `TurnsSent` beyond the rate, which a fast room would otherwise pass.
    free_marks: usize,
    /// Silence is measured on the room's clock, which stops if the server stalls. These are its
    /// readings at the last beat, and when the client last acknowledged a new one. Nothing else
    /// shows that it is still reading.
    room_time: Duration,
    heard_at: Duration,
}

enum State {
    AwaitingGreeting,
    AwaitingRequest { greeted_at: Instant },
    Open,
}

/// What a message from the client comes to.
#[derive(Debug, PartialEq)]
pub enum ServerEvent {
    /// These bytes are to be sent back.
    Reply(Bytes),
    /// The end of the handshake. The request follows our greeting, so the time between them is a
    /// first round trip.
    Request {
        request: Request,
        round_trip: Duration,
    },
    /// An acknowledgement of a new beat.
    Acknowledged(Acknowledged),
    Intent(Intent),
}

impl ServerConnection {
    pub fn new(now: Instant) -> Self {
        Self {
            state: State::AwaitingGreeting,
            opened_at: now,
            window: AckWindow::default(),
            messages: RateLimiter::new(MESSAGE_RATE, now),
            free_marks: 0,
            room_time: Duration::ZERO,
            heard_at: Duration::ZERO,
        }
    }

    pub fn receive(&mut self, message: &[u8], now: Instant) -> Result<ServerEvent, Refusal> {
        match self.state {
            State::AwaitingGreeting => self.receive_greeting(message, now),
            State::AwaitingRequest { greeted_at } => {
                let request = Request::decode(message).map_err(protocol_error)?;
                self.state = State::Open;
                Ok(ServerEvent::Request {
                    request,
                    round_trip: now - greeted_at,
                })
            }
            State::Open => self.receive_intent(message, now),
        }
    }

    fn receive_greeting(&mut self, message: &[u8], now: Instant) -> Result<ServerEvent, Refusal> {
        let greeting = Greeting::decode(message).ok_or_else(not_a_snake_client)?;
        check_versions(VERSION, greeting.version)?;
        self.state = State::AwaitingRequest { greeted_at: now };
        Ok(ServerEvent::Reply(Greeting::HELLO.encode()))
    }

    fn receive_intent(&mut self, message: &[u8], now: Instant) -> Result<ServerEvent, Refusal> {
        let intent = Intent::decode(message).map_err(protocol_error)?;
        if let Intent::Ack(count) = intent
            && let Some(beat) = self
                .window
                .acknowledge(count, now)
                .map_err(protocol_error)?
        {
            self.heard_at = self.room_time;
            return Ok(ServerEvent::Acknowledged(beat));
        }
        if matches!(intent, Intent::TurnsSent(_)) && self.free_marks > 0 {
            self.free_marks -= 1;
        } else if intent != Intent::Leave && !self.messages.try_acquire(now) {
            let text = "the client sent over 100 messages a second; send fewer";
            return Err(Reason::Failed.because(text));
        }
        Ok(ServerEvent::Intent(intent))
    }

    /// The refusal for a message that could not be read.
    pub fn on_unacceptable(&self, why: Invalid) -> Refusal {
        match self.state {
            State::AwaitingGreeting => {
                let Refusal { reason, text } = not_a_snake_client();
                reason.because(format!("{text} ({why})"))
            }
            State::AwaitingRequest { .. } | State::Open => protocol_error(why),
        }
    }

    /// When to call [`Self::on_timeout`], if the request has not come by then.
    pub fn handshake_deadline(&self) -> Instant {
        self.opened_at + HANDSHAKE_TIMEOUT
    }

    pub fn on_timeout(&self) -> Refusal {
        Reason::Unavailable.because(format!(
            "no request came within {HANDSHAKE_TIMEOUT:?} of connecting; try again"
        ))
    }

    /// The bytes that answer a join. Beats may follow them.
    pub fn welcome(&mut self, welcome: Welcome, room_time: Duration) -> Bytes {
        self.room_time = room_time;
        self.heard_at = room_time;
        Update::Welcome(welcome).encode()
    }

    /// Whether the client is to be sent the room's latest beat, or is so far behind that it skips
    /// this one. Fails if the client has been silent for too long.
    pub fn on_beat(
        &mut self,
        room_time: Duration,
        tick: Tick,
        now: Instant,
    ) -> Result<bool, Refusal> {
        self.room_time = room_time;
        if room_time - self.heard_at > SILENCE_TIMEOUT {
            let text = format!("the server heard nothing for {SILENCE_TIMEOUT:?}");
            return Err(Reason::Unavailable.because(text));
        }
        self.free_marks = ACK_WINDOW.min(self.free_marks + 1);
        Ok(self.window.try_send(tick, now))
    }

    /// How long a write may wait for the client: what is left of the time that it may be silent.
    pub fn write_timeout(&self) -> Duration {
        SILENCE_TIMEOUT.saturating_sub(self.room_time - self.heard_at)
    }

    /// The last bytes to send, in a form that the client can read at this point.
    pub fn refuse(&self, refusal: Refusal) -> Bytes {
        match self.state {
            State::AwaitingGreeting => Greeting::refusing(refusal.text).encode(),
            State::AwaitingRequest { .. } | State::Open => Update::Refusal(refusal).encode(),
        }
    }
}

fn protocol_error(why: Invalid) -> Refusal {
    Reason::Failed.because(why)
}

fn not_a_snake_client() -> Refusal {
    Reason::Failed.because("this is a Snake server; use snake-client")
}
