//! Where a connection comes from, and by which door.

use std::{net::IpAddr, sync::Arc};

use serde::{Deserialize, Serialize};
use snake_protocol::Refusal;
use strum::{IntoStaticStr, VariantArray};
use tokio::time::Instant;

use crate::budget::Permit;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Via {
    Tcp,
    Ssh,
    Web,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// The client's own, whatever the door.
    pub address: IpAddr,
    pub via: Via,
    pub encrypted: bool,
}

impl Origin {
    pub(crate) fn tcp(address: IpAddr) -> Self {
        Self {
            address,
            via: Via::Tcp,
            encrypted: false,
        }
    }
}

/// A connection that has been counted against the limits. It is counted from its first moment,
/// since a handshake costs too, and once, however many sessions a door opens for it.
#[derive(Clone)]
pub struct Arrival {
    pub origin: Origin,
    /// A wrong password or code counts against each of these. The host's own client has none.
    pub guessers: Vec<IpAddr>,
    /// From when its time to make a request runs.
    pub at: Instant,
    /// A peer that gets no permit is turned away with the refusal.
    pub permit: Result<Arc<Permit>, Refusal>,
}
