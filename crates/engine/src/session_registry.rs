//! Every session that is in a room, and how the host ends one.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use snake_protocol::{Name, Refusal, Role, Token, limits::LONG_HOLD};
use tokio::time::Instant;

use crate::{
    budget::lock,
    origin::Origin,
    room::MemberHandle,
    shared_room::{Membership, SharedRoom},
};

#[derive(Default)]
pub struct SessionRegistry {
    entries: Arc<Mutex<Entries>>,
    /// By token, for a client that missed being told and reconnects. Old ones go as new ones come.
    dismissed: Mutex<HashMap<[u8; 16], (Instant, Refusal)>>,
}

#[derive(Default)]
struct Entries {
    by_number: HashMap<u64, Arc<SessionEntry>>,
    next_number: u64,
}

pub struct SessionEntry {
    pub room: Arc<SharedRoom>,
    handle: MemberHandle,
    pub role: Role,
    pub origin: Origin,
    /// False while only its place is being held.
    is_connected: AtomicBool,
    dismissal: OnceLock<Refusal>,
}

/// A session's entry. Dropping it takes that out.
pub struct Registration {
    entries: Arc<Mutex<Entries>>,
    number: u64,
    entry: Arc<SessionEntry>,
}

impl SessionRegistry {
    pub fn register(&self, membership: &Membership, role: Role, origin: Origin) -> Registration {
        let entry = Arc::new(SessionEntry {
            room: membership.room.clone(),
            handle: membership.handle,
            role,
            origin,
            is_connected: AtomicBool::new(true),
            dismissal: OnceLock::new(),
        });
        let mut entries = lock(&self.entries);
        let number = entries.next_number;
        entries.next_number += 1;
        entries.by_number.insert(number, entry.clone());
        Registration {
            entries: self.entries.clone(),
            number,
            entry,
        }
    }

    pub fn all(&self) -> Vec<Arc<SessionEntry>> {
        lock(&self.entries).by_number.values().cloned().collect()
    }

    /// They are out of their rooms at once, and each session tells its client when it next hears from it.
    pub fn dismiss(&self, entries: &[Arc<SessionEntry>], why: &Refusal) {
        let now = Instant::now();
        let mut dismissed = lock(&self.dismissed);
        dismissed.retain(|_, (when, _)| now - *when < 2 * LONG_HOLD);
        for entry in entries {
            entry.dismissal.get_or_init(|| why.clone());
            entry.room.with(|room| room.leave(entry.handle));
            dismissed.insert(entry.handle.token.0, (now, why.clone()));
        }
    }

    pub fn dismissal_of(&self, token: Token) -> Option<Refusal> {
        let dismissed = lock(&self.dismissed);
        dismissed.get(&token.0).map(|(_, why)| why.clone())
    }
}

impl SessionEntry {
    /// As the room shows it. None once they are out of the room.
    pub fn name(&self) -> Option<Name> {
        self.room.with(|room| room.name_of(self.handle))?
    }

    pub fn is_connected(&self) -> bool {
        self.is_connected.load(Relaxed)
    }
}

impl Registration {
    pub fn dismissal(&self) -> Option<&Refusal> {
        self.entry.dismissal.get()
    }

    pub fn on_connection_lost(&self) {
        self.entry.is_connected.store(false, Relaxed);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.entries).by_number.remove(&self.number);
    }
}
