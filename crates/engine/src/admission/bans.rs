//! The addresses that the host has shut out.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    sync::Mutex,
};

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

/// For each address, its new ban, or None if its ban is lifted.
pub type BanChanges = BTreeMap<IpAddr, Option<Ban>>;

/// Those on disk, and over them the host's changes that have yet to get there.
#[derive(Default)]
pub struct Bans(Mutex<Lists>);

#[derive(Default)]
struct Lists {
    on_disk: BTreeMap<IpAddr, Ban>,
    unsaved: BanChanges,
}

impl Lists {
    fn get(&self, key: IpAddr) -> Option<&Ban> {
        match self.unsaved.get(&key) {
            Some(change) => change.as_ref(),
            None => self.on_disk.get(&key),
        }
    }
}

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
        lock(&self.0).get(Ban::key(address)).is_some()
    }

    /// One with no name does not erase a name.
    pub fn add(&self, address: IpAddr, name: Option<Name>) {
        let mut lists = lock(&self.0);
        let name = name.or_else(|| lists.get(address)?.name.clone());
        lists.unsaved.insert(address, Some(Ban { address, name }));
    }

    pub fn remove(&self, key: IpAddr) {
        lock(&self.0).unsaved.insert(key, None);
    }

    pub fn list(&self) -> Vec<Ban> {
        let lists = lock(&self.0);
        let keys: BTreeSet<&IpAddr> = lists.on_disk.keys().chain(lists.unsaved.keys()).collect();
        let bans = keys.into_iter().filter_map(|&key| lists.get(key));
        bans.cloned().collect()
    }

    pub fn unsaved(&self) -> BanChanges {
        lock(&self.0).unsaved.clone()
    }

    /// `on_disk` was read after `saved` was written. Returns whether it has an address that is new.
    pub fn on_read(&self, on_disk: Vec<Ban>, saved: &BanChanges) -> bool {
        let mut lists = lock(&self.0);
        let has_new = on_disk.iter().any(|ban| lists.get(ban.address).is_none());
        lists.on_disk = on_disk.into_iter().map(|ban| (ban.address, ban)).collect();
        lists
            .unsaved
            .retain(|key, change| saved.get(key) != Some(change));
        has_new
    }
}
