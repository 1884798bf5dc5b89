//! Keeps an entry to its own folder. The arena puts `snake-arena confine` before the entry's command,
//! as it would any wrapper. That process gives up its rights, and then becomes the entry.

#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "unsupported.rs"
)]
mod kernel;
mod software;

use std::{env, ffi::OsString, path::PathBuf, process::Command};

use anyhow::{Context, ensure};

use crate::{entrant::Wrapper, launch::FOLDER_VARIABLE};
use software::Software;

/// The arena sets these for every bot. An entry gets no other variable of the teacher's.
const KEPT_VARIABLES: [&str; 2] = ["SNAKE_SEED", "PYTHONUNBUFFERED"];

#[derive(clap::Args)]
pub struct ConfineArguments {
    #[arg(long)]
    read: Vec<PathBuf>,
    #[arg(long)]
    path: OsString,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// The wrapper that confines the entries in these folders.
pub fn wrapper(entries: &[PathBuf]) -> anyhow::Result<Wrapper> {
    kernel::check().context(
        "entries cannot be confined here; give --wrapper, or if you trust them all, --unconfined",
    )?;
    let software = Software::find();
    // The copies of the entries are made in the temporary folder.
    for folder in entries.iter().chain([&env::temp_dir()]) {
        let folder = folder.canonicalize()?;
        ensure!(
            !software.paths.iter().any(|path| folder.starts_with(path)),
            "{} is among the system's software, which every entry can read; use another folder",
            folder.display()
        );
    }

    let mut words = vec![env::current_exe()?.into(), "confine".into()];
    // An entry's zip is unpacked by this program.
    for path in software.paths.into_iter().chain([env::current_exe()?]) {
        words.extend(["--read".into(), path.into()]);
    }
    words.extend(["--path".into(), env::join_paths(software.search_path)?]);
    words.push("--".into());
    Ok(Wrapper(words))
}

/// It is run in the entry's copy, and returns only if the entry cannot be started.
pub fn confine(arguments: &ConfineArguments) -> anyhow::Result<()> {
    let folder = env::var_os(FOLDER_VARIABLE).context("only the arena can run this")?;
    let folder = PathBuf::from(folder);
    let program = &arguments.command[0];
    let mut command = Command::new(program);
    command
        .args(&arguments.command[1..])
        .env_clear()
        .envs(env::vars_os().filter(|(name, _)| KEPT_VARIABLES.iter().any(|kept| name == kept)))
        .env("PATH", &arguments.path)
        .env("HOME", &folder)
        .env("TMPDIR", &folder)
        .env("LANG", "C.UTF-8");
    kernel::exec_confined(command, &folder, &arguments.read)
        .with_context(|| format!("cannot run {} in confinement", program.display()))
}
