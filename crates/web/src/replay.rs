//! A replay as one file, with its script, its styles and its games inside.

use std::io::{self, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;

/// A game is compressed in parts, so that a browser unpacks only what it is about to show.
pub const FRAMES_IN_PART: usize = 100;

const TEMPLATE: &str = include_str!("../replay/index.html");
const STYLE: &str = include_str!("../replay/style.css");
/// `build.rs` makes it of `replay/main.js` and all that this imports.
const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/replay.js"));

#[derive(Default, Serialize)]
pub struct ReplayPage {
    pub title: String,
    /// The first row has the headings.
    pub standings: Vec<StandingsRow>,
    /// This text is shown as it stands, below the games.
    pub notes: String,
    pub games: Vec<Game>,
}

#[derive(Serialize)]
pub struct StandingsRow {
    pub cells: Vec<String>,
    /// The row links to this file, which is beside the page.
    pub file: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Game {
    title: String,
    frame_count: usize,
    frames_in_part: usize,
    parts: Vec<String>,
}

impl Game {
    pub fn new(title: &str, frame_count: usize) -> Self {
        Self {
            title: title.into(),
            frame_count,
            frames_in_part: FRAMES_IN_PART,
            parts: Vec::new(),
        }
    }

    /// The lines are a recording in their own right.
    pub fn add_part(&mut self, lines: &str) -> io::Result<()> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(lines.as_bytes())?;
        self.parts.push(BASE64_STANDARD.encode(encoder.finish()?));
        Ok(())
    }
}

impl ReplayPage {
    pub fn html(&self) -> String {
        let json = serde_json::to_string(self).expect("these types are plain data");
        // Without a `<`, no name can end the element that the JSON is in.
        let data = json.replace('<', "\\u003c");
        // The data goes in last, so that nothing in it is taken for a gap in the template.
        TEMPLATE
            .replace("/* style */", STYLE)
            .replace("/* script */", SCRIPT)
            .replacen("\"data\"</script>", &format!("{data}</script>"), 1)
    }
}
