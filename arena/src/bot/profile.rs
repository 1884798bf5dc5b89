//! What a Battlesnake is told of each snake, besides where it is and how it fares.

use std::{collections::BTreeMap, time::Duration};

use snake_protocol::PlayerId;

use crate::entrant::{Customizations, Entrant};

/// A snake that is not among them has the default.
pub type Profiles = BTreeMap<PlayerId, Profile>;

#[derive(Clone, Default)]
pub struct Profile {
    /// These two are of its last answer.
    pub latency: Duration,
    pub shout: String,
    pub customizations: Customizations,
}

impl Profile {
    pub fn of(entrant: &Entrant) -> Self {
        Self {
            customizations: entrant.customizations.clone(),
            ..Self::default()
        }
    }
}
