//! A lock on a room: who was there when it was locked.

use std::collections::HashSet;

use snake_protocol::PlayerId;

use super::{identity::Identity, members::Members};

pub struct Lock {
    /// Those who may leave and come back.
    pub players: HashSet<Identity>,
    newest_id: PlayerId,
}

impl Lock {
    pub fn around(members: &Members) -> Self {
        let here = members.all().map(|player| player.identity);
        let in_match = members.departed.in_match().map(|record| record.identity);
        Self {
            players: here.chain(in_match).collect(),
            newest_id: members.newest_id(),
        }
    }

    /// Anyone may watch a locked room, so that a wall screen can reconnect, but only in silence.
    pub fn lets_spectator_chat(&self, id: PlayerId) -> bool {
        id <= self.newest_id
    }
}
