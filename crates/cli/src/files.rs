//! Where data is kept, and writes that a crash cannot leave half done. Only its owner can read any
//! file or folder that is made here.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Context;
use atomicwrites::{AllowOverwrite, AtomicFile, DisallowOverwrite, OverwriteBehavior};
use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

/// How `atomicwrites` starts the name of the folder in which it prepares a file.
const TEMPORARY_PREFIX: &str = ".atomicwrite";
/// The same for [`create_whole`], whose folder may hold other programs' temporaries too.
const UNFINISHED_PREFIX: &str = ".snake-unfinished-";
/// No write takes this long, so a temporary folder that is older was left by a crash.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// Whoever changes the files in a folder locks this one first.
pub const LOCK_FILE: &str = ".lock";
/// These hold private rooms' names, addresses or keys. Others may be able to read them after a
/// restore, or if an earlier release made them.
#[cfg(unix)]
const PRIVATE_NAMES: [&str; 12] = [
    "admin",
    "games",
    "host.log",
    "keys",
    "name-codes.json",
    "player.key",
    "preferences.json",
    "scores.db",
    "scores.db-journal",
    "servers",
    "ssh_host_ed25519_key",
    "tls_key.pem",
];

/// The folder given, or else the platform's place for an application's data. Our files in it are
/// closed to other users. The folder itself may have other uses, so it is left as it is.
pub fn data_dir(given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let folder = match given {
        Some(folder) => folder,
        None => choose_native_strategy()
            .context("there is no home folder to keep data in; give --data-dir")?
            .data_dir()
            .join("snake"),
    };
    #[cfg(unix)]
    for name in PRIVATE_NAMES {
        // This fails for a file that is missing, or that is another user's to look after.
        let _ = close_to_others(&folder.join(name));
    }
    Ok(folder)
}

#[cfg(unix)]
fn close_to_others(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))
}

fn create_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Options for writing a file, which is made if it is missing.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true);
    options
}

/// Makes an empty file, unless it is there already. One that is there is not even opened, since
/// closing it would release any lock that SQLite has on it in this process.
pub fn create_empty(path: &Path) -> io::Result<()> {
    prepare_folder(path)?;
    match private_file().create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// Keeps other programs from changing the files in a folder, until the result is dropped.
pub fn lock_folder(folder: &Path) -> io::Result<fs::File> {
    create_folder(folder)?;
    let file = private_file().open(folder.join(LOCK_FILE))?;
    file.lock()?;
    Ok(file)
}

/// Makes the folder if need be, and tries writing in it.
pub fn check_writable(folder: &Path) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        create_folder(folder)?;
        tempfile::tempfile_in(folder)?.write_all(b"x")
    };
    write().with_context(|| format!("nothing can be saved in {}", folder.display()))
}

/// The text of a file as an editor may have saved it. None if there is no such file.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    write_whole(path, text, AllowOverwrite)
}

/// Makes a new file that has its name only once it is whole and on disk. `write` is given the
/// path of an empty file to fill.
pub fn create_whole(
    path: &Path,
    write: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it is not a file's name")?;
    let _ = remove_abandoned(folder, UNFINISHED_PREFIX, ABANDONED_AFTER);
    let temporary = tempfile::TempDir::with_prefix_in(UNFINISHED_PREFIX, folder)
        .map_err(|error| io::Error::from(error.kind()))?;
    let unfinished = temporary.path().join("file");
    create_empty(&unfinished)?;
    write(&unfinished)?;
    private_file().open(&unfinished)?.sync_all()?;
    Ok(atomicwrites::move_atomic(&unfinished, &path)?)
}

/// Writes a key, unless its file is there already.
pub fn create_secret(path: &Path, text: &str) -> anyhow::Result<()> {
    if path.exists() {
        return Ok(());
    }
    match write_whole(path, text, DisallowOverwrite) {
        // Another process may have got there first.
        Err(_) if path.exists() => Ok(()),
        result => result.with_context(|| format!("cannot write {}", path.display())),
    }
}

fn write_whole(path: &Path, text: &str, overwrite: OverwriteBehavior) -> io::Result<()> {
    prepare_folder(path)?;
    AtomicFile::new(path, overwrite)
        .write_with_options(|file| file.write_all(text.as_bytes()), private_file())?;
    Ok(())
}

/// Makes a file's folder, and clears it of what any write that was killed has left.
fn prepare_folder(file: &Path) -> io::Result<()> {
    let Some(folder) = file.parent() else {
        return Ok(());
    };
    create_folder(folder)?;
    // The write can go ahead whether or not the clearing works.
    let _ = remove_temporaries(folder, ABANDONED_AFTER);
    Ok(())
}

/// Removes what writes that were killed have left, unless it is younger than this.
pub fn remove_temporaries(folder: &Path, min_age: Duration) -> io::Result<()> {
    remove_abandoned(folder, TEMPORARY_PREFIX, min_age)
}

fn remove_abandoned(folder: &Path, prefix: &str, min_age: Duration) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            let age = entry.metadata()?.modified()?.elapsed().unwrap_or_default();
            if age >= min_age {
                fs::remove_dir_all(entry.path())?;
            }
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_new_file_has_its_name_only_when_it_is_whole_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("backup");
        let interrupted = create_whole(&path, |unfinished| {
            fs::write(unfinished, "half")?;
            assert!(!path.exists());
            anyhow::bail!("interrupted")
        });
        assert!(interrupted.is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

        let write = |text| create_whole(&path, |unfinished| Ok(fs::write(unfinished, text)?));
        write("first").unwrap();
        assert!(write("second").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
    }

    #[test]
    fn a_write_clears_abandoned_temporaries_and_spares_one_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let abandoned = folder.path().join(".atomicwriteOLD");
        let in_use = folder.path().join(".atomicwriteNEW");
        fs::create_dir(&abandoned).unwrap();
        fs::create_dir(&in_use).unwrap();
        let long_ago = SystemTime::now() - 2 * ABANDONED_AFTER;
        fs::File::open(&abandoned)
            .unwrap()
            .set_modified(long_ago)
            .unwrap();

        replace_file(&folder.path().join("file"), "text").unwrap();
        assert!(!abandoned.exists());
        assert!(in_use.exists());
    }
}
