//! A file that may be a bot's program, and the command that runs it.

use std::{
    ffi::OsString,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::{Context, bail, ensure};
use regex_lite::Regex;

use super::language::{LANGUAGES, Language, SHELL};

/// No script is longer, and a compiled program shows what it is long before this.
const MAX_BYTES_READ: u64 = 1 << 20;
pub const EXTENSIONS: &str = ".py, .js, .mjs, .sh, .rb, .java, .jar, .c or .cpp";
static MAIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("it is valid"));

/// A file, as far as it has been read.
pub struct Source {
    pub path: PathBuf,
    /// The text keeps any byte order mark.
    text: String,
    is_utf16: bool,
}

pub fn is_run(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("run"))
}

impl Source {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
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

    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string()
    }

    pub fn is_marked(&self) -> bool {
        self.text.starts_with('\u{feff}')
    }

    pub fn unmarked_text(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// What follows the `#!` of its first line.
    fn named_interpreter(&self) -> Option<&str> {
        let first_line = self.unmarked_text().lines().next()?;
        let command = first_line.strip_prefix("#!")?.trim();
        (!command.is_empty()).then_some(command)
    }

    fn language_by_extension(&self) -> Option<&'static Language> {
        let extension = extension_of(&self.path);
        LANGUAGES
            .iter()
            .find(|language| language.extensions.contains(&extension.as_str()))
    }

    pub fn is_script(&self) -> bool {
        self.named_interpreter().is_some() || self.language_by_extension().is_some()
    }

    /// A file in a compiled language that has no `main` is only a helper.
    pub fn is_program(&self) -> bool {
        match extension_of(&self.path).as_str() {
            "jar" => true,
            _ if is_compiled(&self.path) => MAIN.is_match(&self.text),
            _ => self.is_script(),
        }
    }

    /// Whether the system would find its interpreter by itself.
    pub fn suits_the_system(&self) -> bool {
        let first_line = self.text.split('\n').next().unwrap_or_default();
        cfg!(unix) && first_line.starts_with("#!") && !first_line.ends_with('\r')
    }

    /// The command that runs it, as `file`, from `folder`.
    pub fn words(&self, file: &Path, folder: &Path) -> anyhow::Result<Vec<OsString>> {
        ensure!(!self.unmarked_text().trim().is_empty(), "it is empty");
        let Some(interpreter) = self.interpreter(folder)? else {
            ensure!(
                is_executable(file, folder),
                "it has no #! line, does not end in {EXTENSIONS}, and is not executable"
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
        let extension = extension_of(&self.path);
        let choices = match by_extension {
            Some(language) => language.interpreters,
            None if extension == "java" || extension == "jar" => &["java"],
            None if is_text && is_run(&self.path) => SHELL.interpreters,
            None if is_text && !cfg!(windows) => {
                bail!("it has no #! line, and does not end in {EXTENSIONS}")
            }
            None => return Ok(None),
        };
        let Some(program) = choices.iter().copied().find(|&program| exists(program)) else {
            bail!("it needs {}, which is not installed", choices[0]);
        };
        let mut words = vec![program.into()];
        words.extend((extension == "jar").then(|| "-jar".into()));
        Ok(Some(words))
    }
}

/// On Windows, `which` takes any file that has an extension for a program.
pub fn is_executable(file: &Path, folder: &Path) -> bool {
    let Ok(found) = which::which_in(file, std::env::var_os("PATH"), folder) else {
        return false;
    };
    let is_among = |all: [&str; 4]| all.contains(&extension_of(&found).as_str());
    !cfg!(windows) || is_among(["exe", "com", "bat", "cmd"])
}

/// The extension is in lower case, and empty if there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub fn is_compiled(path: &Path) -> bool {
    ["java", "c", "cpp", "cc"].contains(&extension_of(path).as_str())
}
