//! What the menu remembers, in `preferences.json`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Deserializer, Serialize, de::IntoDeserializer};
use snake_protocol::{BoardSize, BotLevel, Colour, Invalid, Map, Name, RoomOptions, as_typed};

use super::appearance::Theme;

const VERSION: u32 = 1;
const MAX_RECENT: usize = 5;

/// Only what has been chosen in the menu, so that a flag given once is not kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preferences {
    pub tick_ms: Option<u16>,
    pub size: Option<BoardSize>,
    pub wrap: Option<bool>,
    #[serde(default, deserialize_with = "any_as_typed")]
    pub theme: Option<Theme>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "any_as_typed")]
    pub colour: Option<Colour>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<Map>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "any_as_typed")]
    pub bot_level: Option<BotLevel>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// The match room that Host last opened had these settings in the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hosted: Option<RoomOptions>,
    /// The servers that were joined, newest first, as they would be typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recent: Vec<String>,
    /// The hardest bots that have been beaten, by the key of the game.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub beaten: BTreeMap<String, BotLevel>,
}

fn any_as_typed<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = Invalid>,
{
    let text = Option::<String>::deserialize(deserializer)?;
    text.map(|text| as_typed(text.into_deserializer()))
        .transpose()
}

impl Preferences {
    /// Whatever `new` has takes the place of the old.
    pub fn updated(mut self, mut new: Self) -> Self {
        self.recent.retain(|server| !new.recent.contains(server));
        new.recent.append(&mut self.recent);
        new.recent.truncate(MAX_RECENT);
        // Another client may have beaten harder bots since this one read the file.
        let difficulty = |level: &BotLevel| BotLevel::ALL.iter().position(|one| one == level);
        for (game, level) in new.beaten {
            let hardest = self.beaten.entry(game).or_insert(level);
            *hardest = std::cmp::max_by_key(*hardest, level, difficulty);
        }
        Self {
            tick_ms: new.tick_ms.or(self.tick_ms),
            size: new.size.or(self.size),
            wrap: new.wrap.or(self.wrap),
            theme: new.theme.or(self.theme),
            colour: new.colour.or(self.colour),
            map: new.map.or(self.map),
            bot_level: new.bot_level.or(self.bot_level),
            motion: new.motion.or(self.motion),
            name: new.name.or(self.name),
            hosted: new.hosted.or(self.hosted),
            recent: new.recent,
            beaten: self.beaten,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    preferences: Preferences,
}

pub struct PreferenceFile {
    data_dir: PathBuf,
    path: PathBuf,
}

impl PreferenceFile {
    pub fn in_folder(data_dir: &Path) -> Self {
        Self {
            data_dir: data_dir.into(),
            path: data_dir.join("preferences.json"),
        }
    }

    pub fn load(&self) -> anyhow::Result<Preferences> {
        self.read()
            .with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn read(&self) -> anyhow::Result<Preferences> {
        let Some(text) = snake_cli::read_text(&self.path)? else {
            return Ok(Preferences::default());
        };
        let stored: Stored = serde_json::from_str(&text)?;
        ensure!(
            stored.version <= VERSION,
            "it is from a newer version of Snake"
        );
        Ok(stored.preferences)
    }

    /// Adds a choice to those in the file. A file that cannot be read is left as it is.
    pub fn remember(&self, new: Preferences) -> anyhow::Result<()> {
        let cannot_write = || format!("cannot write {}", self.path.display());
        let _lock = snake_cli::lock_folder(&self.data_dir).with_context(cannot_write)?;
        let preferences = self.load()?.updated(new);
        let stored = Stored {
            version: VERSION,
            preferences,
        };
        let text = serde_json::to_string_pretty(&stored)? + "\n";
        snake_cli::replace_file(&self.path, &text).with_context(cannot_write)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_may_be_edited_into_any_case() {
        let text = r#"{"theme": "ASCII", "colour": " Blue", "bot_level": "HARD"}"#;
        let read: Preferences = serde_json::from_str(text).unwrap();
        assert_eq!(
            (read.theme, read.colour, read.bot_level),
            (Some(Theme::Ascii), Some(Colour::Blue), Some(BotLevel::Hard))
        );
    }

    #[test]
    fn choices_that_are_made_at_once_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let file = &PreferenceFile::in_folder(folder.path());
        std::thread::scope(|scope| {
            for (number, level) in (0..MAX_RECENT).zip(BotLevel::ALL.into_iter().cycle()) {
                let choice = Preferences {
                    recent: vec![format!("host{number}")],
                    beaten: [("Royale".into(), level)].into(),
                    ..Preferences::default()
                };
                scope.spawn(|| file.remember(choice).unwrap());
            }
        });
        let kept = file.load().unwrap();
        assert_eq!(kept.recent.len(), MAX_RECENT);
        assert_eq!(kept.beaten["Royale"], BotLevel::Hard);
    }
}
