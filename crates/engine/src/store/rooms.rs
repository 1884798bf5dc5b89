//! The rooms in `scores.db`, and the matches that are being played in them. Every call here blocks.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};
use serde::de::DeserializeOwned;
use snake_protocol::{Name, Today, limits::LONG_HOLD};

use super::match_history::{name_in, unix_time};
use crate::room::{
    Digest, MAX_SCORERS,
    record::{MatchRecord, Scorer, Setup, Stored, UNUSED_LIMIT},
};

pub const MAX_ROOMS: u32 = 100_000;
/// A room that has not changed has its last use noted only this often.
const LAST_USE_PRECISION: Duration = Duration::from_hours(1);

/// This is one run of one server.
#[derive(Clone, Copy)]
pub struct ServerRun {
    pub port: u16,
    pub number: i64,
}

pub fn time_ago(time: Duration) -> i64 {
    unix_time() - time.as_secs().cast_signed()
}

fn time_since(row: &Row, column: &str) -> rusqlite::Result<Duration> {
    let seconds = unix_time().saturating_sub(row.get(column)?);
    Ok(Duration::from_secs(seconds.try_into().unwrap_or(0)))
}

/// A record that is damaged is as good as none.
fn json_in<T: DeserializeOwned>(row: &Row, column: &str) -> Option<T> {
    let json = row.get_ref(column).ok()?.as_bytes().ok()?;
    let parsed = serde_json::from_slice(json);
    parsed
        .inspect_err(|error| tracing::warn!(%error, "a room's {column} is damaged"))
        .ok()
}

pub fn load(db: &Connection, name: &Name, port: u16) -> rusqlite::Result<Stored> {
    let read_room = |row: &Row| {
        Ok(Stored {
            name: name_in(row, "name").ok(),
            private: row.get("private")?,
            setup: json_in(row, "setup"),
            unused_for: time_since(row, "last_used")?,
            ..Stored::default()
        })
    };
    let sql = "SELECT * FROM room WHERE name_key = ?1 OR look = ?2";
    let found = db.query_row(sql, [name.key(), name.look_key()], read_room);
    let mut stored = found.optional()?.unwrap_or_default();
    let key = stored.name.as_ref().unwrap_or(name).key();

    let sql = "SELECT * FROM room_match WHERE (room_key, port) = (?1, ?2) AND last_seen > ?3";
    let read_match = |row: &Row| Ok((json_in(row, "record"), time_since(row, "last_seen")?));
    let found = db.query_row(sql, params![key, port, time_ago(LONG_HOLD)], read_match);
    if let Some((game, stopped_for)) = found.optional()? {
        stored.game = game;
        stored.stopped_for = stopped_for;
    }

    let sql = "SELECT * FROM scorer WHERE room_key = ?1 AND scored > ?2 LIMIT ?3";
    let mut query = db.prepare(sql)?;
    let mut rows = query.query(params![key, time_ago(Today::LENGTH), MAX_SCORERS as u32])?;
    while let Some(row) = rows.next()? {
        if let Ok(device) = Digest::try_from(row.get::<_, String>("device")?) {
            let name = name_in(row, "name")?;
            let age = time_since(row, "scored")?;
            stored.scorers.push(Scorer { name, device, age });
        }
    }
    Ok(stored)
}

pub fn count(db: &Connection) -> rusqlite::Result<u32> {
    db.query_row("SELECT count(*) FROM room", [], |row| row.get(0))
}

/// Returns false if the room is new and there is no space for it. It keeps `rooms` up to date.
pub fn save_setup(
    db: &Transaction,
    name: &Name,
    setup: &Setup,
    has_changed: bool,
    rooms: &mut u32,
) -> anyhow::Result<bool> {
    let mut find = db.prepare_cached("SELECT 1 FROM room WHERE name_key = ?1")?;
    if !find.exists([name.key()])? {
        if *rooms < MAX_ROOMS {
            *rooms += 1;
        } else if !delete_an_unused_room(db)? {
            return Ok(false);
        }
    }
    let sql = "INSERT INTO room VALUES (?1, ?2, ?3, ?4, ?5, unixepoch())
               ON CONFLICT DO UPDATE SET
                   look = ?2, private = private OR ?4, setup = iif(?6, ?5, setup),
                   last_used = unixepoch()
               WHERE ?6 OR last_used < ?7";
    db.prepare_cached(sql)?.execute(params![
        name.key(),
        name.look_key(),
        name.as_str(),
        setup.private,
        serde_json::to_string(setup)?,
        has_changed,
        time_ago(LAST_USE_PRECISION)
    ])?;
    Ok(true)
}

fn delete_an_unused_room(db: &Transaction) -> rusqlite::Result<bool> {
    let sql = "DELETE FROM room WHERE rowid =
                   (SELECT rowid FROM room WHERE last_used < ?1 ORDER BY last_used LIMIT 1)";
    Ok(db.execute(sql, [time_ago(UNUSED_LIMIT)])? > 0)
}

pub fn save_match(
    db: &Transaction,
    room: &Name,
    game: Option<&MatchRecord>,
    run: ServerRun,
) -> anyhow::Result<()> {
    let Some(game) = game else {
        let sql = "DELETE FROM room_match WHERE (room_key, port) = (?1, ?2)";
        db.prepare_cached(sql)?
            .execute(params![room.key(), run.port])?;
        return Ok(());
    };
    let sql = "REPLACE INTO room_match VALUES (?1, ?2, ?3, unixepoch(), ?4, ?5)";
    db.prepare_cached(sql)?.execute(params![
        room.key(),
        run.port,
        run.number,
        game.progress.as_ref().map(|progress| progress.match_id),
        serde_json::to_string(game)?
    ])?;
    Ok(())
}

pub fn save_scorers(db: &Transaction, room: &Name, scorers: &[Scorer]) -> rusqlite::Result<()> {
    let mut replace =
        db.prepare_cached("REPLACE INTO scorer VALUES (?1, ?2, ?3, ?4, unixepoch())")?;
    for Scorer { name, device, .. } in scorers {
        let device = String::from(*device);
        replace.execute([&room.key(), &name.key(), &device, name.as_str()])?;
    }
    Ok(())
}

/// Notes that this run's matches are still going, and drops what has expired.
pub fn note_still_running(db: &Transaction, run: ServerRun) -> rusqlite::Result<()> {
    let sql = "UPDATE room_match SET last_seen = unixepoch() WHERE server_run = ?1";
    db.execute(sql, [run.number])?;
    let sql = "DELETE FROM room_match WHERE last_seen <= ?1";
    db.execute(sql, [time_ago(LONG_HOLD)])?;
    let sql = "DELETE FROM scorer WHERE scored <= ?1";
    db.execute(sql, [time_ago(Today::LENGTH)])?;
    Ok(())
}

/// Deletes a room and this port's match in it, and returns whether either was there.
pub fn delete(db: &Transaction, name: &Name, port: u16) -> rusqlite::Result<bool> {
    let stored = load(db, name, port)?;
    let key = stored.name.as_ref().unwrap_or(name).key();
    db.execute("DELETE FROM room WHERE name_key = ?1", [&key])?;
    let sql = "DELETE FROM room_match WHERE (room_key, port) = (?1, ?2)";
    db.execute(sql, params![key, port])?;
    Ok(stored.name.is_some() || stored.game.is_some())
}

/// Takes a name out of every stored match, and frees it for anyone.
pub fn forget(db: &Transaction, name: &Name) -> anyhow::Result<()> {
    db.execute("DELETE FROM scorer WHERE name_key = ?1", [name.key()])?;
    let mut query = db.prepare("SELECT rowid, record FROM room_match")?;
    let read = |row: &Row| Ok((row.get(0)?, json_in(row, "record")));
    let games: Vec<(i64, Option<MatchRecord>)> =
        query.query_map([], read)?.collect::<Result<_, _>>()?;
    for (row, game) in games {
        if let Some(mut game) = game {
            game.forget(name);
            let values = params![serde_json::to_string(&game)?, row];
            db.execute("UPDATE room_match SET record = ?1 WHERE rowid = ?2", values)?;
        }
    }
    Ok(())
}
