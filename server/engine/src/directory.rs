//! Who is in a room, anywhere on the server, and how the host turns them out.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use snake_protocol::{Name, Refusal, Role, Token, limits::SEAT_HOLD};
use tokio::time::Instant;

use crate::{
    Origin,
    admission::lock,
    room::MemberHandle,
    shared_room::{Membership, SharedRoom},
};

#[derive(Default)]
pub struct Directory {
    visitors: Arc<Mutex<Visitors>>,
    /// By token, for a client that missed being told and reconnects. Old ones go as new ones come.
    dismissed: Mutex<HashMap<[u8; 16], (Instant, Refusal)>>,
}

#[derive(Default)]
struct Visitors {
    by_number: HashMap<u64, Arc<Visitor>>,
    next_number: u64,
}

pub struct Visitor {
    pub room: Arc<SharedRoom>,
    handle: MemberHandle,
    pub role: Role,
    pub origin: Origin,
    /// False while only its seat is being held.
    is_connected: AtomicBool,
    dismissal: OnceLock<Refusal>,
}

/// A session's entry. Dropping it takes that out.
pub struct Registration {
    visitors: Arc<Mutex<Visitors>>,
    number: u64,
    visitor: Arc<Visitor>,
}

impl Directory {
    pub fn register(&self, membership: &Membership, role: Role, origin: Origin) -> Registration {
        let visitor = Arc::new(Visitor {
            room: membership.room.clone(),
            handle: membership.handle,
            role,
            origin,
            is_connected: AtomicBool::new(true),
            dismissal: OnceLock::new(),
        });
        let mut visitors = lock(&self.visitors);
        let number = visitors.next_number;
        visitors.next_number += 1;
        visitors.by_number.insert(number, visitor.clone());
        Registration {
            visitors: self.visitors.clone(),
            number,
            visitor,
        }
    }

    pub fn visitors(&self) -> Vec<Arc<Visitor>> {
        lock(&self.visitors).by_number.values().cloned().collect()
    }

    /// They are out of their rooms at once, and each session tells its client when it next hears from it.
    pub fn dismiss(&self, visitors: &[Arc<Visitor>], why: &Refusal) {
        let now = Instant::now();
        let mut dismissed = lock(&self.dismissed);
        dismissed.retain(|_, (when, _)| now - *when < 2 * SEAT_HOLD);
        for visitor in visitors {
            visitor.dismissal.get_or_init(|| why.clone());
            visitor.room.with(|room| room.leave(visitor.handle));
            dismissed.insert(visitor.handle.token.0, (now, why.clone()));
        }
    }

    pub fn dismissal_of(&self, token: Token) -> Option<Refusal> {
        let dismissed = lock(&self.dismissed);
        dismissed.get(&token.0).map(|(_, why)| why.clone())
    }
}

impl Visitor {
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
        self.visitor.dismissal.get()
    }

    pub fn on_connection_lost(&self) {
        self.visitor.is_connected.store(false, Relaxed);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.visitors).by_number.remove(&self.number);
    }
}
