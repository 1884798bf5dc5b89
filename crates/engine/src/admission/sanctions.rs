//! The addresses that the host has banned, and the people whom the host has muted.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    net::{AddrParseError, IpAddr},
    str::FromStr,
    sync::Mutex,
    time::{Duration, SystemTime},
};

use snake_protocol::{Name, Reason, Refusal};

use crate::{
    budget::{limit_key, lock},
    room::Digest,
};

/// An address is banned, and a speaker is muted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Address(IpAddr),
    Speaker(Digest),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sanction {
    pub subject: Subject,
    /// Who it was for, if anyone was there.
    pub name: Option<Name>,
    /// In seconds since 1970. None is for good.
    pub until: Option<u64>,
}

/// For each subject, its new sanction, or None if its sanction is lifted.
pub type SanctionChanges = BTreeMap<Subject, Option<Sanction>>;

/// The host's changes that have yet to reach the disk are laid over the stored sanctions.
#[derive(Default)]
pub struct Sanctions(Mutex<Lists>);

#[derive(Default)]
struct Lists {
    on_disk: BTreeMap<Subject, Sanction>,
    unsaved: SanctionChanges,
}

/// What a ban on this address is a ban on. Unlike the limits, it can apply to loopback.
pub fn ban_key(address: IpAddr) -> IpAddr {
    limit_key(address).unwrap_or(address.to_canonical())
}

fn now() -> u64 {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_secs()
}

impl Sanction {
    pub fn new(subject: Subject, name: Option<Name>, length: Option<Duration>) -> Self {
        // The part of this second that has gone does not count.
        let until = length.map(|length| now() + 1 + length.as_secs());
        Self {
            subject,
            name,
            until,
        }
    }

    pub fn is_over(&self) -> bool {
        self.until.is_some_and(|until| until <= now())
    }

    /// What its subject is told.
    pub fn refusal(&self) -> Refusal {
        let mut text = String::from(match self.subject {
            Subject::Address(_) => "the host has banned your address from this server",
            Subject::Speaker(_) => "the host has muted you",
        });
        if let Some(until) = self.until {
            let minutes = until.saturating_sub(now() + 1).div_ceil(60).max(1);
            let left = match minutes.div_ceil(24 * 60) {
                days @ 2.. => format!("{days} days"),
                _ => humantime::format_duration(Duration::from_mins(minutes)).to_string(),
            };
            text += &format!(" for the next {left}");
        }
        Reason::Failed.because(text)
    }
}

impl Lists {
    fn get(&self, subject: Subject) -> Option<&Sanction> {
        let latest = match self.unsaved.get(&subject) {
            Some(change) => change.as_ref(),
            None => self.on_disk.get(&subject),
        };
        latest.filter(|sanction| !sanction.is_over())
    }
}

impl Sanctions {
    pub fn ban_on(&self, address: IpAddr) -> Option<Sanction> {
        let subject = Subject::Address(ban_key(address));
        lock(&self.0).get(subject).cloned()
    }

    pub fn mute_on(&self, speaker: Digest) -> Option<Sanction> {
        lock(&self.0).get(Subject::Speaker(speaker)).cloned()
    }

    /// One with no name does not erase a name.
    pub fn add(&self, mut sanction: Sanction) {
        let mut lists = lock(&self.0);
        let subject = sanction.subject;
        sanction.name = sanction.name.or_else(|| lists.get(subject)?.name.clone());
        lists.unsaved.insert(subject, Some(sanction));
    }

    pub fn lift(&self, subject: Subject) {
        lock(&self.0).unsaved.insert(subject, None);
    }

    pub fn list(&self) -> Vec<Sanction> {
        let lists = lock(&self.0);
        let subjects: BTreeSet<_> = lists.on_disk.keys().chain(lists.unsaved.keys()).collect();
        let in_force = subjects.into_iter().filter_map(|&one| lists.get(one));
        in_force.cloned().collect()
    }

    pub fn unsaved(&self) -> SanctionChanges {
        lock(&self.0).unsaved.clone()
    }

    /// `on_disk` was read after `saved` was written. Returns whether it has a subject that is new.
    pub fn on_read(&self, mut on_disk: Vec<Sanction>, saved: &SanctionChanges) -> bool {
        on_disk.retain(|sanction| !sanction.is_over());
        let mut lists = lock(&self.0);
        let has_new = on_disk.iter().any(|one| lists.get(one.subject).is_none());
        lists.on_disk = on_disk.into_iter().map(|one| (one.subject, one)).collect();
        lists
            .unsaved
            .retain(|subject, change| saved.get(subject) != Some(change));
        has_new
    }
}

/// A subject is stored in this form.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(f),
            Self::Speaker(digest) => f.pad(&String::from(*digest)),
        }
    }
}

impl FromStr for Subject {
    type Err = AddrParseError;

    fn from_str(text: &str) -> Result<Self, AddrParseError> {
        match Digest::try_from(text.to_owned()) {
            Ok(digest) => Ok(Self::Speaker(digest)),
            Err(_) => text.parse().map(Self::Address),
        }
    }
}
