//! `--entries`: a bot for each file or folder in a folder.

use anyhow::{Context, ensure};
use snake_protocol::{Invalid, require};

use crate::{
    arguments::PlayArguments,
    confinement,
    entrant::{Entrant, Wrapper},
    launch,
};

/// In one contest, with those on the command line.
const MAX_ENTRIES: usize = 500;

/// The bots that were given one by one come first.
pub fn gather(
    arguments: &PlayArguments,
    wrapper: Option<&Wrapper>,
) -> anyhow::Result<Vec<Entrant>> {
    let mut paths = Vec::new();
    for folder in &arguments.entries {
        let shown = folder.display();
        let found = launch::contents(folder)
            .with_context(|| format!("cannot read the folder of entries, {shown}"))?;
        ensure!(
            !found.is_empty(),
            "{shown} is empty; put a file or a folder in it for each entry"
        );
        paths.extend(found);
    }
    check_count(arguments.bots.len() + paths.len())?;
    let confining = if paths.is_empty() || wrapper.is_some() || arguments.unconfined {
        None
    } else {
        Some(confinement::wrapper(&arguments.entries)?)
    };
    let given = arguments
        .bots
        .iter()
        .map(|bot| bot.clone().wrapped(wrapper));
    let found = paths
        .iter()
        .map(|path| Entrant::in_folder(path).wrapped(wrapper.or(confining.as_ref())));
    Ok(given.chain(found).collect())
}

fn check_count(count: usize) -> Result<(), Invalid> {
    require!(
        count <= MAX_ENTRIES,
        "a contest has at most {MAX_ENTRIES} entries, and this has {count}"
    );
    Ok(())
}
