//! `--entries`: a bot for each student in a folder, or in a zip of one.

mod exports;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use snake_protocol::{Invalid, require};
use tempfile::TempDir;

use crate::{
    arguments::PlayArguments,
    confinement,
    entrant::{Entrant, Wrapper},
    launch::{
        Submission,
        copy::private_folder,
        search::contents,
        unzip::{Allowance, CLASS, unzip},
    },
};

/// The bots on the command line count towards this limit.
const MAX_ENTRIES: usize = 500;

/// The bots that were given one by one come first. A class that is a zip is unpacked in `scratch`,
/// which must last until the entries have been checked.
pub fn gather(
    arguments: &PlayArguments,
    wrapper: Option<&Wrapper>,
    scratch: &mut Vec<TempDir>,
) -> anyhow::Result<Vec<Entrant>> {
    let mut students = Vec::new();
    for class in &arguments.entries {
        let shown = class.display();
        let found = list_class(class, scratch)
            .with_context(|| format!("cannot read the folder of entries, {shown}"))?;
        ensure!(
            !found.is_empty(),
            "{shown} is empty; put a file or a folder in it for each entry"
        );
        students.extend(exports::students(&found));
    }
    check_count(arguments.bots.len() + students.len())?;

    let is_confined = !students.is_empty() && wrapper.is_none() && !arguments.unconfined;
    let confining = is_confined
        .then(|| confinement::wrapper(&arguments.entries))
        .transpose()?;
    let given = arguments
        .bots
        .iter()
        .map(|bot| bot.clone().wrapped(wrapper));
    let found = students.into_iter().map(|student| {
        let submission = Submission {
            parts: student.parts,
            wrapper: Vec::new(),
            is_confined,
        };
        Entrant::submitted(&student.name, submission).wrapped(wrapper.or(confining.as_ref()))
    });
    Ok(given.chain(found).collect())
}

fn list_class(class: &Path, scratch: &mut Vec<TempDir>) -> anyhow::Result<Vec<PathBuf>> {
    if !class.is_file() {
        return Ok(contents(class)?);
    }
    let unpacked = scratch.push_mut(private_folder()?).path().join("class");
    let mut used = Allowance::NONE;
    unzip(class, &unpacked, CLASS, &mut used)?;
    Ok(match &contents(&unpacked)?[..] {
        // A folder that has been zipped is inside its zip.
        [only] if only.is_dir() => contents(only)?,
        several => several.into(),
    })
}

fn check_count(count: usize) -> Result<(), Invalid> {
    require!(
        count <= MAX_ENTRIES,
        "a contest has at most {MAX_ENTRIES} entries, and this has {count}"
    );
    Ok(())
}
