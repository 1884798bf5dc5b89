//! What the menu remembers, in `preferences.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_protocol::{BoardSize, BotLevel, Colour, Map};

use crate::theme::Theme;

const VERSION: u32 = 1;

/// Only what has been chosen in the menu, so that a flag given once is not kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preferences {
    pub tick_ms: Option<u16>,
    pub size: Option<BoardSize>,
    pub wrap: Option<bool>,
    pub theme: Option<Theme>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<Map>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot_level: Option<BotLevel>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    preferences: Preferences,
}

pub struct PreferenceFile(PathBuf);

impl PreferenceFile {
    pub fn in_folder(data_dir: &Path) -> Self {
        Self(data_dir.join("preferences.json"))
    }

    pub fn load(&self) -> anyhow::Result<Preferences> {
        self.read()
            .with_context(|| format!("cannot read {}", self.0.display()))
    }

    fn read(&self) -> anyhow::Result<Preferences> {
        let Some(text) = snake_cli::read_text(&self.0)? else {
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
        let old = self.load()?;
        let preferences = Preferences {
            tick_ms: new.tick_ms.or(old.tick_ms),
            size: new.size.or(old.size),
            wrap: new.wrap.or(old.wrap),
            theme: new.theme.or(old.theme),
            colour: new.colour.or(old.colour),
            map: new.map.or(old.map),
            bot_level: new.bot_level.or(old.bot_level),
            motion: new.motion.or(old.motion),
        };
        let stored = Stored {
            version: VERSION,
            preferences,
        };
        let text = serde_json::to_string_pretty(&stored)? + "\n";
        snake_cli::replace_file(&self.0, &text)
            .with_context(|| format!("cannot write {}", self.0.display()))
    }
}
