//! The protected names in `scores.db`, and their index in memory. Every function here blocks.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use ring::digest::{SHA256, digest};
use rusqlite::{Connection, Row, params};
use snake_protocol::{Name, NameCode, Reason, Refusal};

use super::{
    database::Database,
    match_history::{name_in, unix_time},
};
use crate::budget::lock;

const MAX_NAMES: u32 = 100_000;
/// When there are that many, a name that has been unused for this long makes way for a new one.
const MAKES_WAY_AFTER: Duration = Duration::from_hours(180 * 24);

#[derive(Clone)]
pub struct Protection {
    pub name: Name,
    code_hash: Vec<u8>,
    /// In seconds since 1970 began.
    last_used: i64,
}

impl Protection {
    pub fn new(name: Name, code: &NameCode) -> Self {
        Self {
            code_hash: hash(&name, code),
            last_used: unix_time(),
            name,
        }
    }

    pub fn has_code(&self, code: &NameCode) -> bool {
        hash(&self.name, code) == self.code_hash
    }

    pub fn time_unused(&self) -> Duration {
        let seconds = unix_time().saturating_sub(self.last_used);
        Duration::from_secs(seconds.try_into().unwrap_or(0))
    }

    pub fn already_taken(&self) -> Refusal {
        Reason::NameCode.because(format!("the name {} is protected already", self.name))
    }
}

/// A code is random and long, so it needs no slow hash. The name is its salt.
fn hash(name: &Name, code: &NameCode) -> Vec<u8> {
    let salted = format!("{} {name}", code.reveal());
    digest(&SHA256, salted.as_bytes()).as_ref().into()
}

#[derive(Default)]
pub struct Index {
    by_look: HashMap<String, Arc<Protection>>,
    /// The table had this stamp when the copy last matched it.
    stamp: Stamp,
}

/// The count of rows and the highest id, one of which any change alters.
type Stamp = (u32, Option<i64>);

impl Index {
    /// The protection of this name, or of one that looks like it.
    pub fn find(&self, name: &Name) -> Option<Arc<Protection>> {
        if self.by_look.is_empty() {
            return None;
        }
        let looks = name.looks();
        looks
            .iter()
            .find_map(|look| self.by_look.get(look))
            .cloned()
    }

    fn insert(&mut self, protection: Protection) {
        let protection = Arc::new(protection);
        for look in protection.name.looks() {
            self.by_look.insert(look, protection.clone());
        }
    }
}

/// Reads the table again, if anything else has changed it.
pub fn refresh(db: &Connection, index: &Mutex<Index>) -> anyhow::Result<()> {
    let stamp = stamp(db)?;
    if stamp == lock(index).stamp {
        return Ok(());
    }
    let read = |row: &Row| {
        Ok(Protection {
            name: name_in(row, "name")?,
            code_hash: row.get("code_hash")?,
            last_used: row.get("last_used")?,
        })
    };
    let mut fresh = Index {
        stamp,
        ..Index::default()
    };
    let mut query = db.prepare("SELECT name, code_hash, last_used FROM protected_name")?;
    for protection in query.query_map([], read)? {
        fresh.insert(protection?);
    }
    // The old one is freed after the lock is, so that no join waits for that.
    std::mem::swap(&mut *lock(index), &mut fresh);
    Ok(())
}

/// The inner error is for the client.
pub fn add(
    file: &mut Database,
    index: &Mutex<Index>,
    protection: Protection,
) -> anyhow::Result<Result<(), Refusal>> {
    let db = file.begin_writing()?;
    refresh(&db, index)?;
    if let Some(earlier) = lock(index).find(&protection.name) {
        return Ok(Err(earlier.already_taken()));
    }
    let (count, _) = stamp(&db)?;
    if count >= MAX_NAMES && !make_way(&db, index)? {
        let why = format!("the server has protected all the {MAX_NAMES} names that it can");
        return Ok(Err(Reason::Failed.because(why)));
    }
    save(db, index, protection).map(Ok)
}

/// Deletes the name that has been unused for longest, if that is long enough.
fn make_way(db: &Connection, index: &Mutex<Index>) -> anyhow::Result<bool> {
    let sql = "DELETE FROM protected_name WHERE id =
                   (SELECT id FROM protected_name WHERE last_used <= ?1 ORDER BY last_used)";
    let deleted = db.execute(sql, [unix_time() - MAKES_WAY_AFTER.as_secs() as i64])?;
    refresh(db, index)?;
    Ok(deleted > 0)
}

/// Notes that the name has been used.
pub fn renew(file: &mut Database, index: &Mutex<Index>, name: &Name) -> anyhow::Result<()> {
    let db = file.begin_writing()?;
    refresh(&db, index)?;
    let Some(protection) = lock(index).find(name) else {
        return Ok(());
    };
    let renewed = Protection {
        last_used: unix_time(),
        ..Protection::clone(&protection)
    };
    save(db, index, renewed)
}

/// Returns the name as it was protected, if it was.
pub fn remove(
    file: &mut Database,
    index: &Mutex<Index>,
    name: &Name,
) -> anyhow::Result<Option<Name>> {
    let db = file.begin_writing()?;
    refresh(&db, index)?;
    let Some(found) = lock(index).find(name) else {
        return Ok(None);
    };
    let sql = "DELETE FROM protected_name WHERE name_key = ?1";
    db.execute(sql, [found.name.key()])?;
    db.commit()?;
    refresh(file.connection(), index)?;
    Ok(Some(found.name.clone()))
}

fn save(db: rusqlite::Transaction, index: &Mutex<Index>, new: Protection) -> anyhow::Result<()> {
    db.execute(
        "REPLACE INTO protected_name (name_key, name, code_hash, last_used) VALUES (?1, ?2, ?3, ?4)",
        params![new.name.key(), new.name.as_str(), new.code_hash, new.last_used],
    )?;
    let stamp = stamp(&db)?;
    db.commit()?;
    let mut index = lock(index);
    index.insert(new);
    index.stamp = stamp;
    Ok(())
}

fn stamp(db: &Connection) -> rusqlite::Result<Stamp> {
    let sql = "SELECT (SELECT count(*) FROM protected_name), (SELECT max(id) FROM protected_name)";
    db.query_row(sql, [], |row| row.try_into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn protection(name: &str) -> Protection {
        Protection::new(Name::sanitized(name), &NameCode::from_random([7; 12]))
    }

    fn finds(index: &Mutex<Index>, name: &str) -> bool {
        lock(index).find(&Name::sanitized(name)).is_some()
    }

    #[test]
    fn names_that_look_alike_or_differ_in_case_count_as_the_same() {
        let index = Mutex::<Index>::default();
        for name in ["Ian", "ada", "bob0", "tom"] {
            lock(&index).insert(protection(name));
        }
        for name in [
            "IAN",
            "ian",
            "lan",
            "\u{430}d\u{430}",
            "\u{410}DA",
            "a\u{200b}da",
            "bobO",
            "torn",
            "TOM",
        ] {
            assert!(finds(&index, name), "{name}");
        }
        for name in ["ada 2", "adam", "jan", "tim"] {
            assert!(!finds(&index, name), "{name}");
        }
    }

    #[test]
    fn a_name_stays_protected_until_100_000_are_and_it_has_been_unused_for_180_days() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = Database::open(&folder.path().join("scores.db")).unwrap();
        let index = Mutex::default();
        for (name, days) in [("used", 999), ("recent", 179), ("idle", 180)] {
            let mut old = protection(name);
            old.last_used -= days * 24 * 60 * 60;
            add(&mut file, &index, old).unwrap().unwrap();
        }
        renew(&mut file, &index, &Name::sanitized("USED")).unwrap();
        assert!(add(&mut file, &index, protection("Idle")).unwrap().is_err());

        let fill =
            "WITH RECURSIVE n(i) AS (SELECT 11 UNION ALL SELECT i + 1 FROM n WHERE i < 100007)
                    INSERT INTO protected_name SELECT i, i, i, x'00', unixepoch() FROM n";
        file.connection().execute(fill, []).unwrap();
        assert!(add(&mut file, &index, protection("last")).unwrap().is_ok());
        assert!(finds(&index, "used") && finds(&index, "recent") && !finds(&index, "idle"));
        let refusal = add(&mut file, &index, protection("extra")).unwrap();
        assert!(refusal.unwrap_err().text.as_str().contains("100000 names"));
    }
}
