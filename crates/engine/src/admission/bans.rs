//! The addresses that the host has shut out.

use std::{collections::BTreeMap, net::IpAddr, sync::Mutex};

use serde::{Deserialize, Serialize};
use snake_protocol::{Name, Reason, Refusal};

use crate::budget::{limit_key, lock};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ban {
    /// For IPv6, the first of its /64.
    pub address: IpAddr,
    /// Who was there, if anyone was.
    pub name: Option<Name>,
}

#[derive(Default)]
pub struct Bans(Mutex<BTreeMap<IpAddr, Ban>>);

impl Ban {
    /// What a ban on this address is a ban on. Unlike the limits, it can apply to loopback.
    pub fn key(address: IpAddr) -> IpAddr {
        limit_key(address).unwrap_or(address.to_canonical())
    }

    pub fn refusal() -> Refusal {
        Reason::Failed.because("the host has banned your address from this server")
    }
}

impl Bans {
    pub fn covers(&self, address: IpAddr) -> bool {
        lock(&self.0).contains_key(&Ban::key(address))
    }

    /// Returns it as it now stands: one with no name does not erase a name.
    pub fn add(&self, ban: Ban) -> Ban {
        let mut bans = lock(&self.0);
        let entry = bans.entry(ban.address).or_insert(ban.clone());
        if ban.name.is_some() {
            entry.name = ban.name;
        }
        entry.clone()
    }

    pub fn remove(&self, key: IpAddr) {
        lock(&self.0).remove(&key);
    }

    pub fn list(&self) -> Vec<Ban> {
        lock(&self.0).values().cloned().collect()
    }
}
