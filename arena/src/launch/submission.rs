//! Files as they were handed in. They are unpacked and compiled in a private copy, and never changed.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, bail, ensure};

use super::{
    command::{Folder, Launch},
    compiler::build_for,
    copy::{copy_contents, private_folder},
    process::{Process, Stderr},
    search::{self, files_by_depth, no_program, program_in},
    source::{Source, extension_of, is_compiled},
};

/// Unpacking has this long, and so has compiling.
const STEP_TIMEOUT: Duration = Duration::from_secs(60);
/// A zip may be inside another.
const MAX_NESTING: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub parts: Vec<Part>,
    /// These words go before the compiler's and the program's own.
    pub wrapper: Vec<OsString>,
    /// The wrapper is our confinement, in which the arena itself can be run.
    pub is_confined: bool,
}

/// A file or a folder of a submission.
#[derive(Clone, Debug)]
pub struct Part {
    pub path: PathBuf,
    /// A file gets this name back in the copy.
    pub name: OsString,
}

impl Part {
    pub fn of(path: &Path) -> Self {
        Self {
            path: path.into(),
            name: path.file_name().unwrap_or_default().into(),
        }
    }
}

impl Submission {
    /// Gives the command that runs a file or a folder where it is. None means that it needs a copy.
    pub fn launch_in_place(path: &Path) -> anyhow::Result<Option<Launch>> {
        let path = std::path::absolute(path)?;
        let program = if path.is_dir() {
            program_in(&path)?
        } else {
            Some(Source::read(&path)?)
        };
        let needs_copy = |source: &Source| is_compiled(&source.path) || is_zip(&source.path);
        let in_place = program.filter(|source| !needs_copy(source));
        in_place
            .map(|source| Launch::of_source(&source, path.is_dir()))
            .transpose()
    }

    pub async fn prepare(&self) -> anyhow::Result<Launch> {
        let copy = private_folder()?;
        self.copy_to(copy.path()).context("it cannot be copied")?;
        let program = self.find_program(copy.path()).await?;
        let folder = program.path.parent().unwrap_or(copy.path());
        let subfolder = folder.strip_prefix(copy.path())?.to_owned();
        save_plainly(copy.path())?;
        let program = Source::read(&program.path)?;
        let words = match build_for(&program) {
            Some(build) => {
                let compiled =
                    run_step(build.compile, &self.wrapper, copy.path(), &subfolder).await;
                compiled.context("it does not compile")?;
                build.run
            }
            None => Launch::of_source(&program, false)?.words,
        };
        Ok(Launch {
            words,
            wrapper: self.wrapper.clone(),
            looks_like_a_server: search::looks_like_a_server(&program, true),
            folder: Folder::CopyOf(Arc::new(copy)),
            subfolder,
        })
    }

    fn copy_to(&self, copy: &Path) -> anyhow::Result<()> {
        for Part { path, name } in &self.parts {
            if path.is_dir() && self.parts.len() == 1 {
                copy_contents(path, copy)?;
            } else if path.is_dir() {
                fs::create_dir_all(copy.join(name))?;
                copy_contents(path, &copy.join(name))?;
            } else {
                ensure!(path.is_file(), "it is neither a file nor a folder");
                fs::copy(path, copy.join(name))?;
            }
        }
        Ok(())
    }

    /// Zips are unpacked only if there is no program without them.
    async fn find_program(&self, copy: &Path) -> anyhow::Result<Source> {
        if let [Part { path, name }] = &self.parts[..]
            && path.is_file()
            && !is_zip(name.as_ref())
        {
            return Source::read(&copy.join(name));
        }
        for _ in 0..MAX_NESTING {
            let mut zips = files_by_depth(copy)?.concat();
            zips.retain(|file| is_zip(file));
            if zips.is_empty() || program_in(copy)?.is_some() {
                break;
            }
            let mut words = vec![env::current_exe()?.into(), "unzip".into(), "--".into()];
            words.extend(zips.into_iter().map(OsString::from));
            let wrapper = if self.is_confined {
                &self.wrapper[..]
            } else {
                &[]
            };
            run_step(words, wrapper, copy, Path::new("")).await?;
        }
        program_in(copy)?.ok_or_else(no_program)
    }
}

fn is_zip(path: &Path) -> bool {
    extension_of(path) == "zip"
}

/// Compilers and imports take only UTF-8, and Java takes no byte order mark.
fn save_plainly(folder: &Path) -> anyhow::Result<()> {
    for path in files_by_depth(folder)?.concat() {
        let is_code = is_compiled(&path)
            || ["h", "hpp", "py", "js", "mjs"].contains(&extension_of(&path).as_str());
        if is_code && Source::read(&path)?.is_marked() {
            let text = snake_cli::read_text(&path)?.unwrap_or_default();
            fs::remove_file(&path)?;
            fs::write(&path, text)?;
        }
    }
    Ok(())
}

/// If the command fails, the error is its first complaint.
async fn run_step(
    words: Vec<OsString>,
    wrapper: &[OsString],
    copy: &Path,
    subfolder: &Path,
) -> anyhow::Result<()> {
    let program = words[0].display().to_string();
    let launch = Launch {
        words,
        wrapper: wrapper.into(),
        folder: Folder::Own(copy.into()),
        subfolder: subfolder.into(),
        looks_like_a_server: false,
    };
    let (mut process, _, _stdout) = Process::start(&launch, 0, Stderr::Kept)?;
    let status = process.stop_after(STEP_TIMEOUT).await;
    let status =
        status.with_context(|| format!("it took more than {STEP_TIMEOUT:?} to make ready"))?;
    if status.success() {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&process.stderr()).into_owned();
    let is_complaint = |line: &&str| line.contains("error:") || line.contains("undefined");
    match stderr.lines().find(is_complaint).or(stderr.lines().next()) {
        Some(complaint) => bail!("{}", complaint.trim_start_matches("./")),
        None => bail!("{program} was ended by {status}"),
    }
}
