//! A copy of `scores.db` as it is at one moment, whoever is writing to it.

use std::path::Path;

use anyhow::{Context, ensure};

use super::{
    database::{Database, connect},
    scores::FILE,
};

pub fn has_database(data_dir: &Path) -> bool {
    data_dir.join(FILE).exists()
}

/// If nothing is saved in the data folder yet, the copy is an empty database.
pub fn back_up(data_dir: &Path, target: &Path) -> anyhow::Result<()> {
    let shown = target.display();
    ensure!(
        !target.exists(),
        "{shown} already exists; back up to another file"
    );
    ensure!(
        !target.to_string_lossy().ends_with(std::path::is_separator),
        "{shown} names a folder; give the name of a file"
    );
    let folder = std::path::absolute(target)?.with_file_name("");
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let source = data_dir.join(FILE);
    let copied = snake_cli::create_whole(target, |unfinished| {
        if source.try_exists()? {
            copy(&source, unfinished)
        } else {
            Database::open(unfinished).map(drop)
        }
    });
    copied.with_context(|| format!("cannot back up {} to {shown}", source.display()))
}

fn copy(source: &Path, target: &Path) -> anyhow::Result<()> {
    let connection = connect(source)?;
    let target = target.to_str().context("its name is not UTF-8")?;
    connection.execute("VACUUM INTO ?1", [target])?;
    Ok(())
}
