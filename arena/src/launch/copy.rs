//! The private copies in which an entry is made ready, and in which it plays each game.

use std::{fs, io, path::Path};

use tempfile::TempDir;

pub fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("snake-entry-").tempdir()
}

/// A link is copied as a link, so that it brings in nothing from outside.
pub fn copy_contents(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        let copy = to.join(entry.file_name());
        if kind.is_dir() && entry.file_name() != ".git" {
            fs::create_dir_all(&copy)?;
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
