//! The versions of `scores.db`, and how a file is brought to the newest.

use anyhow::{Context, ensure};
use rusqlite::{Connection, TransactionBehavior};

/// The statement at each index takes a database from that version to the next. Only append.
pub const MIGRATIONS: &[&str] = &[
    include_str!("schema-1.sql"),
    include_str!("schema-2.sql"),
    include_str!("schema-3.sql"),
    include_str!("schema-4.sql"),
];
/// "SNAK", in the header field that says whose file this is.
pub const APPLICATION_ID: i32 = 0x534e_414b;
pub const DAMAGED: &str = "it is damaged; restore a backup, or move it away to start afresh";
const NOT_OURS: &str = "it is another program's; move it away";

/// Whether a file is of the newest version, and says so. Fails for one that is not ours to write to.
pub fn is_current(connection: &Connection) -> anyhow::Result<bool> {
    Ok(stated_version(connection)? == MIGRATIONS.len())
}

pub fn migrate(connection: &mut Connection) -> anyhow::Result<()> {
    // This reads the whole file, so it is not done at every start. SQLite refuses any later
    // transaction that meets damage.
    let health: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    ensure!(health == "ok", DAMAGED);
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Asked under the write lock, since another game may be doing the same.
    let version = match stated_version(&transaction)? {
        0 => version_by_columns(&transaction)?.context(NOT_OURS)?,
        stated => stated,
    };
    for sql in &MIGRATIONS[version..] {
        transaction.execute_batch(sql)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

/// 0 if the header does not say: the file is new, or was rebuilt from `sqlite3 .dump`.
fn stated_version(connection: &Connection) -> anyhow::Result<usize> {
    let sql = "SELECT user_version, application_id FROM pragma_user_version, pragma_application_id";
    let (version, owner): (u32, i32) = connection.query_row(sql, [], |row| row.try_into())?;
    ensure!(owner == APPLICATION_ID || owner == 0, NOT_OURS);
    if owner == 0 {
        return Ok(0);
    }
    ensure!(
        version as usize <= MIGRATIONS.len(),
        "it is from a newer version of Snake; upgrade this one"
    );
    Ok(version as usize)
}

/// The version that has exactly this file's tables and columns.
fn version_by_columns(connection: &Connection) -> rusqlite::Result<Option<usize>> {
    let wanted = columns(connection)?;
    let model = Connection::open_in_memory()?;
    for (version, sql) in [""].iter().chain(MIGRATIONS).enumerate() {
        model.execute_batch(sql)?;
        if columns(&model)? == wanted {
            return Ok(Some(version));
        }
    }
    Ok(None)
}

fn columns(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let sql = "SELECT group_concat(t.name || '.' || c.name, ' ' ORDER BY t.name, c.cid)
               FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.name NOT GLOB 'sqlite_*'";
    connection.query_row(sql, [], |row| row.get(0))
}
