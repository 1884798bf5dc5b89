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
        let mut used = lock(&self.used);
        let left = self.total - used.total;
        if amount > left {
            return Err(Shortfall::InAll { left });
        }
        let key = limit_key(address).filter(|_| amount > 0);
        if let Some(key) = key {
            let taken = used.by_address.get(&key).copied().unwrap_or(0);
            let left = self.per_address - taken;
            if amount > left {
                return Err(Shortfall::ForAddress { left });
            }
            used.by_address.insert(key, taken + amount);
        }
        used.total += amount;
        Ok(Permit {
            used: self.used.clone(),
            key,
            amount,
        })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut used = lock(&self.used);
        used.total -= self.amount;
        if let Some(key) = self.key
            && let Some(taken) = used.by_address.get_mut(&key)
        {
            *taken -= self.amount;
            if *taken == 0 {
                used.by_address.remove(&key);
            }
        }
    }
}
