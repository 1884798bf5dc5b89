//! The finished matches in `scores.db`. Every call here blocks.

use std::{
    collections::{BTreeMap, HashMap},
    net::IpAddr,
    time::SystemTime,
};

use bytes::Bytes;
use rusqlite::{Connection, Row, Transaction, params};
use snake_protocol::{FinishedMatch, Name, PlayerResult, StandingsQuery, Team, Update, Version};

use crate::{
    budget::limit_key,
    room::ProblemSlot,
    standings::{Entry, Standings},
};

const MAX_MATCHES: usize = 1000;
/// An address with more than this pushes out its own oldest, and not anyone else's.
const SHARE_PER_ADDRESS: usize = MAX_MATCHES / 2;
/// A list stops short at this size, which is that of a thousand matches of some sixty players.
const MAX_LIST_BYTES: usize = 1 << 20;

type MatchId = i64;

pub struct MatchEntry {
    pub finished: FinishedMatch,
    pub private: bool,
    pub room_made_by: IpAddr,
    pub problem: ProblemSlot,
}

#[derive(Default)]
pub struct MatchHistory {
    /// Addresses are not kept on disk, so this knows only of those saved since it was made.
    made_by: BTreeMap<MatchId, IpAddr>,
    /// The encoded lists that are not empty, by the key of their room. All who ask share them.
    lists: HashMap<Option<String>, Bytes>,
    /// The highest id, the count and the times forgotten, when those were read.
    listed_at: (Option<MatchId>, u32, u32),
}

impl MatchHistory {
    pub fn record(&mut self, db: &Transaction, entry: &MatchEntry) -> rusqlite::Result<()> {
        let id = insert(db, entry)?;
        let address = limit_key(entry.room_made_by);
        self.made_by.extend(address.map(|address| (id, address)));

        let sql = "SELECT min(id), count(*) FROM finished_match";
        let (oldest, count): (MatchId, u32) = db.query_row(sql, [], |row| row.try_into())?;
        if count as usize > MAX_MATCHES {
            let unwanted = address.and_then(|address| self.oldest_past_share(address));
            self.delete(db, unwanted.unwrap_or(oldest))?;
        }
        Ok(())
    }

    /// Takes a name out of every match, and returns how many that was. One with nobody left goes.
    pub fn forget(&mut self, db: &Transaction, name: &Name) -> rusqlite::Result<usize> {
        db.execute("UPDATE forgetting SET times = times + 1", [])?;
        let count = db.execute("DELETE FROM match_player WHERE name_key = ?1", [name.key()])?;
        let sql =
            "SELECT id FROM finished_match WHERE id NOT IN (SELECT match_id FROM match_player)";
        let mut query = db.prepare(sql)?;
        let empty: Vec<MatchId> = query
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        for id in empty {
            self.delete(db, id)?;
        }
        Ok(count)
    }

    fn oldest_past_share(&self, address: IpAddr) -> Option<MatchId> {
        let mut its_own = self.made_by.iter().filter(|(_, by)| **by == address);
        let (&oldest, _) = its_own.next()?;
        (its_own.count() >= SHARE_PER_ADDRESS).then_some(oldest)
    }

    fn delete(&mut self, db: &Transaction, id: MatchId) -> rusqlite::Result<()> {
        db.execute("DELETE FROM match_player WHERE match_id = ?1", [id])?;
        db.execute("DELETE FROM finished_match WHERE id = ?1", [id])?;
        self.made_by.remove(&id);
        Ok(())
    }

    /// The whole answer, newest first: one room's matches, or else those of every public room.
    pub fn list(&mut self, db: &Connection, room: Option<&Name>) -> anyhow::Result<Bytes> {
        let sql = "SELECT max(id), count(*), (SELECT times FROM forgetting) FROM finished_match";
        let now = db.query_row(sql, [], |row| row.try_into())?;
        if now != self.listed_at {
            self.lists.clear();
            self.listed_at = now;
        }
        let key = room.map(Name::key);
        if let Some(list) = self.lists.get(&key) {
            return Ok(list.clone());
        }
        let matches = read_matches(db, key.as_deref())?;
        let is_empty = matches.is_empty();
        let list = encode_list(matches);
        if !is_empty {
            self.lists.insert(key, list.clone());
        }
        Ok(list)
    }
}

pub fn times_forgotten(db: &Connection) -> rusqlite::Result<u32> {
    db.prepare_cached("SELECT times FROM forgetting")?
        .query_row([], |row| row.get(0))
}

/// Only the newest version can ask for one.
pub fn encode_list(matches: Vec<FinishedMatch>) -> Bytes {
    let mut size = 0;
    let updates = matches.into_iter().map(Update::FinishedMatch);
    Version::NEWEST.encode_answer(updates.take_while(|update| {
        size += Version::NEWEST.encode_update(update).len();
        size <= MAX_LIST_BYTES
    }))
}

fn insert(db: &Transaction, entry: &MatchEntry) -> rusqlite::Result<MatchId> {
    let FinishedMatch {
        room,
        mode,
        ended,
        results,
    } = &entry.finished;
    db.execute(
        "INSERT INTO finished_match (room, room_key, private, mode, ended)
         VALUES (?1, ?2, ?3, ?4, ?5)",
        params![
            room.as_str(),
            room.key(),
            entry.private,
            mode.name(),
            *ended as i64
        ],
    )?;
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
    Ok(id)
}

fn read_matches(db: &Connection, room_key: Option<&str>) -> anyhow::Result<Vec<FinishedMatch>> {
    let mut matches = db.prepare_cached(
        "SELECT id, room, mode, ended FROM finished_match
         WHERE room_key = ?1 OR (?1 IS NULL AND NOT private) ORDER BY id DESC",
    )?;
    let mut players = db.prepare_cached(
        "SELECT name, colour, team, wins, kills, fruit, champion, place, points, server_bot
         FROM match_player WHERE match_id = ?1 ORDER BY position",
    )?;
    let read_match = |row: &Row| {
        let id: MatchId = row.get("id")?;
        let results = players.query_and_then([id], read_player)?;
        Ok(FinishedMatch {
            room: name_in(row, "room")?,
            mode: name_in(row, "mode")?.into(),
            ended: row.get::<_, i64>("ended")?.try_into()?,
            results: results.collect::<anyhow::Result<_>>()?,
        })
    };
    matches.query_and_then([room_key], read_match)?.collect()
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
    let mut statement = db.prepare_cached(
        "SELECT id, name, name_key, team, place, points, champion
         FROM finished_match CROSS JOIN match_player ON match_id = id
         WHERE (room_key = ?1 OR (?1 IS NULL AND NOT private)) AND ended >= ?2 AND NOT server_bot
         ORDER BY id DESC",
    )?;
    let since = query.since_secs.and_then(|secs| i64::try_from(secs).ok());
    let earliest = since.map_or(i64::MIN, |secs| unix_time().saturating_sub(secs));
    let mut rows = statement.query(params![query.room.as_ref().map(Name::key), earliest])?;

    let mut standings = Standings::default();
    let mut last_id = None;
    while let Some(row) = rows.next()? {
        let id: MatchId = row.get(0)?;
        if last_id.replace(id) != Some(id) {
            standings.start_match();
        }
        standings.add(&Entry {
            name: row.get_ref(1)?.as_str()?,
            name_key: row.get_ref(2)?.as_str()?,
            team: row.get(3)?,
            place: row.get(4)?,
            points: row.get(5)?,
            champion: row.get(6)?,
        });
    }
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
mod tests {
    use snake_protocol::{Colour, LENGTH_BYTES, Mode};

    use super::*;
    use crate::store::database::Database;

    /// The time at which it ended tells it from the others.
    fn entry(room: &str, ended: u64, made_by: &str) -> MatchEntry {
        let player = PlayerResult {
            name: Name::sanitized("'); DROP--"),
            colour: Colour::Orange,
            team: Some(Team(2)),
            wins: 3,
            kills: 4,
            fruit: 5,
            champion: true,
            place: 1,
            points: 6,
            is_server_bot: false,
        };
        MatchEntry {
            finished: FinishedMatch {
                room: Name::sanitized(room),
                mode: Mode::Stone,
                ended,
                results: vec![player],
            },
            private: room == "secret",
            room_made_by: made_by.parse().unwrap(),
            problem: ProblemSlot::default(),
        }
    }

    fn list(database: &mut Database, room: Option<&str>) -> Vec<FinishedMatch> {
        let bytes = database
            .list_matches(room.map(Name::sanitized).as_ref())
            .unwrap();
        let mut unread = &bytes[..];
        let mut matches = Vec::new();
        while let Some((length, rest)) = unread.split_first_chunk::<LENGTH_BYTES>() {
            let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
            if let Ok(Update::FinishedMatch(finished)) = Version::NEWEST.decode_update(message) {
                matches.push(finished);
            }
            unread = rest;
        }
        matches
    }

    fn times(matches: &[FinishedMatch]) -> Vec<u64> {
        matches.iter().map(|finished| finished.ended).collect()
    }

    #[test]
    fn matches_come_back_whole_and_newest_first_and_a_private_rooms_only_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores.db");
        let entries =
            [("den", 1), ("secret", 2), ("hall", 3)].map(|(room, ended)| entry(room, ended, "::1"));
        Database::open(&path)
            .unwrap()
            .record_matches(&entries)
            .unwrap();

        let mut database = Database::open(&path).unwrap();
        assert_eq!(times(&list(&mut database, None)), [3, 1]);
        assert_eq!(
            list(&mut database, Some("SECRET")),
            [entries[1].finished.clone()]
        );
        database.record_matches(&[entry("den", 4, "::1")]).unwrap();
        assert_eq!(times(&list(&mut database, None)), [4, 3, 1]);
    }

    #[test]
    fn the_last_thousand_are_kept_and_one_address_cannot_push_out_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
        let record = |database: &mut Database, times: std::ops::Range<u64>, made_by| {
            let entries: Vec<_> = times.map(|ended| entry("den", ended, made_by)).collect();
            database.record_matches(&entries).unwrap();
        };
        record(&mut database, 0..1002, "::1");
        assert_eq!(
            times(&list(&mut database, None)),
            (2..1002).rev().collect::<Vec<_>>()
        );

        record(&mut database, 2000..3200, "192.0.2.1");
        let expected: Vec<u64> = (502..1002).chain(2700..3200).rev().collect();
        assert_eq!(times(&list(&mut database, None)), expected);
    }
}
