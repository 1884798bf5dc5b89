//! The host's bans and mutes, as the host gives them: by name, and for a time.

use std::{collections::BTreeSet, net::IpAddr, sync::Arc, time::Duration};

use anyhow::{anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use snake_protocol::Name;
use tracing::info;

use crate::{
    admin::{Admin, MemberInfo},
    admission::{Sanction, Sanctions, Subject, ban_key},
    services::Services,
    session_registry::Person,
    store_sync::sync_sanctions,
};

pub struct Moderation(Arc<Services>);

/// Times here are in seconds since 1970.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ban {
    /// For IPv6, the first of its /64.
    pub address: IpAddr,
    pub name: Option<Name>,
    pub until: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NewBan {
    pub address: IpAddr,
    pub until: Option<u64>,
    pub removed: Vec<MemberInfo>,
    /// The other names that have lately come from the address of one who was banned by name.
    #[serde(default)]
    pub others: Vec<Name>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mute {
    pub name: Option<Name>,
    pub until: Option<u64>,
}

impl Moderation {
    pub fn new(admin: &Admin) -> Self {
        Self(admin.0.clone())
    }

    /// Anyone can take any name, so this is refused if it could shut out the wrong person.
    pub fn address_of(&self, name: &Name) -> anyhow::Result<IpAddr> {
        let people = self.known_as(name, None)?;
        let keys: BTreeSet<IpAddr> = people.iter().map(|one| ban_key(one.address)).collect();
        if let [address] = Vec::from_iter(&keys)[..] {
            return Ok(*address);
        }
        let addresses: Vec<String> = keys.iter().map(ToString::to_string).collect();
        bail!(
            "people at several addresses are called {name}; ban one of {}",
            addresses.join(", ")
        )
    }

    /// Removes everyone who is at that address. The ban holds even if it cannot be saved yet.
    pub async fn ban(
        &self,
        address: IpAddr,
        name: Option<Name>,
        length: Option<Duration>,
    ) -> anyhow::Result<NewBan> {
        let address = ban_key(address);
        let others = match &name {
            Some(name) => self.others_at(address, name),
            None => Vec::new(),
        };
        let mut ban = Sanction::new(Subject::Address(address), name, length);
        // First, so that whoever is joining at this moment either sees the ban or is found here.
        self.sanctions().add(ban.clone());
        let mut entries = self.0.sessions.all();
        entries.retain(|entry| ban_key(entry.origin.address) == address);
        ban.name = ban
            .name
            .or_else(|| entries.iter().find_map(|one| one.name()));
        self.sanctions().add(ban.clone());
        info!(%address, "banned");
        let removed = Admin(self.0.clone()).dismiss(&entries, &ban.refusal());
        self.save("the ban holds").await?;
        Ok(NewBan {
            address,
            until: ban.until,
            removed,
            others,
        })
    }

    /// Returns the address as it was banned.
    pub async fn unban(&self, address: IpAddr) -> anyhow::Result<IpAddr> {
        // Another server may have banned it a moment ago.
        let _ = sync_sanctions(&self.0).await;
        let Some(ban) = self.sanctions().ban_on(address) else {
            bail!("{address} is not banned; see `bans`");
        };
        self.sanctions().lift(ban.subject);
        info!(%address, "unbanned");
        self.save("the ban is lifted").await?;
        Ok(ban_key(address))
    }

    pub fn bans(&self) -> Vec<Ban> {
        let mut bans = Vec::new();
        for Sanction {
            subject,
            name,
            until,
        } in self.sanctions().list()
        {
            if let Subject::Address(address) = subject {
                bans.push(Ban {
                    address,
                    name,
                    until,
                });
            }
        }
        bans
    }

    /// It follows their key to any other name. A name is unique only within a room, so this is refused
    /// if it is in use in several.
    pub async fn mute(
        &self,
        name: &Name,
        room: Option<&Name>,
        length: Option<Duration>,
    ) -> anyhow::Result<Vec<Mute>> {
        let mut people = self.known_as(name, room)?;
        people.sort_by_key(|person| person.speaker);
        people.dedup_by_key(|person| person.speaker);
        let rooms: BTreeSet<&str> = people.iter().map(|one| one.room.as_str()).collect();
        ensure!(
            rooms.len() == 1,
            "people in several rooms are called {name}; add --room and one of {}",
            Vec::from_iter(rooms).join(", ")
        );
        let mut mutes = Vec::new();
        for person in people {
            info!(name = person.name.as_str(), "muted");
            for room in self
                .0
                .rooms
                .all()
                .iter()
                .filter(|room| room.name == person.room)
            {
                room.with_open(|room| room.silence(&person.name));
            }
            let mute = Sanction::new(Subject::Speaker(person.speaker), Some(person.name), length);
            self.sanctions().add(mute.clone());
            mutes.push(mute.into());
        }
        self.save("the mute holds").await?;
        Ok(mutes)
    }

    /// By the name that they were muted under, or the one that they have now.
    pub async fn unmute(&self, name: &Name) -> anyhow::Result<Vec<Mute>> {
        let _ = sync_sanctions(&self.0).await;
        let people = self.known_as(name, None).unwrap_or_default();
        let mut mutes = self.mutes_in_force();
        mutes.retain(|mute| {
            let is_theirs = |person: &Person| mute.subject == Subject::Speaker(person.speaker);
            mute.name.as_ref().map(Name::key) == Some(name.key()) || people.iter().any(is_theirs)
        });
        ensure!(!mutes.is_empty(), "{name} is not muted; see `mutes`");
        for mute in &mutes {
            self.sanctions().lift(mute.subject);
        }
        info!(name = name.as_str(), "unmuted");
        self.save("the mute is lifted").await?;
        Ok(mutes.into_iter().map(Mute::from).collect())
    }

    pub fn mutes(&self) -> Vec<Mute> {
        self.mutes_in_force().into_iter().map(Mute::from).collect()
    }

    fn mutes_in_force(&self) -> Vec<Sanction> {
        let mut all = self.sanctions().list();
        all.retain(|sanction| matches!(sanction.subject, Subject::Speaker(_)));
        all
    }

    /// This finds whoever is here under the name, or if nobody is, whoever lately was.
    fn known_as(&self, name: &Name, room: Option<&Name>) -> anyhow::Result<Vec<Person>> {
        let is_in_room = |person: &Person| room.is_none_or(|room| room.key() == person.room.key());
        let present = self.0.sessions.named(name).into_iter();
        let mut people = Vec::from_iter(present.map(|one| one.person.clone()).filter(is_in_room));
        if people.is_empty() {
            people.extend(self.gone_as(name).into_iter().filter(is_in_room));
        }
        ensure!(
            !people.is_empty(),
            "nobody called {name} is here, or has been in the last hour; see `who`"
        );
        Ok(people)
    }

    fn gone_as(&self, name: &Name) -> Vec<Person> {
        let key = name.key();
        self.0
            .sessions
            .lately_gone(|person| person.name.key() == key)
    }

    /// The address of someone else who has lately left this name to whoever has it now. The host may
    /// mean them.
    pub fn earlier_holder(&self, name: &Name) -> Option<IpAddr> {
        let present = self.0.sessions.named(name);
        let is_here = |gone: &Person| present.iter().any(|one| one.person.speaker == gone.speaker);
        let earlier = self
            .gone_as(name)
            .into_iter()
            .rfind(|gone| !is_here(gone))?;
        (!present.is_empty()).then_some(earlier.address)
    }

    fn others_at(&self, address: IpAddr, name: &Name) -> Vec<Name> {
        let sessions = &self.0.sessions;
        let is_there = |person: &Person| ban_key(person.address) == address;
        let present = sessions.all().into_iter().map(|one| one.person.clone());
        let people = present
            .filter(is_there)
            .chain(sessions.lately_gone(is_there));
        let mut names: Vec<Name> = people.map(|person| person.name).collect();
        names.retain(|other| other.key() != name.key());
        names.sort_by_cached_key(Name::key);
        names.dedup();
        names
    }

    async fn save(&self, what_is_so: &str) -> anyhow::Result<()> {
        let saved = sync_sanctions(&self.0).await;
        saved.map_err(|why| anyhow!("{what_is_so}, but is not saved yet: {why}"))
    }

    fn sanctions(&self) -> &Sanctions {
        &self.0.admission.sanctions
    }
}

impl From<Sanction> for Mute {
    fn from(Sanction { name, until, .. }: Sanction) -> Self {
        Self { name, until }
    }
}
