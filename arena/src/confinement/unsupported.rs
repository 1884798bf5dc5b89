//! What other systems have in place of `kernel`.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

pub fn check() -> anyhow::Result<()> {
    anyhow::bail!("that needs 64-bit Linux")
}

pub fn exec_confined(_: Command, _: &Path, _: &[PathBuf]) -> anyhow::Result<()> {
    check()
}
