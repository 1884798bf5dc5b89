//! Things of which the server has only so many, with a share for each address, so that no one
//! address can leave the others none.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// One household has a whole IPv6 /64.
const IPV6_PREFIX_MASK: u128 = u128::MAX << 64;

/// What limits for each address are counted against. Loopback, which is the host's own machine, is
/// exempt from them.
pub fn limit_key(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        IpAddr::V6(v6) => Some(Ipv6Addr::from_bits(v6.to_bits() & IPV6_PREFIX_MASK).into()),
        v4 => Some(v4),
    }
}

/// Counters stay sound whatever panics while they are locked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Budget {
    total: u32,
    per_address: u32,
    used: Arc<Mutex<Usage>>,
}

#[derive(Default)]
struct Usage {
    total: u32,
    by_address: HashMap<IpAddr, u32>,
}

/// A part of a budget, which goes back when this is dropped.
pub struct Permit {
    used: Arc<Mutex<Usage>>,
    key: Option<IpAddr>,
    amount: u32,
}

/// Which limit was in the way, and how much is left under it.
#[derive(Debug)]
pub enum Shortfall {
    InAll { left: u32 },
    ForAddress { left: u32 },
}

impl Budget {
    pub fn new(total: u32, per_address: u32) -> Self {
        Self {
            total,
            per_address,
            used: Arc::default(),
        }
    }

    /// For something whose total is counted elsewhere.
    pub fn per_address(share: u32) -> Self {
        Self::new(u32::MAX, share)
    }

    pub fn try_take(&self, address: IpAddr, amount: u32) -> Result<Permit, Shortfall> {
        let mut permit = Permit {
            used: self.used.clone(),
            key: limit_key(address),
            amount: 0,
        };
        self.try_resize(&mut permit, amount)?;
        Ok(permit)
    }

    /// For one of this budget's own permits, which stays as it was if this fails.
    pub fn try_resize(&self, permit: &mut Permit, amount: u32) -> Result<(), Shortfall> {
        let mut used = lock(&self.used);
        let left = self.total - (used.total - permit.amount);
        if amount > left {
            return Err(Shortfall::InAll { left });
        }
        if let Some(key) = permit.key {
            let taken = used.by_address.get(&key).copied().unwrap_or(0);
            let left = self.per_address - (taken - permit.amount);
            if amount > left {
                return Err(Shortfall::ForAddress { left });
            }
        }
        used.replace(permit.key, permit.amount, amount);
        permit.amount = amount;
        Ok(())
    }
}

impl Usage {
    fn replace(&mut self, key: Option<IpAddr>, old: u32, new: u32) {
        self.total = self.total - old + new;
        let Some(key) = key else {
            return;
        };
        let taken = self.by_address.remove(&key).unwrap_or(0) - old + new;
        if taken > 0 {
            self.by_address.insert(key, taken);
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        lock(&self.used).replace(self.key, self.amount, 0);
    }
}
