//! What a host can do to a running server. Who may is for the program around the engine to decide.

use std::sync::Arc;

use anyhow::{anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use snake_protocol::{ChatLine, Name, Reason, Refusal, Role, Text, clean_chat};
use tracing::info;

pub use crate::store::Forgotten;
use crate::{origin::Origin, services::Services, session_registry::SessionEntry};

#[derive(Clone)]
pub struct Admin(pub(crate) Arc<Services>);

/// Someone in a room. Programs rely on its JSON, so a field may be added but never changed.
#[derive(Debug, Serialize, Deserialize)]
pub struct MemberInfo {
    pub name: Name,
    pub room: Name,
    pub role: String,
    #[serde(flatten)]
    pub origin: Origin,
}

fn describe(entry: &SessionEntry) -> Option<MemberInfo> {
    let role = match entry.role {
        Role::Person => "player",
        Role::Script => "bot",
        Role::Spectator => "spectator",
    };
    Some(MemberInfo {
        name: entry.name()?,
        room: entry.room.name.clone(),
        role: role.into(),
        origin: entry.origin,
    })
}

fn describe_all(entries: &[Arc<SessionEntry>]) -> Vec<MemberInfo> {
    let mut all: Vec<MemberInfo> = entries.iter().filter_map(|one| describe(one)).collect();
    all.sort_by_cached_key(|one| (one.room.key(), one.name.key()));
    all
}

impl Admin {
    /// By room, and then by name.
    pub fn who(&self) -> Vec<MemberInfo> {
        describe_all(&self.find(SessionEntry::is_connected))
    }

    /// Returns how many rooms were told.
    pub fn say(&self, typed: &str) -> anyhow::Result<usize> {
        let line = ChatLine::from_host(clean_chat(typed)?);
        let rooms = self.0.rooms.all();
        let told = rooms
            .iter()
            .filter_map(|room| room.with_open(|room| room.announce(line.clone())));
        Ok(told.count())
    }

    /// Every player of that name, in any room, or if there is none, every spectator.
    pub fn kick(&self, name: &Name) -> anyhow::Result<Vec<MemberInfo>> {
        let why = Reason::Failed.because("the host has removed you from the server");
        let found = self.0.sessions.named(name);
        if found.is_empty() {
            bail!("nobody called {name} is here; see `who`");
        }
        Ok(self.dismiss(&found, &why))
    }

    /// Removes everyone from a room, if it is open, and deletes its record.
    pub async fn close(&self, room: &Name) -> anyhow::Result<Vec<MemberInfo>> {
        let open = self.0.rooms.find(room);
        let is_inside =
            |entry: &SessionEntry| open.iter().any(|open| Arc::ptr_eq(&entry.room, open));
        let inside = describe_all(&self.find(is_inside));
        let why = Reason::Failed.because("the host has closed this room");
        let was_stored = self.0.rooms.close(room, &why).await;
        let was_stored =
            was_stored.map_err(|why| anyhow!("{room} is closed, but is still stored: {why}"))?;
        ensure!(
            open.is_some() || was_stored,
            "there is no shared room called {room}"
        );
        log_removals(&inside);
        Ok(inside)
    }

    /// A server that is not coming back does this, so that nobody waits for it.
    pub fn dismiss_everyone(&self) {
        let why = Reason::Failed.because("the host has ended the game");
        self.dismiss(&self.find(|_| true), &why);
    }

    pub async fn forget(&self, name: Name) -> anyhow::Result<Forgotten> {
        for room in self.0.rooms.all() {
            room.with_open(|room| room.forget(&name));
        }
        // Or a result that is waiting to be saved would bring the name back.
        if let Some(why) = self.flush().await {
            bail!("{why}");
        }
        let protection = self.0.protected_names.release(name.clone()).await;
        let protection = protection.map_err(|why| anyhow!("{why}"))?.is_some();
        let forgotten = self.0.scores.write(move |database| database.forget(&name));
        Ok(Forgotten {
            protection,
            ..forgotten.await.map_err(|why| anyhow!("{why}"))?
        })
    }

    /// Ends a name's protection, and returns the name as it was protected.
    pub async fn release(&self, name: Name) -> anyhow::Result<Name> {
        let released = self.0.protected_names.release(name.clone()).await;
        let released = released.map_err(|why| anyhow!("{why}"))?;
        released.ok_or_else(|| anyhow!("{name} is not a protected name"))
    }

    /// Waits until every run and match that has ended is on disk, or else says why not.
    pub async fn flush(&self) -> Option<Text> {
        self.0.scores.flush().await
    }

    fn find(&self, is_wanted: impl Fn(&SessionEntry) -> bool) -> Vec<Arc<SessionEntry>> {
        let mut entries = self.0.sessions.all();
        entries.retain(|entry| is_wanted(entry));
        entries
    }

    pub(crate) fn dismiss(&self, entries: &[Arc<SessionEntry>], why: &Refusal) -> Vec<MemberInfo> {
        let removed = describe_all(entries);
        log_removals(&removed);
        for entry in entries {
            entry.dismiss(why);
        }
        removed
    }
}

fn log_removals(removed: &[MemberInfo]) {
    for MemberInfo { name, room, .. } in removed {
        info!(
            name = name.as_str(),
            room = room.as_str(),
            "removed by the host"
        );
    }
}
