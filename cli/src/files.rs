//! Where data is kept, and writes that a crash cannot leave half done.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use atomicwrites::{AllowOverwrite, AtomicFile, DisallowOverwrite};
use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

/// The folder given, or else the platform's place for an application's data.
pub fn data_dir(given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    if let Some(folder) = given {
        return Ok(folder);
    }
    let platform = choose_native_strategy()
        .context("there is no home folder to keep data in; give --data-dir")?;
    Ok(platform.data_dir().join("snake"))
}

pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    create_parent(path)?;
    AtomicFile::new(path, AllowOverwrite).write(|file| file.write_all(text.as_bytes()))?;
    Ok(())
}

/// Writes a file that only its owner can read, unless the file is there already.
pub fn create_secret(path: &Path, text: &str) -> anyhow::Result<()> {
    if path.exists() {
        return Ok(());
    }
    match write_private(path, text) {
        // Another process may have got there first.
        Err(_) if path.exists() => Ok(()),
        result => result.with_context(|| format!("cannot write {}", path.display())),
    }
}

fn write_private(path: &Path, text: &str) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    options.write(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    create_parent(path)?;
    AtomicFile::new(path, DisallowOverwrite)
        .write_with_options(|file| file.write_all(text.as_bytes()), options)?;
    Ok(())
}

fn create_parent(path: &Path) -> io::Result<()> {
    match path.parent() {
        Some(folder) => fs::create_dir_all(folder),
        None => Ok(()),
    }
}
