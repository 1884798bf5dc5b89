//! The languages whose files an interpreter runs.

use std::{ffi::OsString, path::Path};

pub struct Language {
    pub extensions: &'static [&'static str],
    /// The first that is installed runs a file that names none.
    pub interpreters: &'static [&'static str],
    /// Whether the interpreter fails on this text, for something that Windows has added to it.
    pub trips_on: fn(&str) -> bool,
    /// The arguments that run a text as if it were this file's. A mended copy of the file would
    /// have to be written beside it, among the user's files, for its imports to work.
    pub arguments_for: fn(String, &Path) -> Vec<OsString>,
}

const PYTHON_LOADER: &str = "import sys
__file__ = sys.argv[0] = sys.argv.pop()
exec(compile(sys.argv.pop(), __file__, 'exec'))";

const NODE_LOADER: &str = "const [text, file] = process.argv.splice(1)
process.mainModule = module
module._compile(text, path.resolve(file))";

pub const SHELL: Language = Language {
    extensions: &["sh"],
    interpreters: &["sh", "bash", "dash", "zsh"],
    arguments_for: |text, file| vec!["-c".into(), text.into(), file.into()],
    trips_on: |text| text.starts_with('\u{feff}') || text.contains("\r\n"),
};

pub static LANGUAGES: [Language; 4] = [
    Language {
        extensions: &["py"],
        interpreters: if cfg!(windows) {
            &["py", "python"]
        } else {
            &["python3", "python"]
        },
        arguments_for: |text, file| {
            vec!["-c".into(), PYTHON_LOADER.into(), text.into(), file.into()]
        },
        trips_on: |_| false,
    },
    Language {
        extensions: &["js", "mjs", "cjs"],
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
        extensions: &["rb"],
        interpreters: &["ruby"],
        arguments_for: |text, _| vec!["-e".into(), text.into()],
        trips_on: |_| false,
    },
    SHELL,
];

impl Language {
    /// Whether any of these words is one of its interpreters, in whatever folder or version.
    pub fn is_run_by(&self, words: &[String]) -> bool {
        words.iter().any(|word| {
            let program = word.rsplit('/').next().unwrap_or(word);
            let program = program.trim_end_matches(|end: char| end.is_ascii_digit() || end == '.');
            self.interpreters.contains(&program)
        })
    }
}
