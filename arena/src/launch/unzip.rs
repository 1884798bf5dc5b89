//! Unpacks zip files that anyone may have made.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use zip::ZipArchive;

/// This much may be unpacked, in all.
#[derive(Clone, Copy)]
pub struct Allowance {
    bytes: u64,
    files: usize,
}

pub const ENTRY: Allowance = Allowance {
    bytes: 100_000_000,
    files: 10_000,
};
pub const CLASS: Allowance = Allowance {
    bytes: 20 * ENTRY.bytes,
    files: 20 * ENTRY.files,
};

#[derive(clap::Args)]
pub struct UnzipArguments {
    #[arg(last = true)]
    zips: Vec<PathBuf>,
}

/// This is the hidden command with which the arena unpacks an entry in confinement.
pub fn run(arguments: &UnzipArguments) -> anyhow::Result<()> {
    let mut used = Allowance::NONE;
    for zip in &arguments.zips {
        let folder = zip.with_extension("unzipped");
        unzip(zip, &folder, ENTRY, &mut used)?;
        fs::remove_file(zip)?;
    }
    Ok(())
}

impl Allowance {
    pub const NONE: Self = Self { bytes: 0, files: 0 };
}

/// The folder must be new. Links are left out, and bytes are counted as they come, since a zip can lie
/// about its sizes.
pub fn unzip(zip: &Path, to: &Path, most: Allowance, used: &mut Allowance) -> anyhow::Result<()> {
    let mut archive = ZipArchive::new(File::open(zip)?).context("its zip cannot be read")?;
    used.files += archive.len();
    ensure!(
        used.files <= most.files,
        "its zip has more than {} files",
        most.files
    );
    fs::create_dir(to)?;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).context("its zip cannot be read")?;
        let inside = file
            .enclosed_name()
            .context("its zip has a path that points outside it")?;
        if file.is_dir() || file.is_symlink() {
            continue;
        }
        let path = to.join(inside);
        fs::create_dir_all(path.parent().unwrap_or(to))?;
        let mut limited = file.by_ref().take(most.bytes - used.bytes + 1);
        used.bytes += io::copy(&mut limited, &mut create(&path)?).context("its zip is damaged")?;
        ensure!(
            used.bytes <= most.bytes,
            "its zip unpacks to more than {} MB",
            most.bytes / 1_000_000
        );
    }
    Ok(())
}

/// Every file is made executable, since a zip from Windows does not say which are.
fn create(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    options.write(true).create(true).truncate(true).open(path)
}
