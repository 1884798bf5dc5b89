//! How a program is run: as a command says, or as a file or a folder shows by what is in it.

use std::{
    ffi::OsString,
    fmt,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};

/// No script is longer, and a compiled program shows what it is long before this.
const MAX_BYTES_READ: u64 = 1 << 20;
/// What editors, archives and operating systems leave in a folder, besides names that start with a dot.
const LITTER: [&str; 4] = ["__macosx", "__pycache__", "desktop.ini", "thumbs.db"];

struct Language {
    extension: &'static str,
    /// The first runs a file that names none.
    interpreters: &'static [&'static str],
    /// Whether the interpreter fails on this text, for something that Windows has added to it.
    trips_on: fn(&str) -> bool,
    /// The arguments that run a text as if it were this file's. No copy is made, since that would
    /// have to be written among a student's files to find them.
    arguments_for: fn(String, &Path) -> Vec<OsString>,
}

const PYTHON_LOADER: &str = "import sys
__file__ = sys.argv[0] = sys.argv.pop()
exec(compile(sys.argv.pop(), __file__, 'exec'))";

const NODE_LOADER: &str = "const [text, file] = process.argv.splice(1)
process.mainModule = module
module._compile(text, path.resolve(file))";

const SHELL: Language = Language {
    extension: "sh",
    interpreters: &["sh", "bash", "dash", "zsh"],
    arguments_for: |text, file| vec!["-c".into(), text.into(), file.into()],
    trips_on: |text| text.starts_with('\u{feff}') || text.contains("\r\n"),
};

static LANGUAGES: [Language; 4] = [
    Language {
        extension: "py",
        interpreters: &[if cfg!(windows) { "py" } else { "python3" }, "python"],
        arguments_for: |text, file| {
            vec!["-c".into(), PYTHON_LOADER.into(), text.into(), file.into()]
        },
        trips_on: |_| false,
    },
    Language {
        extension: "js",
        interpreters: &["node"],
        trips_on: |text| text.starts_with("\u{feff}#!"),
        arguments_for: |text, file| {
            vec![
                "-e".into(),
                NODE_LOADER.into(),
                "--".into(),
                text.into(),
                file.into(),
            ]
        },
    },
    Language {
        extension: "rb",
        interpreters: &["ruby"],
        arguments_for: |text, _| vec!["-e".into(), text.into()],
        trips_on: |_| false,
    },
    SHELL,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// Never empty.
    pub words: Vec<OsString>,
    /// These words go before those.
    pub wrapper: Vec<OsString>,
    pub folder: Folder,
}

/// Where a program runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Folder {
    #[default]
    Current,
    Own(PathBuf),
    /// A new one for each game, which holds a copy of this file or of what is in this folder.
    CopyOf(PathBuf),
}

/// A file, as far as it has been read.
struct Source {
    path: PathBuf,
    /// The text keeps any byte order mark.
    text: String,
    is_utf16: bool,
}

impl Launch {
    pub fn of_command(words: &[String]) -> Self {
        Self {
            words: words.iter().map(OsString::from).collect(),
            ..Self::default()
        }
    }

    /// A file or a folder, to be run in its own folder.
    pub fn of_path(path: &Path) -> anyhow::Result<Self> {
        let path = std::path::absolute(path)?;
        if !path.is_dir() {
            return Self::of_source(&Source::read(&path)?);
        }
        let source = program_in(&path)?;
        Self::of_source(&source).context(source.name())
    }

    /// The same, apart from its rivals, and where it cannot change what was handed in.
    pub fn of_entry(path: &Path) -> anyhow::Result<Self> {
        let mut launch = Self::of_path(path)?;
        launch.folder = match launch.folder {
            Folder::Own(folder) if path.is_dir() => Folder::CopyOf(folder),
            _ => Folder::CopyOf(path.into()),
        };
        Ok(launch)
    }

    fn of_source(source: &Source) -> anyhow::Result<Self> {
        let folder = source.path.parent().context("it is in no folder")?;
        let file = Path::new(".").join(source.path.file_name().unwrap_or_default());
        Ok(Self {
            words: source.words(&file, folder)?,
            wrapper: Vec::new(),
            folder: Folder::Own(folder.into()),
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

/// Without the text of a script.
impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.words.iter().map(|word| word.to_string_lossy());
        let words: Vec<_> = words.filter(|word| !word.contains('\n')).collect();
        write!(f, "`{}`", words.join("` `"))
    }
}

/// What is in a folder, in order of name, without the litter.
pub fn contents(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && !LITTER.contains(&name.as_str()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The folder's `run`, or else its only script.
fn program_in(folder: &Path) -> anyhow::Result<Source> {
    let paths = contents(folder).context("its folder cannot be read")?;
    // An archive that was unpacked into a folder of its own.
    if let [only] = &paths[..]
        && only.is_dir()
        && !only.is_symlink()
    {
        return program_in(only);
    }
    if let Some(run) = paths.iter().find(|path| is_run(path) && path.is_file()) {
        return Source::read(run);
    }
    let sources = paths.iter().filter_map(|path| Source::read(path).ok());
    let mut scripts: Vec<Source> = sources.filter(Source::is_script).collect();
    let is_called_run = |script: &Source| {
        script
            .path
            .file_stem()
            .is_some_and(|stem| is_run(stem.as_ref()))
    };
    if scripts.iter().any(is_called_run) {
        scripts.retain(is_called_run);
    }
    let names: Vec<String> = scripts.iter().map(Source::name).collect();
    ensure!(
        scripts.len() < 2,
        "its folder has several scripts ({}); add a file called run that starts the right one",
        names.join(", ")
    );
    scripts
        .pop()
        .context("its folder has no file called run, and no .py, .js, .sh or .rb file")
}

fn is_run(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("run"))
}

impl Source {
    fn read(path: &Path) -> anyhow::Result<Self> {
        ensure!(path.is_file(), "it is neither a file nor a folder");
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES_READ).read_to_end(&mut bytes))
            .context("its file cannot be read")?;
        let marked = encoding_rs::Encoding::for_bom(&bytes);
        let encoding = marked.map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
        Ok(Self {
            path: path.into(),
            text: encoding.decode_without_bom_handling(&bytes).0.into(),
            is_utf16: encoding != encoding_rs::UTF_8,
        })
    }

    fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string()
    }

    fn unmarked_text(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// What follows the `#!` of its first line.
    fn named_interpreter(&self) -> Option<&str> {
        let first_line = self.unmarked_text().lines().next()?;
        let command = first_line.strip_prefix("#!")?.trim();
        (!command.is_empty()).then_some(command)
    }

    fn language_by_extension(&self) -> Option<&'static Language> {
        let extension = self.path.extension()?;
        let mut languages = LANGUAGES.iter();
        languages.find(|language| extension.eq_ignore_ascii_case(language.extension))
    }

    fn is_script(&self) -> bool {
        self.named_interpreter().is_some() || self.language_by_extension().is_some()
    }

    /// Whether the system would find its interpreter by itself.
    fn suits_the_system(&self) -> bool {
        let first_line = self.text.split('\n').next().unwrap_or_default();
        cfg!(unix) && first_line.starts_with("#!") && !first_line.ends_with('\r')
    }

    /// The command that runs it, as `file`, from `folder`.
    fn words(&self, file: &Path, folder: &Path) -> anyhow::Result<Vec<OsString>> {
        ensure!(!self.unmarked_text().trim().is_empty(), "it is empty");
        let Some(interpreter) = self.interpreter(folder)? else {
            ensure!(
                which::which_in(file, None::<&str>, folder).is_ok(),
                "it has no #! line, does not end in .py, .js, .sh or .rb, and is not executable"
            );
            return Ok(vec![file.into()]);
        };
        let mut words: Vec<OsString> = interpreter.iter().map(OsString::from).collect();
        let language = LANGUAGES
            .iter()
            .find(|language| language.is_run_by(&interpreter));
        match language.filter(|language| self.is_utf16 || (language.trips_on)(&self.text)) {
            Some(language) => {
                let text = self.unmarked_text().replace("\r\n", "\n") + "\n";
                words.extend((language.arguments_for)(text, file));
            }
            None if self.is_utf16 => bail!("it is saved as UTF-16; save it as UTF-8"),
            None => words.push(file.into()),
        }
        Ok(words)
    }

    /// The words that go before its name. None if it must run by itself.
    fn interpreter(&self, folder: &Path) -> anyhow::Result<Option<Vec<String>>> {
        let exists =
            |program: &str| which::which_in(program, std::env::var_os("PATH"), folder).is_ok();
        let by_extension = self.language_by_extension();
        // Windows has none of the programs that such a line names.
        let is_heeded = |_: &&str| !(cfg!(windows) && by_extension.is_some());
        if let Some(command) = self.named_interpreter().filter(is_heeded) {
            let words = shlex::split(command).unwrap_or_default();
            ensure!(
                words.first().is_some_and(|program| exists(program)),
                "it starts with #!{command}, and there is no such program"
            );
            return Ok(Some(words));
        }
        let is_text = !self.text.contains('\0');
        let program = match by_extension {
            Some(language) => language.interpreters[0],
            None if is_text && is_run(&self.path) => SHELL.interpreters[0],
            None if is_text && !cfg!(windows) => {
                bail!("it has no #! line, and does not end in .py, .js, .sh or .rb")
            }
            None => return Ok(None),
        };
        ensure!(
            exists(program),
            "it needs {program}, which is not installed"
        );
        Ok(Some(vec![program.into()]))
    }
}

impl Language {
    /// Whether any of these words is one of its interpreters, in whatever folder or version.
    fn is_run_by(&self, words: &[String]) -> bool {
        words.iter().any(|word| {
            let program = word.rsplit('/').next().unwrap_or(word);
            let program = program.trim_end_matches(|end: char| end.is_ascii_digit() || end == '.');
            self.interpreters.contains(&program)
        })
    }
}
