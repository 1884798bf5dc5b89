//! How rooms' records and matches' results get to `scores.db`, and how a record comes back.

use std::{
    net::IpAddr,
    path::Path,
    sync::{Arc, Mutex},
};

use rusqlite::ErrorCode;
use snake_protocol::{FinishedMatch, Name, Rate, Text};

use super::{
    database::{Database, connect},
    match_history::{MatchEntry, unix_time},
    rooms::{self, ServerRun},
    schema,
    scores::{FILE, ScoreStore},
    unsaved::{Unsaved, UnsavedMatch, UnsavedRoom},
};
use crate::{
    admission::AddressThrottle,
    budget::lock,
    config::Config,
    room::{
        record::Stored,
        requests::{RoomSave, StoreRequest},
    },
};

/// One address may make this many rooms that are stored.
const ROOMS_PER_DAY: u32 = 1000;
/// The rooms that one address has opened may save this many matches.
const MATCHES_PER_DAY: u32 = 2000;

pub struct RoomStore {
    scores: Arc<ScoreStore>,
    new_rooms: AddressThrottle,
    new_matches: AddressThrottle,
    embedded: bool,
}

/// What could not be read may be there all the same.
pub struct Loaded {
    pub stored: Stored,
    /// Another program has the file locked, so it may be read in a moment.
    pub is_locked: bool,
}

impl RoomStore {
    pub fn new(config: &Config, scores: Arc<ScoreStore>) -> Self {
        Self {
            scores,
            new_rooms: AddressThrottle::new(Rate::per_day(ROOMS_PER_DAY)),
            new_matches: AddressThrottle::new(Rate::per_day(MATCHES_PER_DAY)),
            embedded: config.embedded,
        }
    }

    fn unsaved(&self) -> &Mutex<Unsaved> {
        &self.scores.unsaved
    }

    /// It never waits.
    pub fn submit(&self, request: StoreRequest, opened_by: IpAddr) {
        match request {
            StoreRequest::SaveRun(settings, run) => self.scores.record(settings, opened_by, run),
            StoreRequest::SaveRoom(save) => self.save(*save, opened_by),
            StoreRequest::LookUpBest(settings, request) => {
                self.scores.look_up_best(settings, request);
            }
            StoreRequest::LookUpToday(room, slot) => self.scores.look_up_today(room, slot),
        }
    }

    fn save(&self, save: RoomSave, opened_by: IpAddr) {
        let mut unsaved = lock(self.unsaved());
        if unsaved.is_frozen {
            return;
        }
        if let Some(change) = save.record {
            let name = save.name.clone();
            if change
                .receipt
                .is_allowed(|| self.new_rooms.try_acquire(opened_by))
            {
                unsaved.add_room(UnsavedRoom { name, change });
            } else {
                change.receipt.refuse(format!(
                    "this room is not saved: one address may make {ROOMS_PER_DAY} a day"
                ));
            }
        }
        if let Some(result) = save.result {
            let entry = MatchEntry {
                id: result.id,
                // Offline there is nobody to hide it from.
                private: save.settings.private && !self.embedded,
                finished: FinishedMatch {
                    room: save.name,
                    mode: save.settings.mode,
                    ended: unix_time() as u64,
                    results: result.players,
                },
            };
            if result
                .receipt
                .is_allowed(|| self.new_matches.try_acquire(opened_by))
            {
                unsaved.add_match(UnsavedMatch {
                    entry,
                    scorers: result.scorers,
                    receipt: result.receipt,
                });
            } else {
                result.receipt.refuse(format!(
                    "this match is not saved: one address's rooms may save {MATCHES_PER_DAY} a day"
                ));
            }
        }
        self.scores.wake();
    }

    /// Nothing that rooms hand over after this is saved.
    pub fn freeze(&self) {
        lock(self.unsaved()).is_frozen = true;
    }

    /// The room must not be open. It has a connection of its own, so it waits for no queue.
    pub async fn load(&self, name: &Name) -> Loaded {
        // This comes first, since what is written meanwhile is then found in one or the other.
        let unsaved = lock(self.unsaved()).of_room(name);
        let path = self.scores.path.clone();
        let port = self.scores.run.port;
        let name = name.clone();
        let reading = tokio::task::spawn_blocking(move || read(&path, &name, port));
        let read = reading.await.unwrap_or_else(|panic| Err(panic.into()));
        let cause = read.as_ref().err().and_then(anyhow::Error::downcast_ref);
        let code = cause.and_then(rusqlite::Error::sqlite_error_code);
        let mut stored = read.unwrap_or_else(|why| Stored {
            read_error: Some(Text::new(format!("cannot use {FILE}: {why}"))),
            ..Stored::default()
        });
        unsaved.lay_over(&mut stored);
        stored.private |= stored.read_error.is_some();
        let is_locked = stored.read_error.is_some() && code == Some(ErrorCode::DatabaseBusy);
        Loaded { stored, is_locked }
    }

    /// The room must not be open. Returns whether it had a record.
    pub async fn delete(&self, name: Name) -> Result<bool, Text> {
        let was_unsaved = lock(self.unsaved()).remove_room(&name);
        let port = self.scores.run.port;
        let deleting = self.scores.read(move |file: &mut Database| {
            let transaction = file.begin_writing()?;
            let was_stored = rooms::delete(&transaction, &name, port)?;
            transaction.commit()?;
            Ok(was_stored)
        });
        Ok(deleting.await? || was_unsaved)
    }

    /// A stored match waits for 10 minutes from the last time that its server did this.
    pub async fn note_still_running(&self) {
        let run: ServerRun = self.scores.run;
        let noting = self.scores.read(move |file: &mut Database| {
            let transaction = file.begin_writing()?;
            rooms::note_still_running(&transaction, run)?;
            Ok(transaction.commit()?)
        });
        // If this fails, so does saving, and that is reported.
        let _ = noting.await;
    }
}

/// A file that is missing, or is from before rooms were stored, has none.
fn read(path: &Path, name: &Name, port: u16) -> anyhow::Result<Stored> {
    if !path.try_exists()? {
        return Ok(Stored::default());
    }
    let mut connection = connect(path)?;
    let transaction = connection.transaction()?;
    // A file that was rebuilt from a dump has its rooms, though its header is not current.
    if !schema::is_current(&transaction)? && !transaction.table_exists(None, "room")? {
        return Ok(Stored::default());
    }
    Ok(rooms::load(&transaction, name, port)?)
}
