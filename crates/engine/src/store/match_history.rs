//! The finished matches in `scores.db`. They are kept for good. Every call here blocks.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant, SystemTime},
};

use bytes::Bytes;
use rusqlite::{Connection, Row, Transaction, named_params, params};
use snake_protocol::{
    FinishedMatch, Name, PlayerResult, StandingsQuery, Team, Text, Update, limits::LONG_HOLD,
};

use crate::{
    room::record,
    standings::{Entry, Standings},
};

/// A list stops short at this size, which is that of some 6,000 matches of 8 players.
const MAX_LIST_BYTES: usize = 1 << 20;
/// Nothing can be saved while a query is open, so a long one starts again this often.
const MAX_LOCK_TIME: Duration = Duration::from_millis(2);

type MatchId = i64;

pub struct MatchEntry {
    pub id: record::MatchId,
    pub finished: FinishedMatch,
    pub private: bool,
}

/// The entry takes the place of any earlier result of the same match.
pub fn save(db: &Transaction, entry: &MatchEntry) -> rusqlite::Result<()> {
    let FinishedMatch {
        room,
        mode,
        ended,
        results,
    } = &entry.finished;
    let sql = "DELETE FROM match_player
               WHERE match_id = (SELECT id FROM finished_match WHERE match_number = ?1)";
    db.prepare_cached(sql)?.execute([entry.id])?;
    let sql = "REPLACE INTO finished_match (room, room_key, private, mode, ended, match_number)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    db.prepare_cached(sql)?.execute(params![
        room.as_str(),
        room.key(),
        entry.private,
        mode.name(),
        *ended as i64,
        entry.id
    ])?;
    let id = db.last_insert_rowid();
    let mut add_player = db.prepare_cached(
        "INSERT INTO match_player
             (match_id, position, name, colour, team, wins, kills, fruit, champion, name_key,
              place, points, server_bot)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
    )?;
    for (position, player) in (1..).zip(results) {
        add_player.execute(params![
            id,
            position,
            player.name.as_str(),
            player.colour.to_string(),
            player.team.map(|team| team.0),
            player.wins,
            player.kills,
            player.fruit,
            player.champion,
            player.name.key(),
            player.place,
            player.points,
            player.is_server_bot
        ])?;
    }
    Ok(())
}

/// Takes a name out of every match, and returns how many that was. A match with nobody left goes.
pub fn forget(db: &Transaction, name: &Name) -> rusqlite::Result<usize> {
    db.execute("UPDATE forgetting SET times = times + 1", [])?;
    let count = db.execute("DELETE FROM match_player WHERE name_key = ?1", [name.key()])?;
    db.execute(
        "DELETE FROM finished_match
         WHERE NOT EXISTS (SELECT 1 FROM match_player WHERE match_id = id)",
        [],
    )?;
    Ok(count)
}

pub fn times_forgotten(db: &Connection) -> rusqlite::Result<u32> {
    db.prepare_cached("SELECT times FROM forgetting")?
        .query_row([], |row| row.get(0))
}

/// The query for one room's matches, or else for those of every public room. Each has an index.
/// A match that can still go on is left out.
fn select_matches(room: Option<&Name>) -> String {
    let in_scope = match room {
        Some(_) => "room_key = :room",
        None => "NOT private AND :room IS NULL",
    };
    let hold = LONG_HOLD.as_secs();
    format!(
        "SELECT id, ended, room, mode FROM finished_match AS result
         WHERE {in_scope} AND ended >= :earliest AND (ended, id) < (:last_ended, :last_id)
             AND NOT EXISTS (SELECT 1 FROM room_match
                 WHERE match_number = result.match_number AND last_seen > unixepoch() - {hold})
         ORDER BY ended DESC, id DESC"
    )
}

/// Visits the matches that a query asks for, newest first.
fn for_each_match(
    db: &Connection,
    query: &StandingsQuery,
    mut visit: impl FnMut(MatchId, &Row) -> anyhow::Result<ControlFlow<()>>,
) -> anyhow::Result<()> {
    let mut statement = db.prepare_cached(&select_matches(query.room.as_ref()))?;
    let since = query.since_secs.and_then(|secs| i64::try_from(secs).ok());
    let earliest = since.map_or(i64::MIN, |secs| unix_time().saturating_sub(secs));
    let mut last_ended = i64::MAX;
    let mut last_id = MatchId::MAX;
    loop {
        let mut rows = statement.query(named_params! {
            ":room": query.room.as_ref().map(Name::key),
            ":earliest": earliest,
            ":last_ended": last_ended,
            ":last_id": last_id,
        })?;
        let locked_at = Instant::now();
        while locked_at.elapsed() < MAX_LOCK_TIME {
            let Some(row) = rows.next()? else {
                return Ok(());
            };
            last_id = row.get(0)?;
            last_ended = row.get(1)?;
            if visit(last_id, row)?.is_break() {
                return Ok(());
            }
        }
    }
}

/// The whole answer, newest first: one room's matches, or else those of every public room.
pub fn list(db: &Connection, room: Option<Name>) -> anyhow::Result<Bytes> {
    let mut players = db.prepare_cached(
        "SELECT name, colour, team, wins, kills, fruit, champion, place, points, server_bot
         FROM match_player WHERE match_id = ?1 ORDER BY position",
    )?;
    let query = StandingsQuery {
        room,
        since_secs: None,
    };
    let mut updates = Vec::new();
    let mut size = 0;
    for_each_match(db, &query, |id, row| {
        if size > MAX_LIST_BYTES {
            updates.push(Update::Notice(Text::new(format!(
                "only the newest {} matches are listed; the standings count them all",
                updates.len()
            ))));
            return Ok(ControlFlow::Break(()));
        }
        let results = players.query_and_then([id], read_player)?;
        let update = Update::FinishedMatch(FinishedMatch {
            room: name_in(row, "room")?,
            mode: name_in(row, "mode")?.into(),
            ended: row.get::<_, i64>("ended")?.try_into()?,
            results: results.collect::<anyhow::Result<_>>()?,
        });
        size += update.encode().len();
        updates.push(update);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(Update::encode_answer(updates))
}

fn read_player(row: &Row) -> anyhow::Result<PlayerResult> {
    Ok(PlayerResult {
        name: name_in(row, "name")?,
        colour: row.get::<_, String>("colour")?.parse()?,
        team: row.get::<_, Option<u16>>("team")?.map(Team),
        wins: row.get("wins")?,
        kills: row.get("kills")?,
        fruit: row.get("fruit")?,
        champion: row.get("champion")?,
        place: row.get("place")?,
        points: row.get("points")?,
        is_server_bot: row.get("server_bot")?,
    })
}

/// The server's bots are left out.
pub fn read_standings(db: &Connection, query: &StandingsQuery) -> anyhow::Result<Standings> {
    let mut players = db.prepare_cached(
        "SELECT name, name_key, team, place, points, champion
         FROM match_player WHERE match_id = ?1 AND NOT server_bot",
    )?;
    let mut standings = Standings::default();
    for_each_match(db, query, |id, _| {
        standings.start_match();
        let mut rows = players.query([id])?;
        while let Some(row) = rows.next()? {
            standings.add(&Entry {
                name: row.get_ref(0)?.as_str()?,
                name_key: row.get_ref(1)?.as_str()?,
                team: row.get(2)?,
                place: row.get(3)?,
                points: row.get(4)?,
                champion: row.get(5)?,
            });
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(standings)
}

/// In seconds since 1970 began.
pub fn unix_time() -> i64 {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_secs() as i64
}

/// The file may have been edited, so a name is not trusted to be valid.
pub fn name_in(row: &Row, column: &str) -> rusqlite::Result<Name> {
    row.get(column).map(|text: String| Name::sanitized(&text))
}

#[cfg(test)]
mod tests;
