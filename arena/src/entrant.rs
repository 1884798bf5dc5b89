//! The bots as the command line or a folder gives them, and their names.

use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, is_separator},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use snake_protocol::{BotLevel, Invalid, Name, Text, require};

use crate::{
    launch::{
        Launch, Part, Submission,
        source::{extension_of, is_compiled, is_executable},
    },
    url::BotUrl,
};

/// One of these alone is the first word of a command whose quotes were forgotten.
const INTERPRETERS: [&str; 8] = [
    "python", "python3", "py", "node", "ruby", "java", "sh", "bash",
];

#[derive(Clone, Debug)]
pub enum Kind {
    BuiltIn(BotLevel),
    Program(Launch),
    /// It becomes a program once it has been unpacked and compiled.
    Submitted(Submission),
    Battlesnake(BotUrl),
    /// A file or a folder that cannot be run, and why.
    Unfit(String),
}

/// A bot that has been entered, as `[NAME=]BOT` or in a folder of entries. In a contest, it has a
/// name that no other has.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: Name,
    /// Its name was given, and must not be changed.
    is_named: bool,
    pub kind: Kind,
    /// What it is called in its folder of entries, if it is from one.
    pub file: Option<String>,
    /// These are known once it has been checked.
    pub customizations: Customizations,
}

/// How a Battlesnake says that it looks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Customizations {
    color: String,
    head: String,
    tail: String,
}

impl Default for Customizations {
    fn default() -> Self {
        Self {
            color: "#888888".into(),
            head: "default".into(),
            tail: "default".into(),
        }
    }
}

/// The words that go before every program's own.
#[derive(Clone)]
pub struct Wrapper(pub Vec<OsString>);

impl Entrant {
    fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: Name::sanitized(name),
            is_named: false,
            kind,
            file: None,
            customizations: Customizations::default(),
        }
    }

    pub fn url(&self) -> Option<&BotUrl> {
        match &self.kind {
            Kind::Battlesnake(url) => Some(url),
            _ => None,
        }
    }

    pub fn submitted(name: &str, submission: Submission) -> Self {
        let files = submission
            .parts
            .iter()
            .filter_map(|part| part.path.file_name());
        let files = Vec::from_iter(files.map(|file| file.to_string_lossy()));
        Self {
            file: Some(Text::new(files.join(", ")).to_string()),
            ..Self::new(name, Kind::Submitted(submission.clone()))
        }
    }

    pub async fn prepare(&mut self) -> anyhow::Result<()> {
        if let Kind::Submitted(submission) = &self.kind {
            self.kind = Kind::Program(submission.prepare().await?);
        }
        Ok(())
    }

    pub fn wrapped(mut self, wrapper: Option<&Wrapper>) -> Self {
        match (&mut self.kind, wrapper) {
            (Kind::Program(launch), Some(wrapper)) => launch.wrapper.clone_from(&wrapper.0),
            (Kind::Submitted(submission), Some(wrapper)) => {
                submission.wrapper.clone_from(&wrapper.0);
            }
            _ => {}
        }
        self
    }

    /// A file is named by its stem, and a folder by all of its name.
    fn of_path(path: &Path, launch: anyhow::Result<Option<Launch>>) -> Self {
        let name = if path.is_dir() {
            // `.` and `..` have the names of the folders that they are.
            let real = path.canonicalize().unwrap_or_default();
            path.file_name()
                .or(real.file_name())
                .unwrap_or_default()
                .to_owned()
        } else {
            path.file_stem().unwrap_or_default().to_owned()
        };
        let kind = match launch {
            Ok(Some(launch)) => Kind::Program(launch),
            Ok(None) => Kind::Submitted(Submission {
                parts: vec![Part::of(path)],
                ..Submission::default()
            }),
            Err(why) => Kind::Unfit(format!("{why:#}")),
        };
        Self::new(&name.to_string_lossy(), kind)
    }

    fn of_command(text: &str) -> Result<Self, Invalid> {
        let words = split_command(text, cfg!(windows))?;
        require!(
            !words.is_empty(),
            "a bot is a level, a file, a folder, a command or a URL"
        );
        require!(
            words.len() > 1 || !INTERPRETERS.contains(&words[0].as_str()),
            "{text} has nothing to run; put the whole command in quotes, as in \"python3 bot.py\""
        );
        // The script, where an interpreter comes before it.
        let mut paths = words.iter().skip(1).map(Path::new);
        let script = paths.find(|path| path.extension().is_some() && path.is_file());
        let stem = script.unwrap_or(Path::new(&words[0])).file_stem();
        let kind = Kind::Program(Launch::of_command(&words));
        Ok(Self::new(&stem.unwrap_or_default().to_string_lossy(), kind))
    }

    fn of_url(text: &str) -> Result<Self, Invalid> {
        let url: BotUrl = text.parse()?;
        Ok(Self::new(url.server(), Kind::Battlesnake(url.clone())))
    }

    fn of_bot(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        if let Ok(level) = text.parse::<BotLevel>() {
            return Ok(Self::new(&level.to_string(), Kind::BuiltIn(level)));
        }
        let lowercase = text.to_lowercase();
        if lowercase.starts_with("http://") || lowercase.starts_with("https://") {
            return Self::of_url(text);
        }
        let path = Path::new(text);
        // A program on the PATH outranks a file of the same name here, as it does in a shell.
        // Some file systems call every file executable.
        let needs_tools =
            is_compiled(path) || ["zip", "jar"].contains(&extension_of(path).as_str());
        let is_executable = is_executable(path, Path::new(".")) && !needs_tools;
        if !path.exists() || (is_executable && !text.contains(is_separator)) {
            return Self::of_command(text);
        }
        let launch = if is_executable {
            Launch::of_executable(path).map(Some)
        } else {
            Submission::launch_in_place(path)
        };
        Ok(Self::of_path(path, launch))
    }
}

impl FromStr for Entrant {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // Any other equals sign belongs to the file, the command or the URL.
        let is_name = |text: &str| !text.trim().contains([' ', '/', '\\', ':', '"', '\'']);
        match text.split_once('=') {
            Some((name, bot)) if is_name(name) && !Path::new(text).exists() => {
                let mut entrant = Self::of_bot(bot)?;
                entrant.name = name.parse()?;
                entrant.is_named = true;
                Ok(entrant)
            }
            _ => Self::of_bot(text),
        }
    }
}

impl FromStr for Wrapper {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let words = split_command(text, cfg!(windows))?;
        let Some(program) = words.first().and_then(|program| which::which(program).ok()) else {
            return Err(Invalid(
                "there is no such program, or it is not executable".into(),
            ));
        };
        // Files go by their whole paths, since each bot runs in a folder of its own.
        let argument = |word: &String| match std::path::absolute(word) {
            Ok(path) if path.is_file() => path.into(),
            _ => OsString::from(word),
        };
        let arguments = words[1..].iter().map(argument);
        Ok(Self(
            [program.into()].into_iter().chain(arguments).collect(),
        ))
    }
}

/// Words are split as in a Unix shell, but on Windows a backslash is part of a path.
fn split_command(text: &str, is_windows: bool) -> Result<Vec<String>, Invalid> {
    // No argument can hold a NUL, so one can stand for the backslash.
    let backslash = if is_windows { "\0" } else { "\\" };
    let Some(words) = shlex::split(&text.replace('\\', backslash)) else {
        return Err(Invalid("the command has a quote that is not closed".into()));
    };
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A default name that is taken gets a number. One that was given twice is an error.
pub fn name_all(entrants: impl IntoIterator<Item = Entrant>) -> Result<Vec<Entrant>, Invalid> {
    let mut entrants = Vec::from_iter(entrants);
    let mut taken = HashSet::new();
    for Entrant { name, .. } in entrants.iter().filter(|one| one.is_named) {
        let is_new = taken.insert(file_name(name));
        require!(is_new, "two bots are called {name}; give each its own name");
    }
    for entrant in entrants.iter_mut().filter(|one| !one.is_named) {
        let stem = entrant.name.clone();
        let mut number = 1;
        while !taken.insert(file_name(&entrant.name)) {
            number += 1;
            entrant.name = stem.numbered(number);
        }
    }
    Ok(entrants)
}

/// The start of an error.
pub fn cannot_start(entrant: &Entrant) -> String {
    match &entrant.file {
        Some(file) => format!("{file} cannot start"),
        None => format!("{} cannot start", entrant.name),
    }
}

/// A name as part of a file's. No two entrants have the same.
pub fn file_name(name: &Name) -> String {
    name.key().replace(
        |character: char| character.is_ascii() && !character.is_alphanumeric(),
        "-",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(bots: &[&str]) -> Result<Vec<String>, Invalid> {
        let entries = bots.iter().map(|bot| bot.parse().unwrap());
        let entrants = name_all(entries)?;
        Ok(entrants.iter().map(|bot| bot.name.to_string()).collect())
    }

    #[test]
    fn a_bot_is_a_level_a_url_or_a_command() {
        let kind = |text: &str| text.parse::<Entrant>().map(|entrant| entrant.kind);
        assert!(matches!(
            kind(" ada = HARD "),
            Ok(Kind::BuiltIn(BotLevel::Hard))
        ));
        let url = "http://localhost:8000/?a=b";
        assert!(matches!(kind(url), Ok(Kind::Battlesnake(found)) if found == url.parse().unwrap()));
        let words = ["python3", "my bot.py", "--depth=2"];
        let command = "python3 'my bot.py' --depth=2";
        assert!(matches!(kind(command), Ok(Kind::Program(launch)) if launch.words == words));
        for bad in ["", "ada=", "=hard", "python3", "python3 'bot", "http://a b"] {
            assert!(kind(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_backslash_stays_on_windows_and_escapes_elsewhere() {
        let command = r#"python C:\bots\a.py "\\pc\my bots\" 'b\c'"#;
        let words = ["python", r"C:\bots\a.py", r"\\pc\my bots\", r"b\c"];
        assert_eq!(split_command(command, true).unwrap(), words);
        assert_eq!(split_command(r"./my\ bot", false).unwrap(), ["./my bot"]);
    }

    #[test]
    fn every_bot_has_a_name_of_its_own() {
        let bots = [
            "hard",
            "hard",
            "Hard=easy",
            "python3 -u src/main.rs",
            "./a/b.exe x",
            "HTTP://localhost:80/x",
        ];
        let expected = ["hard 2", "hard 3", "Hard", "main", "b", "localhost:80"];
        assert_eq!(names(&bots).unwrap(), expected);
        assert!(names(&["ada=hard", "ADA=easy"]).is_err());
        assert_eq!(file_name(&Name::sanitized("../Zoë 2")), "---zoë-2");
    }
}
