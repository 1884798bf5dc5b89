//! Beats sent and not yet acknowledged. They give a connection's round trips and its flow control.

use std::{collections::VecDeque, time::Duration};

use snake_protocol::{Invalid, limits::BEAT_WINDOW, require};
use tokio::time::Instant;

#[derive(Default)]
pub struct Receipts {
    acknowledged: u32,
    /// When each of the others was sent, oldest first.
    outstanding: VecDeque<Instant>,
}

impl Receipts {
    /// Counts a beat as sent, unless the client is too far behind to be sent one. The kernel would
    /// take half an hour of frames for a client that has stopped reading before it said so.
    pub fn admit(&mut self) -> bool {
        let open = self.outstanding.len() < BEAT_WINDOW;
        if open {
            self.outstanding.push_back(Instant::now());
        }
        open
    }

    /// The round trip of the newest beat that this acknowledges, if it acknowledges any.
    pub fn acknowledge(&mut self, count: u32) -> Result<Option<Duration>, Invalid> {
        let new = count.wrapping_sub(self.acknowledged) as usize;
        require!(
            new <= self.outstanding.len(),
            "an acknowledgement is for a beat that was not sent"
        );
        self.acknowledged = count;
        Ok(self
            .outstanding
            .drain(..new)
            .next_back()
            .map(|sent| sent.elapsed()))
    }
}
