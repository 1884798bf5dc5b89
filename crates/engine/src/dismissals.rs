//! The tokens of those who have been removed, by the host or by a room's owner. A client that
//! missed being told is told when it reconnects.

use std::{collections::HashMap, sync::Mutex};

use snake_protocol::{Refusal, Token, limits::LONG_HOLD};
use tokio::time::Instant;

use crate::{budget::lock, room::Digest};

#[derive(Default)]
pub struct Dismissals(Mutex<HashMap<Digest, (Instant, Refusal)>>);

impl Dismissals {
    pub fn add(&self, token: Digest, why: Refusal) {
        let mut by_token = lock(&self.0);
        // Before the map grows, it forgets the clients that must have stopped trying.
        if by_token.len() == by_token.capacity() {
            by_token.retain(|_, (when, _)| when.elapsed() < 2 * LONG_HOLD);
        }
        by_token.insert(token, (Instant::now(), why));
    }

    pub fn reason_for(&self, token: Token) -> Option<Refusal> {
        let by_token = lock(&self.0);
        let (_, why) = by_token.get(&Digest::of_token(token))?;
        Some(why.clone())
    }
}
