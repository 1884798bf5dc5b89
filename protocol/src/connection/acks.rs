//! Acknowledgements of beats. They give the server its flow control and its round-trip times.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use crate::{
    invalid::{Invalid, require},
    limits::ACK_WINDOW,
    tick::Tick,
};

/// A little under the heartbeat, so that every heartbeat is answered.
const PLAYER_INTERVAL: Duration = Duration::from_millis(240);
const SPECTATOR_INTERVAL: Duration = Duration::from_millis(990);
/// Well inside the server's window, however fast the room ticks.
const MAX_UNACKNOWLEDGED: u32 = 10;
/// A new player answers each of this many beats, so that the lead is right by the first move.
const EAGER_BEATS: u32 = 10;

/// The client's half: which beats to acknowledge. The server times round trips by them, so an
/// acknowledgement only ever goes out as a beat comes in.
#[derive(Default)]
pub struct AckSchedule {
    received: u32,
    acknowledged: u32,
    last_sent: Option<Instant>,
}

impl AckSchedule {
    /// Counts a beat, and returns the count to acknowledge if that is due.
    pub fn on_beat(&mut self, seated: bool, now: Instant) -> Option<u32> {
        self.received = self.received.wrapping_add(1);
        if !self.is_due(seated, now) {
            return None;
        }
        self.acknowledged = self.received;
        self.last_sent = Some(now);
        Some(self.received)
    }

    fn is_due(&self, seated: bool, now: Instant) -> bool {
        let interval = if seated {
            PLAYER_INTERVAL
        } else {
            SPECTATOR_INTERVAL
        };
        let is_new_player = seated && self.received <= EAGER_BEATS;
        let is_time = self.last_sent.is_none_or(|sent| now - sent >= interval);
        let unacknowledged = self.received.wrapping_sub(self.acknowledged);
        is_new_player || is_time || unacknowledged >= MAX_UNACKNOWLEDGED
    }
}

/// The server's half: the beats that have been sent and not yet acknowledged.
#[derive(Default)]
pub struct AckWindow {
    acknowledged: u32,
    /// The others, oldest first.
    in_flight: VecDeque<SentBeat>,
}

struct SentBeat {
    at: Instant,
    tick: Tick,
}

/// What an acknowledgement says of the newest beat that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Acknowledged {
    /// The client has the frame of this tick.
    pub tick: Tick,
    pub round_trip: Duration,
}

impl AckWindow {
    /// Counts a beat as sent, unless the client is too far behind to be sent one. The kernel would
    /// take half an hour of frames for a client that has stopped reading before it said so.
    pub fn try_send(&mut self, tick: Tick, now: Instant) -> bool {
        if self.in_flight.len() >= ACK_WINDOW {
            return false;
        }
        self.in_flight.push_back(SentBeat { at: now, tick });
        true
    }

    /// None if it covers no new beat.
    pub fn acknowledge(
        &mut self,
        count: u32,
        now: Instant,
    ) -> Result<Option<Acknowledged>, Invalid> {
        let newly_acknowledged = count.wrapping_sub(self.acknowledged) as usize;
        require!(
            newly_acknowledged <= self.in_flight.len(),
            "an acknowledgement is for a beat that was not sent"
        );
        self.acknowledged = count;
        let newest = self.in_flight.drain(..newly_acknowledged).next_back();
        Ok(newest.map(|sent| Acknowledged {
            tick: sent.tick,
            round_trip: now - sent.at,
        }))
    }
}
