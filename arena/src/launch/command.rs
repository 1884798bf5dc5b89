//! A program's command, and the folder in which it runs.

use std::{
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use tempfile::TempDir;

use super::{search, source::Source};

#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// There is always at least one.
    pub words: Vec<OsString>,
    /// The wrapper's words go before the program's.
    pub wrapper: Vec<OsString>,
    pub folder: Folder,
    /// The program runs here, inside that folder.
    pub subfolder: PathBuf,
    /// If it then gives no answer, it is told that it needs a URL.
    pub looks_like_a_server: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Folder {
    #[default]
    Current,
    Own(PathBuf),
    /// Each game gets a new copy of this folder, in which the entry was made ready.
    CopyOf(Arc<TempDir>),
}

impl Launch {
    pub fn of_command(words: &[String]) -> Self {
        Self {
            words: words.iter().map(OsString::from).collect(),
            ..Self::default()
        }
    }

    /// The program is run in the folder that it is in.
    pub fn of_source(source: &Source, has_own_folder: bool) -> anyhow::Result<Self> {
        let folder = source.path.parent().context("it is in no folder")?;
        let file = Path::new(".").join(source.path.file_name().unwrap_or_default());
        Ok(Self {
            words: source.words(&file, folder)?,
            folder: Folder::Own(folder.into()),
            looks_like_a_server: search::looks_like_a_server(source, has_own_folder),
            ..Self::default()
        })
    }

    /// A file that is also a command, such as `./bot`, runs where any command would.
    pub fn of_executable(path: &Path) -> anyhow::Result<Self> {
        let source = Source::read(path).ok();
        let words = match source.filter(|source| source.is_script() && !source.suits_the_system()) {
            Some(source) => source.words(path, Path::new("."))?,
            None => vec![path.into()],
        };
        Ok(Self {
            words,
            ..Self::default()
        })
    }
}

/// A word that is the text of a script is left out.
impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.words.iter().map(|word| word.to_string_lossy());
        let words: Vec<_> = words.filter(|word| !word.contains('\n')).collect();
        write!(f, "`{}`", words.join("` `"))
    }
}
