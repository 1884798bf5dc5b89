//! The high scores in SQLite: each name's best in each table. Every call here blocks.

use std::{fs, path::Path, time::Duration};

use anyhow::ensure;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};
use snake_protocol::{BoardSize, Name, Score, Settings, Standing, Text};

use crate::room::FinishedRun;

/// The statement at each index takes a database from that version to the next. Only append.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql")];
/// "SNAK", in the header field that says whose file this is.
const APPLICATION_ID: i32 = 0x534e_414b;
/// How long to wait for another process's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// Once there are this many, only the host's own rooms can start another.
const MAX_TABLES: u32 = 1000;
const NAMES_PER_TABLE: u32 = 200;
const LISTED_PER_TABLE: u32 = 10;

const UNRANKED: Standing = Standing::Saved {
    best: 0,
    rank: None,
    new_best: false,
};

type TableId = i64;

/// A run, and the settings that say which table it belongs in.
pub struct Entry {
    pub settings: Settings,
    pub run: FinishedRun,
    /// The host chose these settings, not a stranger.
    pub by_host: bool,
}

pub struct Database(Connection);

impl Database {
    /// Writes nothing to a file that is damaged, newer, or another program's.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        // Absolute, since SQLite would take a path that starts with `file:` as a URI.
        let mut connection = Connection::open(std::path::absolute(path)?)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // A container may have nowhere to write but the data folder.
        connection.pragma_update(None, "temp_store", "MEMORY")?;
        let health: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(
            health == "ok",
            "it is damaged; move it away to start afresh"
        );
        if !pending_migrations(&connection)?.is_empty() {
            migrate(&mut connection)?;
        }
        Ok(Self(connection))
    }

    /// Returns once the runs are on disk.
    pub fn record(&mut self, entries: &[Entry]) -> anyhow::Result<Vec<Standing>> {
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        // This fails if a newer release has migrated the file since it was opened.
        pending_migrations(&transaction)?;
        let mut standings = Vec::new();
        for entry in entries {
            standings.push(record(&transaction, entry)?);
        }
        transaction.commit()?;
        Ok(standings)
    }

    /// The top of every table.
    pub fn list(&self) -> anyhow::Result<Vec<Score>> {
        let mut query = self.0.prepare_cached(
            "SELECT mode, rows, cols, tick_ms, wrap, solo, name, bot, score,
                    rank() OVER (PARTITION BY t.id ORDER BY score DESC) AS rank
             FROM score_table t JOIN best ON best.id IN
                 (SELECT id FROM best WHERE score_table = t.id ORDER BY score DESC, id LIMIT ?1)
             ORDER BY mode, solo, rows, cols, tick_ms, wrap, score DESC, best.id",
        )?;
        query
            .query_and_then([LISTED_PER_TABLE], read_score)?
            .collect()
    }
}

fn read_score(row: &Row) -> anyhow::Result<Score> {
    let name_in = |column| row.get(column).map(|text: String| Name::sanitized(&text));
    let settings = Settings {
        mode: name_in("mode")?.into(),
        size: BoardSize::new(row.get("rows")?, row.get("cols")?)?,
        tick_ms: row.get("tick_ms")?,
        wrap: row.get("wrap")?,
        solo: row.get("solo")?,
        ..Settings::default()
    };
    Ok(Score {
        table: settings.score_table(),
        rank: row.get("rank")?,
        name: name_in("name")?,
        bot: row.get("bot")?,
        score: row.get("score")?,
    })
}

/// Fails for a database that is not ours to write to.
fn pending_migrations(connection: &Connection) -> anyhow::Result<&'static [&'static str]> {
    let sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_user_version, pragma_application_id";
    let (version, owner, tables): (u32, i32, u32) =
        connection.query_row(sql, [], |row| row.try_into())?;
    let is_blank = version == 0 && tables == 0;
    ensure!(
        owner == APPLICATION_ID || is_blank,
        "it is another program's; move it away"
    );
    ensure!(
        version as usize <= MIGRATIONS.len(),
        "it is from a newer version of Snake; upgrade this one"
    );
    Ok(&MIGRATIONS[version as usize..])
}

fn migrate(connection: &mut Connection) -> anyhow::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Asked again under the write lock, since another game may be doing the same.
    for sql in pending_migrations(&transaction)? {
        transaction.execute_batch(sql)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()?;
    Ok(())
}

fn record(db: &Transaction, entry: &Entry) -> rusqlite::Result<Standing> {
    let run = &entry.run;
    let Some(table) = find_or_make_table(db, entry)? else {
        if run.score == 0 {
            return Ok(UNRANKED);
        }
        return Ok(Standing::Unsaved(Text::new(
            "the server has no room for scores with these settings",
        )));
    };

    let new_best = run.score > best_score(db, table, run)?.unwrap_or(0);
    if new_best {
        replace_best(db, table, run)?;
    }
    // Read again, since even a new best may be too low to be kept.
    let Some(best) = best_score(db, table, run)? else {
        return Ok(UNRANKED);
    };
    let sql = "SELECT count(*) + 1 FROM best WHERE score_table = ?1 AND score > ?2";
    let rank = db
        .prepare_cached(sql)?
        .query_row(params![table, best], |row| row.get(0))?;
    Ok(Standing::Saved {
        best,
        rank: Some(rank),
        new_best,
    })
}

fn best_score(
    db: &Transaction,
    table: TableId,
    run: &FinishedRun,
) -> rusqlite::Result<Option<u32>> {
    let sql = "SELECT score FROM best WHERE (score_table, name_key, bot) = (?1, ?2, ?3)";
    db.prepare_cached(sql)?
        .query_row(params![table, run.name.key(), run.bot], |row| row.get(0))
        .optional()
}

fn replace_best(db: &Transaction, table: TableId, run: &FinishedRun) -> rusqlite::Result<()> {
    let replace = "REPLACE INTO best (score_table, name_key, bot, name, score)
                   VALUES (?1, ?2, ?3, ?4, ?5)";
    let values = params![table, run.name.key(), run.bot, run.name.as_str(), run.score];
    db.prepare_cached(replace)?.execute(values)?;

    let trim = "DELETE FROM best WHERE id IN
                    (SELECT id FROM best WHERE score_table = ?1
                     ORDER BY score DESC, id LIMIT -1 OFFSET ?2)";
    db.prepare_cached(trim)?
        .execute(params![table, NAMES_PER_TABLE])?;
    Ok(())
}

/// No table is made for a score of 0, or for a stranger once there are too many.
fn find_or_make_table(db: &Transaction, entry: &Entry) -> rusqlite::Result<Option<TableId>> {
    let settings = &entry.settings;
    let key = params![
        settings.mode.name(),
        settings.size.rows(),
        settings.size.cols(),
        settings.tick_ms,
        settings.wrap,
        settings.solo
    ];
    let find = "SELECT id FROM score_table
                WHERE (mode, rows, cols, tick_ms, wrap, solo) = (?1, ?2, ?3, ?4, ?5, ?6)";
    let found = db
        .prepare_cached(find)?
        .query_row(key, |row| row.get(0))
        .optional()?;
    if found.is_some() || entry.run.score == 0 {
        return Ok(found);
    }

    let tables: u32 = db.query_row("SELECT count(*) FROM score_table", [], |row| row.get(0))?;
    if tables >= MAX_TABLES && !entry.by_host {
        return Ok(None);
    }
    let insert = "INSERT INTO score_table (mode, rows, cols, tick_ms, wrap, solo)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    db.execute(insert, key)?;
    Ok(Some(db.last_insert_rowid()))
}

#[cfg(test)]
mod tests {
    use snake_protocol::{Mode, PlayerId};

    use super::*;

    fn entry(name: &str, score: u32) -> Entry {
        let run = FinishedRun {
            id: PlayerId(1),
            name: Name::sanitized(name),
            bot: false,
            score,
            standing: Default::default(),
        };
        Entry {
            settings: Settings::default(),
            run,
            by_host: false,
        }
    }

    fn record_all(entries: &[Entry]) -> (Vec<Standing>, Vec<Score>) {
        let folder = tempfile::tempdir().unwrap();
        let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
        (database.record(entries).unwrap(), database.list().unwrap())
    }

    /// A rank of 0 is none.
    fn saved(best: u32, rank: u32, new_best: bool) -> Standing {
        Standing::Saved {
            best,
            rank: (rank > 0).then_some(rank),
            new_best,
        }
    }

    #[test]
    fn each_name_keeps_its_best_whatever_its_case_and_names_stay_text() {
        let runs = [
            ("ada", 5),
            ("');DROP--", 7),
            ("ADA", 3),
            ("Ada", 7),
            ("cy", 0),
        ];
        let (standings, list) = record_all(&runs.map(|(name, score)| entry(name, score)));
        assert_eq!(
            standings,
            [
                saved(5, 1, true),
                saved(7, 1, true),
                saved(5, 2, false),
                saved(7, 1, true),
                saved(0, 0, false)
            ]
        );
        let rows: Vec<_> = list
            .iter()
            .map(|row| (row.rank, row.name.as_str(), row.score))
            .collect();
        assert_eq!(rows, [(1, "');DROP--", 7), (1, "Ada", 7)]);
    }

    #[test]
    fn settings_that_change_the_difficulty_have_tables_of_their_own() {
        let mut entries = [(); 7].map(|()| entry("ada", 5));
        entries[1].settings.mode = Mode::Stone;
        entries[2].settings.size = BoardSize::of(8, 8);
        entries[3].settings.tick_ms = 50;
        entries[4].settings.wrap = true;
        entries[5].settings.solo = true;
        entries[6].settings.seats = 2;
        let (_, list) = record_all(&entries);
        assert_eq!(list.len(), 6);
        for entry in entries {
            assert!(
                list.iter()
                    .any(|row| row.table == entry.settings.score_table())
            );
        }
    }

    #[test]
    fn a_table_keeps_200_names_and_lists_10() {
        let entries: Vec<Entry> = (0..=200)
            .map(|number| entry(&number.to_string(), 999 - number))
            .collect();
        let (standings, list) = record_all(&entries);
        assert_eq!(
            standings[199..],
            [saved(800, 200, true), saved(0, 0, false)]
        );
        assert_eq!(list.len(), 10);
    }

    #[test]
    fn strangers_can_start_1000_tables_and_the_host_more() {
        let mut entries: Vec<Entry> = (0..1002).map(|_| entry("ada", 5)).collect();
        for (tick_ms, entry) in (1..).zip(&mut entries) {
            entry.settings.tick_ms = tick_ms;
        }
        entries[1001].by_host = true;
        let (standings, _) = record_all(&entries);
        assert!(matches!(
            standings[999..],
            [
                Standing::Saved { .. },
                Standing::Unsaved(_),
                Standing::Saved { .. }
            ]
        ));
    }

    #[test]
    fn a_full_or_read_only_database_is_an_error_that_loses_no_old_score() {
        for fault in ["PRAGMA max_page_count = 1", "PRAGMA query_only = 1"] {
            let folder = tempfile::tempdir().unwrap();
            let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
            database.record(&[entry("ada", 5)]).unwrap();
            database.0.execute_batch(fault).unwrap();
            let many: Vec<Entry> = (0..199)
                .map(|number| entry(&format!("{number:016}"), 9))
                .collect();
            assert!(database.record(&many).is_err(), "{fault}");
            assert_eq!(database.list().unwrap().len(), 1);
        }
    }
}
