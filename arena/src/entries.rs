//! `--entries`: a bot for each file or folder in a folder.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use snake_protocol::{Invalid, require};

use crate::{entrant::Entry, launch};

/// In one contest, with those on the command line.
const MAX_ENTRIES: usize = 500;

/// Those that were given one by one come first.
pub fn gather(given: &[Entry], folders: &[PathBuf]) -> anyhow::Result<Vec<Entry>> {
    let mut paths = Vec::new();
    for folder in folders {
        let shown = folder.display();
        let found = launch::contents(folder)
            .with_context(|| format!("cannot read the folder of entries, {shown}"))?;
        ensure!(
            !found.is_empty(),
            "{shown} is empty; put a file or a folder in it for each entry"
        );
        paths.extend(found);
    }
    check_count(given.len() + paths.len())?;
    let found = paths.iter().map(|path| Entry::in_folder(path));
    Ok(given.iter().cloned().chain(found).collect())
}

fn check_count(count: usize) -> Result<(), Invalid> {
    require!(
        count <= MAX_ENTRIES,
        "a contest has at most {MAX_ENTRIES} entries, and this has {count}"
    );
    Ok(())
}
