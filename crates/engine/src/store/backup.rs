//! A copy of `scores.db` as it is at one moment, whoever is writing to it.

use std::{fs, path::Path};

use anyhow::{Context, ensure};
use rusqlite::{Connection, OpenFlags};

use super::{
    database::{BUSY_TIMEOUT, Database},
    scores::FILE,
};

pub fn has_database(data_dir: &Path) -> bool {
    data_dir.join(FILE).exists()
}

/// It writes nothing in the data folder. With nothing saved there yet, the copy is an empty database.
pub fn back_up(data_dir: &Path, target: &Path) -> anyhow::Result<()> {
    let shown = target.display();
    ensure!(
        !target.exists(),
        "{shown} already exists; back up to another file"
    );
    let source = data_dir.join(FILE);
    let copied = if source.try_exists()? {
        copy(&source, target)
    } else {
        Database::open(target).map(drop)
    };
    if copied.is_err() {
        // A part of a backup would pass for a whole one.
        let _ = fs::remove_file(target);
    }
    copied.with_context(|| format!("cannot back up {} to {shown}", source.display()))
}

fn copy(source: &Path, target: &Path) -> anyhow::Result<()> {
    let connection = Connection::open_with_flags(source, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Absolute, since SQLite would take a path that starts with `file:` as a URI.
    let target = std::path::absolute(target)?;
    connection.execute(
        "VACUUM INTO ?1",
        [target.to_str().context("its name is not UTF-8")?],
    )?;
    fs::OpenOptions::new()
        .write(true)
        .open(target)?
        .sync_all()?;
    Ok(())
}
