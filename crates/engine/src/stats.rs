//! What the engine counts for its host. Nothing here can hold a user's text.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use snake_protocol::Reason;
use strum::{EnumCount, IntoStaticStr, VariantArray};

/// The upper bounds of the ranges in which the lateness of beats is counted. One more has no bound.
pub const LATENESS_BOUNDS_MS: [u64; 8] = [2, 5, 10, 20, 50, 100, 250, 1000];

#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// Why the server ended a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum RefusalKind {
    /// There are too many connections, in all or from its address.
    Full,
    /// It went past another limit, or the server is stopping.
    Unavailable,
    Password,
    Banned,
    /// By the host or a room's owner.
    Removed,
    NotEncrypted,
    TlsHandshake,
    /// It said nothing for too long.
    Silent,
    /// It asked for something that cannot be had.
    BadUsage,
    /// It broke the protocol, or its request failed.
    Failed,
}

impl From<Reason> for RefusalKind {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Usage => Self::BadUsage,
            Reason::Password | Reason::NameCode => Self::Password,
            Reason::Unavailable => Self::Unavailable,
            Reason::Failed | Reason::NameInUse | Reason::Unknown => Self::Failed,
        }
    }
}

#[derive(Default)]
pub struct Stats {
    pub beats_by_lateness: [Counter; LATENESS_BOUNDS_MS.len() + 1],
    pub total_lateness_us: Counter,
    /// A client was too far behind to be sent these frames.
    pub frames_skipped: Counter,
    refusals: [Counter; RefusalKind::COUNT],
}

impl Stats {
    pub fn refusals(&self, kind: RefusalKind) -> &Counter {
        &self.refusals[kind as usize]
    }

    pub(crate) fn count_beat(&self, lateness: Duration) {
        let range = LATENESS_BOUNDS_MS.partition_point(|&ms| Duration::from_millis(ms) < lateness);
        self.beats_by_lateness[range].add(1);
        self.total_lateness_us.add(lateness.as_micros() as u64);
    }
}
