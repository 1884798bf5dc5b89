//! A room's settings as rows of a list, which the menu, a new room's form and the lobby all offer.

use snake_protocol::{
    BoardSize, BotLevel, Map, Mode, Settings,
    limits::{FIRST_TO, TEAMS},
};

use super::choices::{Step, cycle, nudge};

/// Ticks in milliseconds, and their names.
const PACES: [(u16, &str); 5] = [
    (200, "gentle"),
    (140, "easy"),
    (100, "normal"),
    (70, "fast"),
    (50, "wild"),
];
const SIZES: [BoardSize; 6] = [
    BoardSize::of(8, 8),
    BoardSize::of(14, 20),
    Settings::DEFAULT_SIZE,
    BoardSize::of(30, 45),
    BoardSize::of(45, 70),
    BoardSize::of(100, 100),
];
const ROUND_LENGTHS: [u16; 10] = [10, 20, 30, 45, 60, 90, 120, 180, 300, 600];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Mode,
    FirstTo,
    Teams,
    RoundSecs,
    Seats,
    Bots,
    BotLevel,
    Map,
    Size,
    Pace,
    Wrap,
}

impl Field {
    /// Those that make a difference in a room like this.
    pub fn all_for(settings: &Settings) -> Vec<Self> {
        let mut fields = vec![Self::Mode, Self::FirstTo];
        if settings.has_matches() {
            fields.push(Self::Teams);
        }
        if settings.has_matches() && settings.mode.has_timed_rounds() {
            fields.push(Self::RoundSecs);
        }
        if !settings.solo {
            fields.push(Self::Seats);
        }
        fields.push(Self::Bots);
        if settings.bots > 0 {
            fields.push(Self::BotLevel);
        }
        fields.extend([Self::Map, Self::Size, Self::Pace]);
        if settings.mode.allows_wrap() {
            fields.push(Self::Wrap);
        }
        fields
    }

    /// Whether a server of version 1 has it.
    pub fn is_in_version_1(self) -> bool {
        !matches!(
            self,
            Self::FirstTo | Self::Teams | Self::RoundSecs | Self::BotLevel | Self::Map
        )
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Mode => "Mode",
            Self::FirstTo => "Match",
            Self::Teams => "Teams",
            Self::RoundSecs => "Round",
            Self::Seats => "Seats",
            Self::Bots => "Bots",
            Self::BotLevel => "Level",
            Self::Map => "Map",
            Self::Size => "Board",
            Self::Pace => "Pace",
            Self::Wrap => "Wrap",
        }
    }

    pub fn value(self, settings: &Settings) -> String {
        match self {
            Self::Mode => settings.mode.to_string(),
            Self::FirstTo if settings.has_matches() => format!("first to {}", settings.first_to),
            Self::FirstTo => "none: come and go".into(),
            Self::Teams if settings.teams > 0 => settings.teams.to_string(),
            Self::Teams => "off".into(),
            Self::RoundSecs => format!("{} seconds", settings.round_secs),
            Self::Seats => settings.seats.to_string(),
            Self::Bots => settings.bots.to_string(),
            Self::BotLevel => format!("{} bots", settings.bot_level),
            Self::Map => current_map(settings).to_string(),
            Self::Size => settings.size.to_string(),
            Self::Pace => format!("{}, {} ms", pace_name(settings.tick_ms), settings.tick_ms),
            Self::Wrap => if settings.wrap { "on" } else { "off" }.into(),
        }
    }

    /// The settings with this one a step further on, and the others still possible.
    pub fn step(self, settings: &Settings, step: Step) -> Settings {
        let mut next = settings.clone();
        // A solo game has as many seats as it needs.
        let max_bots = |settings: &Settings| {
            if settings.solo {
                settings.max_seats() - 1
            } else {
                settings.seats
            }
        };
        match self {
            Self::Mode => next.mode = cycle(&Mode::all(), &next.mode, step),
            Self::FirstTo => next.first_to = nudge(0..=*FIRST_TO.end(), next.first_to, step),
            Self::Teams => next.teams = nudge(TEAMS.chain([0]), next.teams, step),
            Self::RoundSecs => next.round_secs = nudge(ROUND_LENGTHS, next.round_secs, step),
            Self::Seats => next.seats = nudge(1..=u16::MAX, next.seats, step),
            Self::Bots => next.bots = nudge(0..=max_bots(&next), next.bots, step),
            Self::BotLevel => next.bot_level = cycle(&BotLevel::ALL, &next.bot_level, step),
            Self::Map => {
                let map = cycle(&Map::choices(), &current_map(&next), step);
                next.size = map.layout().map_or(next.size, |layout| layout.size);
                next.map = map.unless_none();
            }
            Self::Size => {
                next.size = cycle(&SIZES, &next.size, step);
                next.map = None;
            }
            Self::Pace => next.tick_ms = cycle(&PACES.map(|(ms, _)| ms), &next.tick_ms, step),
            Self::Wrap => next.wrap = !next.wrap,
        }
        next.wrap &= next.mode.allows_wrap();
        next.bots = next.bots.min(max_bots(&next));
        next
    }
}

pub fn current_map(settings: &Settings) -> Map {
    settings.map.clone().unwrap_or_else(Map::none)
}

fn pace_name(tick_ms: u16) -> &'static str {
    let named = PACES.into_iter().find(|&(pace, _)| pace == tick_ms);
    named.map_or("custom", |(_, name)| name)
}
