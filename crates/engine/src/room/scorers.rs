//! Who has lately won points in a room, and under which names.

use std::{collections::BTreeMap, time::Duration};

use snake_protocol::{Name, Today};

use super::{identity::Digest, record::Scorer};

/// Past this many, a newcomer's name is not guarded.
pub const MAX_SCORERS: usize = 2000;

/// Each is found by device and by [`Name::key`].
#[derive(Default)]
pub struct Scorers(BTreeMap<(Digest, String), Entry>);

struct Entry {
    name: Name,
    expires_at: Duration,
}

impl Scorers {
    pub fn add(&mut self, scorer: &Scorer, now: Duration) {
        let key = (scorer.device, scorer.name.key());
        if self.0.len() < MAX_SCORERS || self.0.contains_key(&key) {
            let name = scorer.name.clone();
            let expires_at = now + Today::LENGTH.saturating_sub(scorer.age);
            self.0.insert(key, Entry { name, expires_at });
        }
    }

    pub fn expire(&mut self, now: Duration) {
        self.0.retain(|_, entry| entry.expires_at > now);
    }

    pub fn forget(&mut self, name: &Name) {
        let forgotten = name.key();
        self.0.retain(|(_, key), _| *key != forgotten);
    }

    pub fn name_of(&self, device: Digest) -> Option<&Name> {
        let (_, entry) = self.0.iter().find(|((theirs, _), _)| *theirs == device)?;
        Some(&entry.name)
    }

    /// Whether only other devices have scored under this name.
    pub fn is_anothers(&self, name: &Name, device: Digest) -> bool {
        let name = name.key();
        self.0.keys().any(|(_, key)| *key == name) && !self.0.contains_key(&(device, name))
    }
}
