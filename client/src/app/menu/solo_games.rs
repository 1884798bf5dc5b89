//! The menu's games, and the bots that there are to beat in them.

use snake_protocol::{BotLevel, Mode, Settings};

use crate::{app::game::scoreboard, link::snapshot::Snapshot};

/// This is an index in [`SOLO_GAMES`].
pub const BRAWL: usize = 3;
/// A game without rounds is won at this score.
const SCORE_TO_BEAT_BOTS: u32 = 30;

pub struct SoloGame {
    pub title: &'static str,
    /// The preferences know it by this.
    pub key: &'static str,
    pub description: &'static str,
    pub mode: Mode,
    pub bots: u16,
}

impl SoloGame {
    /// The one that is being played, if any is.
    pub fn of(snapshot: &Snapshot) -> Option<&'static Self> {
        let has_rivals = snapshot.players.iter().any(|player| player.bot);
        let games = SOLO_GAMES.iter();
        let in_this_mode =
            games.filter(|game| snapshot.solo && !snapshot.is_party && game.mode == snapshot.mode);
        in_this_mode.max_by_key(|game| (game.bots > 0) == has_rivals)
    }

    /// Whether you have just beaten this game's bots by yourself.
    pub fn is_beaten_in(&self, snapshot: &Snapshot) -> bool {
        let has_all_its_bots = self.bots > 0 && snapshot.players.len() > self.bots.into();
        if !has_all_its_bots || snapshot.shares_keyboard() {
            return false;
        }
        if snapshot.round.is_some() {
            return snapshot.you_won();
        }
        let score = snapshot.your_snake().map_or(0, |snake| snake.score);
        let rows = scoreboard::players(snapshot);
        let mut rivals = rows.iter().filter(|row| !snapshot.is_you(row.player.id));
        score >= SCORE_TO_BEAT_BOTS && rivals.all(|row| row.latest_score() < score)
    }

    fn has_rounds(&self) -> bool {
        let settings = Settings {
            mode: self.mode.clone(),
            ..Settings::default()
        };
        settings.has_rounds()
    }

    /// What it takes to beat its bots.
    pub fn goal(&self) -> String {
        if self.has_rounds() {
            "win a round".into()
        } else {
            format!("lead with {SCORE_TO_BEAT_BOTS} or more")
        }
    }
}

/// In the order of their number keys.
pub static SOLO_GAMES: &[SoloGame] = &[
    SoloGame {
        title: "Speed",
        key: "Speed",
        description: "every fruit makes it faster",
        mode: Mode::Speed,
        bots: 0,
    },
    SoloGame {
        title: "Stone",
        key: "Stone",
        description: "every fruit drops two stones",
        mode: Mode::Stone,
        bots: 0,
    },
    SoloGame {
        title: "Classic",
        key: "Classic",
        description: "just you and the fruit",
        mode: Mode::Classic,
        bots: 0,
    },
    SoloGame {
        title: "Brawl",
        key: "Arena",
        description: "share the board with bots",
        mode: Mode::Classic,
        bots: 4,
    },
    SoloGame {
        title: "Royale",
        key: "Royale",
        description: "outlast bots as walls close",
        mode: Mode::Royale,
        bots: 3,
    },
    SoloGame {
        title: "Feast",
        key: "Feast",
        description: "crashed snakes turn to fruit",
        mode: Mode::Feast,
        bots: 5,
    },
    SoloGame {
        title: "Trail",
        key: "Trail",
        description: "light cycles: box the bots in",
        mode: Mode::Trail,
        bots: 3,
    },
    SoloGame {
        title: "Party",
        key: "Party",
        description: "a new game each round; fangs",
        mode: Mode::Party,
        bots: 3,
    },
];

/// The levels that are still to be beaten, easiest first.
pub fn levels_above(beaten: Option<BotLevel>) -> &'static [BotLevel] {
    let levels = &BotLevel::ALL;
    let rank = levels.iter().position(|&level| Some(level) == beaten);
    &levels[rank.map_or(0, |rank| rank + 1)..]
}
