//! Who is let in: bans, limits on connections, rate limits for each address, and the password.

mod sanctions;

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv4Addr},
    sync::Mutex,
    time::Duration,
};

use snake_protocol::{Password, Rate, RateLimiter, Reason, Refusal};
use tokio::time::{Instant, sleep};

use crate::{
    budget::{Budget, Permit, Shortfall, limit_key, lock},
    config::Config,
    origin::{Origin, Via},
};
pub use sanctions::{Sanction, SanctionChanges, Sanctions, Subject, ban_key};

/// From one address: enough for a classroom in which everyone has the menu open.
const REQUEST_RATE: Rate = Rate {
    burst: 200,
    interval: Duration::from_millis(10),
};
const WRONG_GUESS_RATE: Rate = Rate {
    burst: 10,
    interval: Duration::from_secs(3),
};
const WRONG_GUESS_DELAY: Duration = Duration::from_millis(500);

/// The checks that a session must pass.
pub(crate) struct Admission {
    pub connections: ConnectionLimiter,
    /// Limited like connections, or one address could drop and drop until it held every seat.
    pub held_places: ConnectionLimiter,
    pub sanctions: Sanctions,
    /// A host who raises `--max-per-ip` for a hall behind one router raises its other limits too.
    pub crowd_factor: u32,
    requires_encryption: bool,
    requests: AddressThrottle,
    passwords: Vec<Password>,
    guesses: GuessThrottle,
}

impl Admission {
    pub fn new(config: &Config) -> Self {
        let per_address = config.max_per_ip.min(config.max_clients);
        let crowd_factor = per_address.div_ceil(Config::DEFAULT_MAX_PER_IP).max(1);
        let request_rate = Rate {
            burst: REQUEST_RATE.burst.saturating_mul(crowd_factor),
            interval: REQUEST_RATE.interval / crowd_factor,
        };
        Self {
            connections: ConnectionLimiter::new(config.max_clients, config.max_per_ip),
            held_places: ConnectionLimiter::new(config.max_clients, config.max_per_ip),
            sanctions: Sanctions::default(),
            crowd_factor,
            requires_encryption: config.requires_encryption,
            requests: AddressThrottle::new(request_rate),
            passwords: config.passwords.clone(),
            guesses: GuessThrottle::default(),
        }
    }

    pub fn check_encryption(&self, origin: Origin) -> Result<(), Refusal> {
        if origin.encrypted || origin.address.is_loopback() || !self.requires_encryption {
            return Ok(());
        }
        let advice = match origin.via {
            Via::Web => "ask its host for its https address",
            Via::Tcp | Via::Ssh => "upgrade snake-client",
        };
        let text = format!("this server takes only encrypted connections; {advice}");
        Err(Reason::Failed.because(text))
    }

    pub async fn check_request(
        &self,
        password: Option<Password>,
        from: IpAddr,
        guessers: &[IpAddr],
    ) -> Result<(), Refusal> {
        if !self.requests.try_acquire(from) {
            return Err(
                Reason::Unavailable.because("your address makes too many requests; slow down")
            );
        }
        if self.passwords.is_empty() {
            return Ok(());
        }
        let Some(given) = password else {
            return Err(Reason::Password.because("the server needs a password"));
        };
        self.guesses
            .check_password(guessers, async { self.passwords.contains(&given) })
            .await
    }
}

/// Counts connections, in all and by address.
pub struct ConnectionLimiter(Budget);

impl ConnectionLimiter {
    pub fn new(max_total: u32, max_per_address: u32) -> Self {
        Self(Budget::new(max_total, max_per_address))
    }

    pub fn try_acquire(&self, address: IpAddr) -> Result<Permit, Refusal> {
        self.0.try_take(address, 1).map_err(|shortfall| {
            Reason::Unavailable.because(match shortfall {
                Shortfall::InAll { .. } => "the server is full; try again later",
                Shortfall::ForAddress { .. } => {
                    "too many connections come from your address; close one, or if you share a router, \
                     ask the host to raise --max-per-ip"
                }
            })
        })
    }
}

/// A rate limit for each address but loopback.
pub(crate) struct AddressThrottle {
    rate: Rate,
    limiters: Mutex<HashMap<IpAddr, RateLimiter>>,
}

impl AddressThrottle {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            limiters: Mutex::default(),
        }
    }

    pub fn try_acquire(&self, address: IpAddr) -> bool {
        limit_key(address).is_none_or(|key| self.try_acquire_for(key))
    }

    pub fn refund(&self, address: IpAddr) {
        if let Some(key) = limit_key(address) {
            self.refund_to(key);
        }
    }

    fn try_acquire_for(&self, key: IpAddr) -> bool {
        let now = Instant::now().into_std();
        let mut limiters = lock(&self.limiters);
        // Before the map grows, it forgets the addresses that are as good as new.
        if limiters.len() == limiters.capacity() {
            limiters.retain(|_, limiter| !limiter.is_full(now));
        }
        let limiter = limiters
            .entry(key)
            .or_insert_with(|| RateLimiter::new(self.rate, now));
        limiter.try_acquire(now)
    }

    fn refund_to(&self, key: IpAddr) {
        if let Some(limiter) = lock(&self.limiters).get_mut(&key) {
            limiter.refund();
        }
    }
}

/// Slows down the guessing of passwords, or of names' codes. Loopback is not exempt, since it may be
/// the end of a tunnel.
pub struct GuessThrottle(AddressThrottle);

impl Default for GuessThrottle {
    fn default() -> Self {
        Self(AddressThrottle::new(WRONG_GUESS_RATE))
    }
}

impl GuessThrottle {
    pub async fn check_password(
        &self,
        guessers: &[IpAddr],
        is_right: impl Future<Output = bool>,
    ) -> Result<(), Refusal> {
        if self.try_guess("password", guessers, is_right).await? {
            return Ok(());
        }
        Err(Reason::Password.because("that password is wrong; ask the host for the right one"))
    }

    /// An address that is out of guesses is refused before its guess is looked at, so guessing on
    /// many connections at once gains nothing.
    pub async fn try_guess(
        &self,
        secret: &str,
        guessers: &[IpAddr],
        is_right: impl Future<Output = bool>,
    ) -> Result<bool, Refusal> {
        let mut charged = Vec::new();
        for &address in guessers {
            let key = limit_key(address).unwrap_or(Ipv4Addr::LOCALHOST.into());
            if !self.0.try_acquire_for(key) {
                self.refund(&charged);
                let text =
                    format!("too many wrong {secret}s came from your address; wait a few seconds");
                return Err(Reason::Unavailable.because(text));
            }
            charged.push(key);
        }
        if is_right.await {
            self.refund(&charged);
            return Ok(true);
        }
        if let Some(address) = guessers.first() {
            tracing::warn!(%address, "wrong {secret}");
        }
        sleep(WRONG_GUESS_DELAY).await;
        Ok(false)
    }

    fn refund(&self, keys: &[IpAddr]) {
        for &key in keys {
            self.0.refund_to(key);
        }
    }
}
