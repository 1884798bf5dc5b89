//! `--entries`: a bot for each file or folder in a folder.

use std::path::Path;

use anyhow::{Context, ensure};
use snake_protocol::{Invalid, require};

use crate::{entrant::Entry, launch};

/// In one contest, with those on the command line.
const MAX_ENTRIES: usize = 500;

pub fn add(entries: &mut Vec<Entry>, folders: &[impl AsRef<Path>]) -> anyhow::Result<()> {
    let mut paths = Vec::new();
    for folder in folders {
        let shown = folder.as_ref().display();
        let found = launch::contents(folder.as_ref())
            .with_context(|| format!("cannot read the folder of entries, {shown}"))?;
        ensure!(
            !found.is_empty(),
            "{shown} is empty; put a file or a folder in it for each entry"
        );
        paths.extend(found);
    }
    check_count(entries.len() + paths.len())?;
    entries.extend(paths.iter().map(|path| Entry::in_folder(path)));
    Ok(())
}

fn check_count(count: usize) -> Result<(), Invalid> {
    require!(
        count <= MAX_ENTRIES,
        "a contest has at most {MAX_ENTRIES} entries, and this has {count}"
    );
    Ok(())
}
