//! Those who only watch. Their names need not differ, from each other or from the players'.

use std::collections::BTreeMap;

use snake_protocol::{Name, PlayerId, Token};

use super::identity::{Applicant, Identity};

#[derive(Default)]
pub struct Spectators(BTreeMap<PlayerId, Spectator>);

pub struct Spectator {
    pub name: Name,
    /// The [`Name::key`], kept so that a search through thousands is quick.
    key: String,
    pub token: Token,
    pub speaker: Identity,
}

impl Spectators {
    pub fn add(&mut self, id: PlayerId, applicant: &Applicant) {
        let name = applicant.given_name();
        let spectator = Spectator {
            key: name.key(),
            name,
            token: applicant.new_token,
            speaker: applicant.speaker(),
        };
        self.0.insert(id, spectator);
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Spectator> {
        self.0.remove(&id)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Spectator> {
        self.0.get(&id)
    }

    /// The last to come under this name.
    pub fn named(&self, name: &Name) -> Option<PlayerId> {
        let key = name.key();
        let (&id, _) = self.0.iter().rfind(|(_, spectator)| spectator.key == key)?;
        Some(id)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
