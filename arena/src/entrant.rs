//! The bots as the command line gives them, and their names.

use std::{collections::HashSet, path::Path, str::FromStr};

use snake_protocol::{BotLevel, Invalid, Name, require};
use ureq::http::Uri;

/// One of these alone is the first word of a command whose quotes were forgotten.
const INTERPRETERS: [&str; 8] = [
    "python", "python3", "py", "node", "ruby", "java", "sh", "bash",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    BuiltIn(BotLevel),
    /// Its command, which is never empty.
    Program(Vec<String>),
    Battlesnake(Uri),
}

/// `[NAME=]BOT`.
#[derive(Clone, Debug)]
pub struct Entry {
    name: Option<Name>,
    kind: Kind,
}

/// A bot with a name that no other has.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: Name,
    pub kind: Kind,
}

impl FromStr for Entry {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // Any other equals sign belongs to the command or the URL.
        let is_name = |text: &str| !text.trim().contains([' ', '/', '\\', ':', '"', '\'']);
        Ok(match text.split_once('=') {
            Some((name, bot)) if is_name(name) => Self {
                name: Some(name.parse()?),
                kind: bot.parse()?,
            },
            _ => Self {
                name: None,
                kind: text.parse()?,
            },
        })
    }
}

impl FromStr for Kind {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        if let Ok(level) = text.parse() {
            return Ok(Self::BuiltIn(level));
        }
        let lowercase = text.to_lowercase();
        if lowercase.starts_with("http://") || lowercase.starts_with("https://") {
            let url = text.parse().map_err(|why| format!("bad URL: {why}"));
            return url.map(Self::Battlesnake).map_err(Invalid);
        }
        let Some(words) = split_command(text, cfg!(windows)) else {
            return Err(Invalid("the command has a quote that is not closed".into()));
        };
        require!(!words.is_empty(), "a bot is a level, a command or a URL");
        require!(
            words.len() > 1 || !INTERPRETERS.contains(&words[0].as_str()),
            "{text} has nothing to run; put the whole command in quotes, as in \"python3 bot.py\""
        );
        Ok(Self::Program(words))
    }
}

/// As a Unix shell would, except that on Windows a backslash is part of a path and escapes nothing.
fn split_command(text: &str, is_windows: bool) -> Option<Vec<String>> {
    if !is_windows {
        return shlex::split(text);
    }
    // No argument can hold a NUL, so one can stand for the backslash.
    let words = shlex::split(&text.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl Kind {
    fn default_name(&self) -> Name {
        match self {
            Self::BuiltIn(level) => Name::sanitized(&level.to_string()),
            Self::Battlesnake(url) => {
                let host = url.host().unwrap_or_default();
                let port = url.port().map(|port| format!(":{port}"));
                Name::sanitized(&format!("{host}{}", port.unwrap_or_default()))
            }
            Self::Program(words) => {
                // The script, where an interpreter comes before it.
                let mut paths = words.iter().skip(1).map(Path::new);
                let script = paths.find(|path| path.extension().is_some() && path.is_file());
                let file = script.unwrap_or(Path::new(&words[0]));
                Name::sanitized(&file.file_stem().unwrap_or_default().to_string_lossy())
            }
        }
    }
}

impl From<Entry> for Entrant {
    fn from(Entry { name, kind }: Entry) -> Self {
        Self {
            name: name.unwrap_or_else(|| kind.default_name()),
            kind,
        }
    }
}

/// A default name that is taken gets a number. One that was given twice is an error.
pub fn name_all(entries: Vec<Entry>) -> Result<Vec<Entrant>, Invalid> {
    let mut taken = HashSet::new();
    for name in entries.iter().filter_map(|entry| entry.name.as_ref()) {
        let is_new = taken.insert(file_name(name));
        require!(is_new, "two bots are called {name}; give each its own name");
    }
    let mut entrants = Vec::new();
    for entry in entries {
        let is_named = entry.name.is_some();
        let mut entrant = Entrant::from(entry);
        let stem = entrant.name.clone();
        let mut number = 1;
        while !is_named && !taken.insert(file_name(&entrant.name)) {
            number += 1;
            entrant.name = stem.numbered(number);
        }
        entrants.push(entrant);
    }
    Ok(entrants)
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
        let entries = bots.iter().map(|bot| bot.parse().unwrap()).collect();
        let entrants = name_all(entries)?;
        Ok(entrants.iter().map(|bot| bot.name.to_string()).collect())
    }

    #[test]
    fn a_bot_is_a_level_a_url_or_a_command() {
        let kind = |text: &str| text.parse::<Entry>().map(|entry| entry.kind);
        assert_eq!(kind(" ada = HARD "), Ok(Kind::BuiltIn(BotLevel::Hard)));
        let url = "http://localhost:8000/?a=b";
        assert_eq!(kind(url), Ok(Kind::Battlesnake(url.parse().unwrap())));
        let words = ["python3", "my bot.py", "--depth=2"].map(String::from);
        let command = "python3 'my bot.py' --depth=2";
        assert_eq!(kind(command), Ok(Kind::Program(words.into())));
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
