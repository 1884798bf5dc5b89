//! Limits on how many connect, and how often one address may do a thing.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use snake_protocol::{Reason, Refusal};
use tokio::time::Instant;

pub const MAX_CLIENTS: u32 = 10_000;
pub const MAX_PER_IP: u32 = 64;

/// What per-address limits are counted against. One household has a whole IPv6 /64, and loopback,
/// which is the host's own machine, is exempt.
fn source(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        IpAddr::V6(v6) => Some(Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into()),
        v4 => Some(v4),
    }
}

/// Counters stay sound whatever panics while they are locked.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts who is inside, in all and by address.
pub struct Gate {
    most: u32,
    most_per_address: u32,
    inside: Arc<Mutex<Counts>>,
}

#[derive(Default)]
struct Counts {
    total: u32,
    by_source: HashMap<IpAddr, u32>,
}

/// Counts as one inside until it is dropped.
pub struct Pass {
    inside: Arc<Mutex<Counts>>,
    source: Option<IpAddr>,
}

impl Gate {
    pub fn new(most: u32, most_per_address: u32) -> Self {
        Self {
            most,
            most_per_address,
            inside: Arc::default(),
        }
    }

    pub fn enter(&self, address: IpAddr) -> Result<Pass, &'static str> {
        let mut inside = lock(&self.inside);
        if inside.total >= self.most {
            return Err("the server is full; try again later");
        }
        let source = source(address);
        if let Some(source) = source {
            let count = inside.by_source.entry(source).or_default();
            if *count >= self.most_per_address {
                return Err(
                    "too many connections come from your address; close one, or ask the host",
                );
            }
            *count += 1;
        }
        inside.total += 1;
        Ok(Pass {
            inside: self.inside.clone(),
            source,
        })
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut inside = lock(&self.inside);
        inside.total -= 1;
        let Some(source) = self.source else { return };
        if let Some(count @ 2..) = inside.by_source.remove(&source) {
            inside.by_source.insert(source, count - 1);
        }
    }
}

/// So many at once, and then one in each interval.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub interval: Duration,
}

impl Rate {
    /// Spends one from an allowance, which is kept as the time when it will be whole again.
    pub fn spend(self, whole_at: &mut Instant) -> bool {
        let now = Instant::now();
        let after = now.max(*whole_at) + self.interval;
        let allowed = after - now <= self.interval * self.burst;
        if allowed {
            *whole_at = after;
        }
        allowed
    }
}

/// A [`Rate`] for each address.
pub struct Throttle {
    rate: Rate,
    whole_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl Throttle {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            whole_at: Mutex::default(),
        }
    }

    pub fn spend(&self, address: IpAddr) -> bool {
        let Some(source) = source(address) else {
            return true;
        };
        let (mut whole_at, now) = (lock(&self.whole_at), Instant::now());
        if whole_at.len() == whole_at.capacity() {
            whole_at.retain(|_, whole_at| *whole_at > now);
        }
        self.rate.spend(whole_at.entry(source).or_insert(now))
    }

    fn refund(&self, address: IpAddr) {
        let Some(source) = source(address) else {
            return;
        };
        lock(&self.whole_at)
            .entry(source)
            .and_modify(|whole_at| *whole_at -= self.rate.interval);
    }
}

/// Slows down the guessing of passwords.
pub struct Bouncer(Throttle);

impl Default for Bouncer {
    fn default() -> Self {
        Self(Throttle::new(Rate {
            burst: 10,
            interval: Duration::from_secs(3),
        }))
    }
}

impl Bouncer {
    const DELAY: Duration = Duration::from_millis(500);

    /// An address that is out of guesses is refused before its guess is looked at, so guessing on
    /// many connections at once gains nothing.
    pub async fn check(
        &self,
        address: IpAddr,
        is_right: impl Future<Output = bool>,
    ) -> Result<(), Refusal> {
        if !self.0.spend(address) {
            let text = "too many wrong passwords came from your address; wait a few seconds";
            return Err(Reason::Unavailable.because(text));
        }
        if is_right.await {
            self.0.refund(address);
            return Ok(());
        }
        tracing::warn!(%address, "wrong password");
        tokio::time::sleep(Self::DELAY).await;
        Err(Reason::Password.because("that password is wrong; ask the host for the right one"))
    }
}
