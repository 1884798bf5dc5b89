//! Every session that is in a room, and how the host ends one.

use std::{
    collections::{HashMap, VecDeque},
    net::IpAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use snake_protocol::{Name, Refusal, Role};
use tokio::time::Instant;

use crate::{
    budget::lock,
    origin::Origin,
    room::{Applicant, Digest, MemberHandle},
    shared_room::{Membership, SharedRoom},
};

/// Those who have left are remembered for this long, so that the host can still ban or mute them.
const MEMORY: Duration = Duration::from_hours(1);
const MAX_REMEMBERED: usize = 20_000;

#[derive(Default)]
pub struct SessionRegistry {
    entries: Arc<Mutex<Entries>>,
}

#[derive(Default)]
struct Entries {
    by_number: HashMap<u64, Arc<SessionEntry>>,
    next_number: u64,
    /// Oldest first.
    gone: VecDeque<(Instant, Person)>,
}

#[derive(Clone)]
pub struct Person {
    /// Their room showed this name.
    pub name: Name,
    pub room: Name,
    pub address: IpAddr,
    pub speaker: Digest,
}

pub struct SessionEntry {
    pub room: Arc<SharedRoom>,
    handle: MemberHandle,
    pub role: Role,
    pub origin: Origin,
    pub person: Person,
    /// False while only its place is being held.
    is_connected: AtomicBool,
}

/// A session's entry. Dropping it takes that out.
pub struct Registration {
    entries: Arc<Mutex<Entries>>,
    number: u64,
    entry: Arc<SessionEntry>,
}

impl SessionRegistry {
    pub fn register(
        &self,
        membership: &Membership,
        applicant: &Applicant,
        origin: Origin,
    ) -> Registration {
        let name = membership.act(|room, member| room.name_of(member));
        let person = Person {
            name: name
                .ok()
                .flatten()
                .unwrap_or(applicant.profile.given_name.clone()),
            room: membership.room.name.clone(),
            address: origin.address,
            speaker: applicant.profile.speaker,
        };
        let entry = Arc::new(SessionEntry {
            room: membership.room.clone(),
            handle: membership.handle,
            role: applicant.join.role,
            origin,
            person,
            is_connected: AtomicBool::new(true),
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

    /// Every player of that name, in any room, or if there is none, every spectator.
    pub fn named(&self, name: &Name) -> Vec<Arc<SessionEntry>> {
        let key = name.key();
        let mut found = self.all();
        found.retain(|entry| entry.name().is_some_and(|name| name.key() == key));
        // A wall screen may have the name of someone who has played from it.
        if found.iter().any(|entry| entry.role != Role::Spectator) {
            found.retain(|entry| entry.role != Role::Spectator);
        }
        found
    }

    pub fn lately_gone(&self, is_wanted: impl Fn(&Person) -> bool) -> Vec<Person> {
        let entries = lock(&self.entries);
        let recent = entries.gone.iter().filter(|(at, _)| at.elapsed() <= MEMORY);
        let people = recent.map(|(_, person)| person);
        people.filter(|person| is_wanted(person)).cloned().collect()
    }
}

impl SessionEntry {
    /// They are out of the room at once, and their session tells them when it next hears from them.
    pub fn dismiss(&self, why: &Refusal) {
        self.room.with(|room| room.dismiss(self.handle, why));
    }

    /// This is the name that the room shows. There is none once they are out of the room.
    pub fn name(&self) -> Option<Name> {
        self.room.with(|room| room.name_of(self.handle))?
    }

    pub fn is_connected(&self) -> bool {
        self.is_connected.load(Relaxed)
    }
}

impl Registration {
    pub fn speaker(&self) -> Digest {
        self.entry.person.speaker
    }

    pub fn on_connection_lost(&self) {
        self.entry.is_connected.store(false, Relaxed);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut entries = lock(&self.entries);
        entries.by_number.remove(&self.number);
        if entries.gone.len() == MAX_REMEMBERED {
            entries.gone.pop_front();
        }
        let person = self.entry.person.clone();
        entries.gone.push_back((Instant::now(), person));
    }
}
