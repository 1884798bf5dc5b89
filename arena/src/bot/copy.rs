//! The copy of an entry in which it plays one game.

use std::{fs, io, path::Path};

use tempfile::TempDir;

/// A new folder with this file in it, or with what is in this folder.
pub fn copy_of(entry: &Path) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let copy = builder.prefix("snake-entry-").tempdir()?;
    if entry.is_dir() {
        copy_contents(entry, copy.path())?;
    } else {
        fs::copy(
            entry,
            copy.path().join(entry.file_name().unwrap_or_default()),
        )?;
    }
    Ok(copy)
}

/// A link is copied as a link, so that it brings in nothing from outside.
fn copy_contents(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        let copy = to.join(entry.file_name());
        if kind.is_dir() && entry.file_name() != ".git" {
            fs::create_dir(&copy)?;
            copy_contents(&entry.path(), &copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        } else if kind.is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        }
    }
    Ok(())
}
