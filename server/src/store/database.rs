//! The high scores in SQLite: each name's best in each table. Every call here blocks.

use std::{fs, path::Path, time::Duration};

use anyhow::ensure;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};
use snake_protocol::{Name, Score, Settings, Standing, Text};

use crate::room::Run;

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

/// A run, and the settings that say which table it belongs in.
pub struct Entry {
    pub settings: Settings,
    pub run: Run,
    /// The host chose these settings, not a stranger.
    pub by_host: bool,
}

pub struct Database(Connection);

impl Database {
    /// Writes nothing to a file that is damaged, newer, or another program's.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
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
            // Asked again under the write lock, since another game may be doing the same.
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            pending_migrations(&transaction)?
                .iter()
                .try_for_each(|sql| transaction.execute_batch(sql))?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
        }
        Ok(Self(connection))
    }

    /// Returns once the runs are on disk.
    pub fn record<'a>(
        &mut self,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> anyhow::Result<Vec<Standing>> {
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        // A newer release may have migrated the file since it was opened.
        pending_migrations(&transaction)?;
        let standings = entries
            .map(|entry| record(&transaction, entry))
            .collect::<Result<_, _>>()?;
        transaction.commit()?;
        Ok(standings)
    }

    /// The top of every table.
    pub fn list(&self) -> anyhow::Result<Vec<Score>> {
        let mut query = self.0.prepare_cached(
            "SELECT mode, rows, cols, tick_ms, wrap, solo,
                    rank() OVER (PARTITION BY t.id ORDER BY score DESC), name, bot, score
             FROM score_table t JOIN best ON best.id IN
                 (SELECT id FROM best WHERE score_table = t.id ORDER BY score DESC, id LIMIT ?1)
             ORDER BY mode, solo, rows, cols, tick_ms, wrap, score DESC, best.id",
        )?;
        let name = |row: &Row, column| row.get(column).map(|text: String| Name::fitted(&text));
        let scores = query.query_map([LISTED_PER_TABLE], |row| {
            Ok(Score {
                mode: name(row, 0)?,
                rows: row.get(1)?,
                cols: row.get(2)?,
                tick_ms: row.get(3)?,
                wrap: row.get(4)?,
                solo: row.get(5)?,
                rank: row.get(6)?,
                name: name(row, 7)?,
                bot: row.get(8)?,
                score: row.get(9)?,
            })
        })?;
        Ok(scores.collect::<Result<_, _>>()?)
    }
}

fn pending_migrations(connection: &Connection) -> anyhow::Result<&'static [&'static str]> {
    let sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_user_version, pragma_application_id";
    let (version, owner, tables): (u32, i32, u32) =
        connection.query_row(sql, [], |row| row.try_into())?;
    ensure!(
        owner == APPLICATION_ID || (version, tables) == (0, 0),
        "it is another program's; move it away"
    );
    ensure!(
        version as usize <= MIGRATIONS.len(),
        "it is from a newer version of Snake; upgrade this one"
    );
    Ok(&MIGRATIONS[version as usize..])
}

fn record(db: &Transaction, entry: &Entry) -> rusqlite::Result<Standing> {
    let Run {
        name, bot, score, ..
    } = &entry.run;
    let Some(table) = find_or_make_table(db, entry)? else {
        return Ok(match score {
            0 => Standing::Saved {
                best: 0,
                rank: None,
                record: false,
            },
            _ => Standing::Unsaved(Text::new(
                "the server has no room for scores with these settings",
            )),
        });
    };
    let who = params![table, name.key(), bot];
    let best_so_far = || {
        let sql = "SELECT score FROM best WHERE (score_table, name_key, bot) = (?1, ?2, ?3)";
        db.prepare_cached(sql)?
            .query_row(who, |row| row.get::<_, u32>(0))
            .optional()
    };
    let improved = *score > best_so_far()?.unwrap_or(0);
    if improved {
        let sql = "REPLACE INTO best (score_table, name_key, bot, name, score) VALUES (?1, ?2, ?3, ?4, ?5)";
        db.prepare_cached(sql)?
            .execute(params![table, name.key(), bot, name.as_str(), score])?;
        let sql = "DELETE FROM best WHERE id IN
                       (SELECT id FROM best WHERE score_table = ?1 ORDER BY score DESC, id LIMIT -1 OFFSET ?2)";
        db.prepare_cached(sql)?
            .execute(params![table, NAMES_PER_TABLE])?;
    }
    let Some(best) = best_so_far()? else {
        return Ok(Standing::Saved {
            best: 0,
            rank: None,
            record: false,
        });
    };
    let sql = "SELECT count(*) + 1 FROM best WHERE score_table = ?1 AND score > ?2";
    let rank = db
        .prepare_cached(sql)?
        .query_row(params![table, best], |row| row.get(0))?;
    Ok(Standing::Saved {
        best,
        rank: Some(rank),
        record: improved,
    })
}

fn find_or_make_table(db: &Transaction, entry: &Entry) -> rusqlite::Result<Option<i64>> {
    let Settings {
        mode,
        size,
        tick_ms,
        wrap,
        solo,
        ..
    } = entry.settings;
    let key = params![
        mode.to_string(),
        size.rows(),
        size.cols(),
        tick_ms,
        wrap,
        solo
    ];
    let sql = "SELECT id FROM score_table WHERE (mode, rows, cols, tick_ms, wrap, solo) = (?1, ?2, ?3, ?4, ?5, ?6)";
    let found = db
        .prepare_cached(sql)?
        .query_row(key, |row| row.get(0))
        .optional()?;
    if found.is_some() || entry.run.score == 0 {
        return Ok(found);
    }
    let tables: u32 = db.query_row("SELECT count(*) FROM score_table", [], |row| row.get(0))?;
    if tables >= MAX_TABLES && !entry.by_host {
        return Ok(None);
    }
    db.execute("INSERT INTO score_table (mode, rows, cols, tick_ms, wrap, solo) VALUES (?1, ?2, ?3, ?4, ?5, ?6)", key)?;
    Ok(Some(db.last_insert_rowid()))
}

#[cfg(test)]
mod tests {
    use snake_protocol::{BoardSize, Mode, PlayerId};

    use super::*;

    fn entry(name: &str, score: u32) -> Entry {
        let run = Run {
            id: PlayerId(1),
            name: Name::fitted(name),
            bot: false,
            score,
        };
        Entry {
            settings: crate::Config::new("".into()).main,
            run,
            by_host: false,
        }
    }

    fn record_all(entries: &[Entry]) -> (Vec<Standing>, Vec<Score>) {
        let folder = tempfile::tempdir().unwrap();
        let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
        (
            database.record(entries.iter()).unwrap(),
            database.list().unwrap(),
        )
    }

    fn saved(best: u32, rank: u32, record: bool) -> Standing {
        Standing::Saved {
            best,
            rank: Some(rank).filter(|&rank| rank > 0),
            record,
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
            .map(|it| (it.rank, it.name.as_str(), it.score))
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
        assert_eq!(record_all(&entries).1.len(), 6);
    }

    #[test]
    fn a_table_keeps_200_names_and_lists_10() {
        let (standings, list) = record_all(
            &(0..=200)
                .map(|at| entry(&at.to_string(), 999 - at))
                .collect::<Vec<_>>(),
        );
        assert_eq!(
            (&standings[199..], list.len()),
            (&[saved(800, 200, true), saved(0, 0, false)][..], 10)
        );
    }

    #[test]
    fn strangers_can_start_1000_tables_and_the_host_more() {
        let mut entries: Vec<Entry> = (0..1002).map(|_| entry("ada", 5)).collect();
        entries
            .iter_mut()
            .zip(1..)
            .for_each(|(entry, tick_ms)| entry.settings.tick_ms = tick_ms);
        entries[1001].by_host = true;
        assert!(matches!(
            record_all(&entries).0[999..],
            [
                Standing::Saved { .. },
                Standing::Unsaved(_),
                Standing::Saved { .. }
            ]
        ));
    }

    #[test]
    fn a_full_or_read_only_database_is_an_error_that_loses_no_old_score() {
        for trouble in ["PRAGMA max_page_count = 1", "PRAGMA query_only = 1"] {
            let folder = tempfile::tempdir().unwrap();
            let mut database = Database::open(&folder.path().join("scores.db")).unwrap();
            database.record([entry("ada", 5)].iter()).unwrap();
            database.0.execute_batch(trouble).unwrap();
            let many: Vec<Entry> = (0..199).map(|at| entry(&format!("{at:016}"), 9)).collect();
            assert!(database.record(many.iter()).is_err(), "{trouble}");
            assert_eq!(database.list().unwrap().len(), 1);
        }
    }
}
