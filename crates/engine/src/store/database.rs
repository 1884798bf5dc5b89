//! `scores.db`, and the high scores in it: each name's best in each table. Every call here blocks.

use std::{net::IpAddr, path::Path, time::Duration};

use rusqlite::{
    Connection, OpenFlags, OptionalExtension, Params, Row, Transaction, TransactionBehavior, params,
};
use serde::{Deserialize, Serialize};
use snake_protocol::{BoardSize, Map, Name, SavedScore, Score, Settings, Text};

use super::{
    match_history::{self, name_in},
    rooms, schema,
};
use crate::{
    admission::{Sanction, SanctionChanges},
    budget::{Budget, Permit},
    room::requests::FinishedRun,
};

/// How long to wait for another process's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// Once there are this many, only the host's own rooms can start another.
const MAX_TABLES: u32 = 1000;
/// Addresses are not kept on disk, so this is counted from when the database was opened.
const MAX_TABLES_PER_ADDRESS: u32 = 50;
const NAMES_PER_TABLE: u32 = 10_000;
const LISTED_PER_TABLE: u32 = 10;

const UNRANKED: SavedScore = SavedScore::Saved {
    best: 0,
    rank: None,
    new_best: false,
};

type TableId = i64;

/// A run, and the settings that say which table it belongs in.
pub struct ScoreEntry {
    pub settings: Settings,
    pub run: FinishedRun,
    /// The address that chose these settings, unless it was the host who did.
    pub stranger: Option<IpAddr>,
}

impl ScoreEntry {
    /// True if only the higher of the two scores would be kept.
    pub fn competes_with(&self, other: &Self) -> bool {
        self.run.name == other.run.name
            && self.run.bot == other.run.bot
            && self.settings == other.settings
    }
}

/// How much was kept under a name.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forgotten {
    pub scores: usize,
    pub matches: usize,
    /// The name was protected.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub protection: bool,
}

pub struct Database {
    connection: Connection,
    new_tables: NewTables,
    /// The last list, which is good until the file changes.
    listed: Option<Listed>,
}

struct NewTables {
    budget: Budget,
    /// Never given back, since a table is never deleted.
    permits: Vec<Permit>,
}

struct Listed {
    /// SQLite's count of the changes that other connections have made, and of our own.
    changes: (i64, u64),
    scores: Vec<Score>,
}

/// A connection to a file that exists. It may write, since a journal that a crash has left must be
/// rolled back before anything can be read.
pub fn connect(path: &Path) -> anyhow::Result<Connection> {
    // Absolute, since SQLite would take a path that starts with `file:` as a URI.
    let path = std::path::absolute(path)?;
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // A container may have nowhere to write but the data folder.
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    Ok(connection)
}

impl Database {
    /// Writes nothing to a file that is newer, or another program's.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        // SQLite would let everyone read a file that it had made. Its journal copies this one's mode.
        snake_cli::create_empty(path)?;
        let mut connection = connect(path)?;
        // With less, a power cut just after a commit can bring back its journal, and so undo it.
        connection.pragma_update(None, "synchronous", "EXTRA")?;
        // On macOS an ordinary sync leaves the data in the drive's own cache.
        connection.pragma_update(None, "fullfsync", true)?;
        if !schema::is_current(&connection)? {
            schema::migrate(&mut connection)?;
        }
        Ok(Self {
            connection,
            new_tables: NewTables {
                budget: Budget::per_address(MAX_TABLES_PER_ADDRESS),
                permits: Vec::new(),
            },
            listed: None,
        })
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// SQLite opens a file that it may only read, and complains at the first write.
    pub fn check_writable(&mut self) -> anyhow::Result<()> {
        let never_committed = self.begin_writing()?;
        never_committed.execute("UPDATE forgetting SET times = times + 1", [])?;
        Ok(())
    }

    pub fn begin_writing(&mut self) -> anyhow::Result<Transaction<'_>> {
        begin_writing(&mut self.connection)
    }

    /// Returns once the runs are on disk.
    pub fn record(&mut self, entries: &[ScoreEntry]) -> anyhow::Result<Vec<SavedScore>> {
        let transaction = begin_writing(&mut self.connection)?;
        let mut saved_scores = Vec::new();
        for entry in entries {
            saved_scores.push(record(&transaction, entry, &mut self.new_tables)?);
        }
        transaction.commit()?;
        Ok(saved_scores)
    }

    pub fn forget(&mut self, name: &Name) -> anyhow::Result<Forgotten> {
        let transaction = begin_writing(&mut self.connection)?;
        let forgotten = Forgotten {
            scores: transaction.execute("DELETE FROM best WHERE name_key = ?1", [name.key()])?,
            matches: match_history::forget(&transaction, name)?,
            protection: false,
        };
        rooms::forget(&transaction, name)?;
        transaction.commit()?;
        Ok(forgotten)
    }

    /// Goes up whenever any server on this file has had a name forgotten.
    pub fn times_forgotten(&self) -> anyhow::Result<u32> {
        Ok(match_history::times_forgotten(&self.connection)?)
    }

    pub fn change_sanctions(&mut self, changes: &SanctionChanges) -> anyhow::Result<()> {
        let transaction = begin_writing(&mut self.connection)?;
        transaction.execute("DELETE FROM ban WHERE until <= unixepoch()", [])?;
        for (subject, change) in changes {
            let subject = subject.to_string();
            transaction.execute("DELETE FROM ban WHERE subject = ?1", [&subject])?;
            if let Some(Sanction { name, until, .. }) = change {
                let until = until.map(u64::cast_signed);
                let values = params![subject, name.as_ref().map(Name::as_str), until];
                transaction.execute("INSERT INTO ban VALUES (?1, ?2, ?3)", values)?;
            }
        }
        Ok(transaction.commit()?)
    }

    pub fn sanctions(&self) -> anyhow::Result<Vec<Sanction>> {
        let read = |row: &Row| {
            let name: Option<String> = row.get("name")?;
            let until: Option<i64> = row.get("until")?;
            Ok(Sanction {
                subject: row.get::<_, String>("subject")?.parse()?,
                name: name.as_deref().map(Name::sanitized),
                until: until.map(i64::cast_unsigned),
            })
        };
        let mut query = self.connection.prepare_cached("SELECT * FROM ban")?;
        query.query_and_then([], read)?.collect()
    }

    /// 0 for a name that is not in the table for these settings.
    pub fn best(&self, settings: &Settings, name: &Name, bot: bool) -> anyhow::Result<u32> {
        let Some(table) = find_table(&self.connection, &settings.score_table())? else {
            return Ok(0);
        };
        Ok(best_score(&self.connection, table, name, bot)?.unwrap_or(0))
    }

    /// The top of every table.
    pub fn list(&mut self) -> anyhow::Result<Vec<Score>> {
        let by_others = self
            .connection
            .query_row("PRAGMA data_version", [], |row| row.get(0))?;
        let changes = (by_others, self.connection.total_changes());
        if let Some(listed) = &self.listed
            && listed.changes == changes
        {
            return Ok(listed.scores.clone());
        }
        let scores = read_scores(&self.connection)?;
        self.listed = Some(Listed {
            changes,
            scores: scores.clone(),
        });
        Ok(scores)
    }
}

fn begin_writing(connection: &mut Connection) -> anyhow::Result<Transaction<'_>> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // This fails if a newer release has migrated the file since it was opened.
    schema::is_current(&transaction)?;
    Ok(transaction)
}

fn read_scores(connection: &Connection) -> anyhow::Result<Vec<Score>> {
    let mut query = connection.prepare_cached(
        "SELECT mode, rows, cols, tick_ms, wrap, solo, bots, private, map, bot_level,
                name, bot, score,
                rank() OVER (PARTITION BY t.id ORDER BY score DESC) AS rank
         FROM score_table t JOIN best ON best.id IN
             (SELECT id FROM best WHERE score_table = t.id ORDER BY score DESC, id LIMIT ?1)
         ORDER BY mode, solo, rows, cols, tick_ms, wrap, bots, private, map, bot_level,
                  score DESC, best.id",
    )?;
    query
        .query_and_then([LISTED_PER_TABLE], read_score)?
        .collect()
}

fn read_score(row: &Row) -> anyhow::Result<Score> {
    let table = Settings {
        mode: name_in(row, "mode")?.into(),
        size: BoardSize::new(row.get("rows")?, row.get("cols")?)?,
        seats: 0,
        bots: row.get("bots")?,
        tick_ms: row.get("tick_ms")?,
        wrap: row.get("wrap")?,
        solo: row.get("solo")?,
        private: row.get("private")?,
        map: Map::from(name_in(row, "map")?).unless_none(),
        bot_level: row.get::<_, String>("bot_level")?.parse()?,
        ..Settings::default()
    };
    Ok(Score {
        table,
        rank: row.get("rank")?,
        name: name_in(row, "name")?,
        bot: row.get("bot")?,
        score: row.get("score")?,
    })
}

fn record(
    db: &Transaction,
    entry: &ScoreEntry,
    new_tables: &mut NewTables,
) -> rusqlite::Result<SavedScore> {
    let run = &entry.run;
    let Some(table) = find_or_make_table(db, entry, new_tables)? else {
        if run.score == 0 {
            return Ok(UNRANKED);
        }
        return Ok(SavedScore::Unsaved(Text::new(
            "the server has no room for scores with these settings",
        )));
    };

    let old_best = best_score(db, table, &run.name, run.bot)?;
    if old_best.is_none() && run.score == 0 {
        return Ok(UNRANKED);
    }
    if old_best.is_none() && count_names(db, table)? >= NAMES_PER_TABLE {
        return Ok(SavedScore::Unsaved(Text::new(format!(
            "the table for these settings has all the {NAMES_PER_TABLE} names that it can hold"
        ))));
    }
    let new_best = Some(run.score) > old_best;
    if new_best {
        replace_best(db, table, run)?;
    }
    let best = run.score.max(old_best.unwrap_or(0));
    let sql = "SELECT count(*) + 1 FROM best WHERE score_table = ?1 AND score > ?2";
    let rank = db
        .prepare_cached(sql)?
        .query_row(params![table, best], |row| row.get(0))?;
    Ok(SavedScore::Saved {
        best,
        rank: Some(rank),
        new_best,
    })
}

fn best_score(
    db: &Connection,
    table: TableId,
    name: &Name,
    bot: bool,
) -> rusqlite::Result<Option<u32>> {
    let sql = "SELECT score FROM best WHERE (score_table, name_key, bot) = (?1, ?2, ?3)";
    db.prepare_cached(sql)?
        .query_row(params![table, name.key(), bot], |row| row.get(0))
        .optional()
}

fn count_names(db: &Connection, table: TableId) -> rusqlite::Result<u32> {
    db.prepare_cached("SELECT count(*) FROM best WHERE score_table = ?1")?
        .query_row([table], |row| row.get(0))
}

fn replace_best(db: &Transaction, table: TableId, run: &FinishedRun) -> rusqlite::Result<()> {
    let replace = "REPLACE INTO best (score_table, name_key, bot, name, score)
                   VALUES (?1, ?2, ?3, ?4, ?5)";
    let values = params![table, run.name.key(), run.bot, run.name.as_str(), run.score];
    db.prepare_cached(replace)?.execute(values)?;
    Ok(())
}

/// The values of the columns that say which table this is.
fn table_key(table: &Settings) -> impl Params {
    (
        table.mode.name(),
        table.size.rows(),
        table.size.cols(),
        table.tick_ms,
        table.wrap,
        table.solo,
        table.bots,
        table.private,
        table.map_or_none().to_string(),
        table.bot_level.to_string(),
    )
}

fn find_table(db: &Connection, table: &Settings) -> rusqlite::Result<Option<TableId>> {
    let sql = "SELECT id FROM score_table
               WHERE (mode, rows, cols, tick_ms, wrap, solo, bots, private, map, bot_level)
                   = (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";
    db.prepare_cached(sql)?
        .query_row(table_key(table), |row| row.get(0))
        .optional()
}

/// No table is made for a score of 0, or for a stranger past a limit.
fn find_or_make_table(
    db: &Transaction,
    entry: &ScoreEntry,
    new_tables: &mut NewTables,
) -> rusqlite::Result<Option<TableId>> {
    let table = entry.settings.score_table();
    let found = find_table(db, &table)?;
    if found.is_some() || entry.run.score == 0 {
        return Ok(found);
    }

    if let Some(address) = entry.stranger {
        let tables: u32 = db.query_row("SELECT count(*) FROM score_table", [], |row| row.get(0))?;
        match new_tables.budget.try_take(address, 1) {
            Ok(permit) if tables < MAX_TABLES => new_tables.permits.push(permit),
            _ => return Ok(None),
        }
    }
    let insert = "INSERT INTO score_table
                      (mode, rows, cols, tick_ms, wrap, solo, bots, private, map, bot_level)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)";
    db.execute(insert, table_key(&table))?;
    Ok(Some(db.last_insert_rowid()))
}

#[cfg(test)]
mod tests;
