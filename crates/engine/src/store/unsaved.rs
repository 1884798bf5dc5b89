//! The records and results that have yet to reach the disk. Only the newest of each is kept, so a
//! slow or full disk makes no backlog, and a room that is opened again finds its record here.

use std::{collections::HashMap, sync::Arc};

use rusqlite::Transaction;
use snake_protocol::{Name, Text};

use super::{
    match_history::{self, MatchEntry},
    rooms::{self, MAX_ROOMS, ServerRun},
};
use crate::room::{
    record::{MatchId, Scorer, Stored},
    requests::{Receipt, RecordChange},
};

/// This many rooms can wait to be saved, and as many matches. Later ones are refused.
const MAX_UNSAVED: usize = 10_000;

#[derive(Clone, Default)]
pub struct Unsaved {
    /// Rooms are found by [`Name::look_key`].
    rooms: HashMap<String, Arc<UnsavedRoom>>,
    matches: HashMap<MatchId, Arc<UnsavedMatch>>,
    /// The server is stopping, so what its players do from now on is not their choice.
    pub is_frozen: bool,
}

pub struct UnsavedRoom {
    pub name: Name,
    pub change: RecordChange,
}

pub struct UnsavedMatch {
    pub entry: MatchEntry,
    pub scorers: Vec<Scorer>,
    pub receipt: Arc<Receipt>,
}

impl Unsaved {
    pub fn is_empty(&self) -> bool {
        self.rooms.is_empty() && self.matches.is_empty()
    }

    pub fn add_room(&mut self, mut room: UnsavedRoom) {
        let key = room.name.look_key();
        if let Some(earlier) = self.rooms.get(&key) {
            room.change.has_new_setup |= earlier.change.has_new_setup;
        } else if self.rooms.len() == MAX_UNSAVED {
            let why = "this room is not saved: the server's disk is not keeping up";
            return room.change.receipt.set_problem(Some(Text::new(why)));
        }
        self.rooms.insert(key, Arc::new(room));
    }

    pub fn add_match(&mut self, result: UnsavedMatch) {
        let id = result.entry.id;
        if self.matches.len() == MAX_UNSAVED && !self.matches.contains_key(&id) {
            let why = "this match is not saved: the server's disk is not keeping up";
            return result.receipt.set_problem(Some(Text::new(why)));
        }
        self.matches.insert(id, Arc::new(result));
    }

    /// Gives the part that is about one room.
    pub fn of_room(&self, name: &Name) -> Self {
        let key = name.look_key();
        let room = self.rooms.get(&key).cloned();
        let mut matches = self.matches.clone();
        matches.retain(|_, result| result.entry.finished.room == *name);
        Self {
            rooms: HashMap::from_iter(room.map(|room| (key, room))),
            matches,
            is_frozen: false,
        }
    }

    /// Returns whether the room was waiting to be saved.
    pub fn remove_room(&mut self, name: &Name) -> bool {
        self.rooms.remove(&name.look_key()).is_some()
    }

    /// Brings what was read from the disk up to date. This must be the part about that one room.
    pub fn lay_over(&self, stored: &mut Stored) {
        for result in self.matches.values() {
            stored.scorers.extend_from_slice(&result.scorers);
        }
        for room in self.rooms.values() {
            let record = &room.change.record;
            stored.game.clone_from(&record.game);
            stored.stopped_for = Default::default();
            stored.unused_for = Default::default();
            if let Some(setup) = &record.setup {
                stored.name = Some(room.name.clone());
                stored.private |= setup.private;
                stored.setup = Some(setup.clone());
                stored.read_error = None;
            }
        }
    }

    pub fn write(&self, db: &Transaction, run: ServerRun) -> anyhow::Result<()> {
        let is_being_made = |room: &Arc<UnsavedRoom>| room.change.has_new_setup;
        let mut stored_rooms = 0;
        if self.rooms.values().any(is_being_made) {
            stored_rooms = rooms::count(db)?;
        }
        for UnsavedRoom { name, change } in self.rooms.values().map(Arc::as_ref) {
            if let Some(setup) = &change.record.setup
                && !rooms::save_setup(db, name, setup, change.has_new_setup, &mut stored_rooms)?
            {
                let why = format!("this room is not saved: the server has {MAX_ROOMS} already");
                change.receipt.refuse(why);
                continue;
            }
            rooms::save_match(db, name, change.record.game.as_ref(), run)?;
        }
        for result in self.matches.values() {
            match_history::save(db, &result.entry)?;
            rooms::save_scorers(db, &result.entry.finished.room, &result.scorers)?;
        }
        Ok(())
    }

    /// Tells each room how the writing went.
    pub fn report(&self, error: Option<&Text>) {
        let problem = |what: &str| {
            let text =
                |why| format!("this {what} is not saved yet, but will be when it can: {why}");
            error.map(text).map(Text::new)
        };
        for room in self.rooms.values() {
            room.change.receipt.set_problem(problem("room"));
        }
        for result in self.matches.values() {
            result.receipt.set_problem(problem("match"));
        }
    }

    /// Drops what has been written, unless something newer has taken its place meanwhile.
    pub fn remove_written(&mut self, written: &Self) {
        self.rooms.retain(|key, room| {
            !written
                .rooms
                .get(key)
                .is_some_and(|one| Arc::ptr_eq(one, room))
        });
        self.matches.retain(|id, result| {
            !written
                .matches
                .get(id)
                .is_some_and(|one| Arc::ptr_eq(one, result))
        });
    }
}
