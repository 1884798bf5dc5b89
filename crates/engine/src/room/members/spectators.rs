//! Those who only watch. Their names need not differ, from each other or from the players'.

use std::collections::BTreeMap;

use snake_protocol::{Name, PlayerId};

use crate::room::identity::Profile;

#[derive(Default)]
pub struct Spectators(BTreeMap<PlayerId, Spectator>);

pub struct Spectator {
    pub profile: Profile,
    /// The [`Name::key`] is kept, so that a search through thousands is quick.
    key: String,
    pub may_pass_lock: bool,
}

impl Spectators {
    pub fn add(&mut self, id: PlayerId, profile: Profile) {
        let spectator = Spectator {
            key: profile.given_name.key(),
            profile,
            may_pass_lock: false,
        };
        self.0.insert(id, spectator);
    }

    pub fn remove(&mut self, id: PlayerId) {
        self.0.remove(&id);
    }

    pub fn give_out_passes(&mut self) {
        for spectator in self.0.values_mut() {
            spectator.may_pass_lock = true;
        }
    }

    pub fn get(&self, id: PlayerId) -> Option<&Spectator> {
        self.0.get(&id)
    }

    /// Finds the last to come under this name.
    pub fn named(&self, name: &Name) -> Option<PlayerId> {
        let key = name.key();
        let (&id, _) = self.0.iter().rfind(|(_, spectator)| spectator.key == key)?;
        Some(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.0.keys().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
