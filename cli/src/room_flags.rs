//! A room's options, as flags.

use std::num::ParseIntError;

use snake_protocol::{BoardSize, BotLevel, Invalid, Mode, RoomOptions};

use crate::map_flag::{MapFlag, built_in_names};

// A doc comment here would become the programs' help text.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Room settings")]
pub struct RoomFlags {
    #[arg(long, help = mode_help())]
    mode: Option<Mode>,
    /// The board [default: 20x30]
    #[arg(long, value_name = "ROWSxCOLS")]
    size: Option<BoardSize>,
    #[arg(long, value_name = "NAME|FILE", help = map_help())]
    map: Option<MapFlag>,
    /// How many play at once; the rest wait in line [default: 8, fewer on a small board]
    #[arg(long, value_name = "N", value_parser = number)]
    seats: Option<u16>,
    /// Bots to put in free seats [default: 0; 3 in a solo game of rounds]
    #[arg(long, value_name = "N", value_parser = number)]
    bots: Option<u16>,
    /// How well they play: easy, normal or hard [default: normal]
    #[arg(long, value_name = "LEVEL")]
    bot_level: Option<BotLevel>,
    /// Milliseconds between moves [default: 100]
    #[arg(long, value_name = "MS", value_parser = number)]
    tick_ms: Option<u16>,
    /// Open the walls: leave by one side and come back by the other
    #[arg(long)]
    wrap: bool,
    /// Hold matches, with a lobby and an owner: the first side to win N rounds is champion
    #[arg(long, value_name = "N", value_parser = number)]
    first_to: Option<u16>,
    /// Split a match's players into N teams
    #[arg(long, value_name = "N", value_parser = number)]
    teams: Option<u16>,
    /// How long a match's round lasts, in any mode but royale and trail [default: 90]
    #[arg(long, value_name = "SECONDS", value_parser = number)]
    round_secs: Option<u16>,
}

impl RoomFlags {
    pub fn options(&self) -> RoomOptions {
        let Self {
            mode,
            size,
            seats,
            bots,
            tick_ms,
            wrap,
            first_to,
            teams,
            round_secs,
            map,
            bot_level,
        } = self.clone();
        RoomOptions {
            mode,
            size,
            seats,
            bots,
            tick_ms,
            wrap: wrap.then_some(true),
            first_to,
            teams,
            round_secs,
            map: map.as_ref().map(MapFlag::map),
            bot_level,
        }
    }

    /// For a program that runs the server itself: reads the file, if `--map` names one.
    pub fn read_map_file(&mut self) -> Result<(), Invalid> {
        self.map.as_mut().map_or(Ok(()), MapFlag::read_file)
    }
}

/// One that is too large to send becomes the largest, so that its refusal names the real limit.
fn number(text: &str) -> Result<u16, ParseIntError> {
    let number: u64 = text.trim().parse()?;
    Ok(number.try_into().unwrap_or(u16::MAX))
}

fn map_help() -> String {
    format!(
        "Walls inside the board: {}; or, on your own server or offline, a file",
        built_in_names()
    )
}

fn mode_help() -> String {
    let mut names: Vec<String> = Mode::all().iter().map(Mode::to_string).collect();
    let last = names.pop().unwrap_or_default();
    format!(
        "{} or {last} [default: {}]",
        names.join(", "),
        Mode::default()
    )
}
