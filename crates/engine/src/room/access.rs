//! Who the owner has shut out of a room, by locking it or by removing them.

use std::collections::{HashSet, VecDeque};

use snake_protocol::{Name, PlayerId, Reason, Refusal, Token};

/// Tokens are kept only to stop a client from reconnecting by itself, which it gives up on soon.
const MAX_KICKED: usize = 64;

#[derive(Default)]
pub struct Access {
    lock: Option<Lock>,
    kicked: VecDeque<Token>,
}

struct Lock {
    /// The keys of the names that may leave and come back.
    players: HashSet<String>,
    newest_id: PlayerId,
}

impl Access {
    pub fn lock<'a>(&mut self, players: impl Iterator<Item = &'a Name>, newest_id: PlayerId) {
        self.lock.get_or_insert_with(|| Lock {
            players: players.map(Name::key).collect(),
            newest_id,
        });
    }

    pub fn unlock(&mut self) {
        self.lock = None;
    }

    pub fn is_locked(&self) -> bool {
        self.lock.is_some()
    }

    pub fn admits_player(&self, name: &Name) -> bool {
        let lock = self.lock.as_ref();
        lock.is_none_or(|lock| lock.players.contains(&name.key()))
    }

    /// Anyone may watch a locked room, so that a wall screen can reconnect, but only in silence.
    pub fn lets_spectator_chat(&self, id: PlayerId) -> bool {
        self.lock.as_ref().is_none_or(|lock| id <= lock.newest_id)
    }

    pub fn on_kicked(&mut self, token: Token) {
        if self.kicked.len() == MAX_KICKED {
            self.kicked.pop_front();
        }
        self.kicked.push_back(token);
    }

    pub fn forget_player(&mut self, name: &Name) {
        if let Some(lock) = &mut self.lock {
            lock.players.remove(&name.key());
        }
    }

    /// Fails for the token of someone who has been removed.
    pub fn check_token(&self, token: Token) -> Result<(), Refusal> {
        if self.kicked.contains(&token) {
            return Err(Reason::Failed.because("the room's owner has removed you"));
        }
        Ok(())
    }
}
