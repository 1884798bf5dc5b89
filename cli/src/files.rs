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
    let usual = || choose_native_strategy().map(|it| it.data_dir().join("snake"));
    given
        .map_or_else(usual, Ok)
        .context("there is no home folder to keep data in; give --data-dir")
}

pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(AtomicFile::new(path, AllowOverwrite).write(|file| file.write_all(text.as_bytes()))?)
}

/// Writes a file that only its owner can read, unless the file is there already.
pub fn create_secret(path: &Path, text: &str) -> anyhow::Result<()> {
    let create = || -> io::Result<()> {
        let mut private = fs::OpenOptions::new();
        private.write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = AtomicFile::new(path, DisallowOverwrite);
        Ok(file.write_with_options(|file| file.write_all(text.as_bytes()), private)?)
    };
    match (!path.exists()).then(create) {
        // Another process may have got there first.
        Some(Err(error)) if !path.exists() => {
            Err(error).context(format!("cannot write {}", path.display()))
        }
        _ => Ok(()),
    }
}
