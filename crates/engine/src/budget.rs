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

pub struct Budget(Arc<Mutex<Ledger>>);

struct Ledger {
    total: u32,
    per_address: u32,
    taken: u32,
    taken_by_address: HashMap<IpAddr, u32>,
}

/// A part of a budget, which goes back when this is dropped.
pub struct Permit {
    ledger: Arc<Mutex<Ledger>>,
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
        Self(Arc::new(Mutex::new(Ledger {
            total,
            per_address,
            taken: 0,
            taken_by_address: HashMap::new(),
        })))
    }

    /// For something whose total is counted elsewhere.
    pub fn per_address(share: u32) -> Self {
        Self::new(u32::MAX, share)
    }

    /// A part of nothing, which can grow.
    pub fn empty_permit(&self, address: IpAddr) -> Permit {
        Permit {
            ledger: self.0.clone(),
            key: limit_key(address),
            amount: 0,
        }
    }

    pub fn try_take(&self, address: IpAddr, amount: u32) -> Result<Permit, Shortfall> {
        let mut permit = self.empty_permit(address);
        permit.try_resize(amount)?;
        Ok(permit)
    }
}

impl Permit {
    /// It stays as it was if this fails.
    pub fn try_resize(&mut self, amount: u32) -> Result<(), Shortfall> {
        let mut ledger = lock(&self.ledger);
        let left = ledger.total - (ledger.taken - self.amount);
        if amount > left {
            return Err(Shortfall::InAll { left });
        }
        if let Some(key) = self.key {
            let taken = ledger.taken_by_address.get(&key).copied().unwrap_or(0);
            let left = ledger.per_address - (taken - self.amount);
            if amount > left {
                return Err(Shortfall::ForAddress { left });
            }
        }
        ledger.replace(self.key, self.amount, amount);
        self.amount = amount;
        Ok(())
    }

    pub fn release(&mut self) {
        lock(&self.ledger).replace(self.key, self.amount, 0);
        self.amount = 0;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.release();
    }
}

impl Ledger {
    fn replace(&mut self, key: Option<IpAddr>, old: u32, new: u32) {
        self.taken = self.taken - old + new;
        let Some(key) = key else {
            return;
        };
        let taken = self.taken_by_address.remove(&key).unwrap_or(0) - old + new;
        if taken > 0 {
            self.taken_by_address.insert(key, taken);
        }
    }
}
