//! The command line.

use std::{ops::RangeInclusive, path::PathBuf};

use clap::{Args, Parser, Subcommand, value_parser};
use snake_cli::Address;
use snake_client::{app::appearance::Theme, input::key::Keymap};
use snake_protocol::{Name, Password, Tick};
use snake_transport::tls::Fingerprint;

use crate::{
    confinement::ConfineArguments,
    entrant::{Entrant, Wrapper},
    game_flags::GameFlags,
    launch::unzip::UnzipArguments,
};

const BOTS_HELP: &str = "\
A BOT is one of these, with NAME= before it if you like:
  easy, normal, hard       one of the built-in bots
  bot.py, a folder or zip  a program, run or compiled by its #! line or its extension
  \"python3 bot.py\"         a program's whole command, in quotes
  http://localhost:8000    a Battlesnake
A program that you name runs as any other of yours would. Those from --entries are confined.";

/// JSON tools keep only 53 bits of a number.
const MAX_SEED: u64 = 1 << 52;
const MAX_TIMEOUT_MS: u64 = 3_600_000;

/// Hold a contest between Snake bots, try yourself against them, or put one in a live room.
#[derive(Parser)]
#[command(name = "snake-arena", version, after_help = BOTS_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Put this command before every program's own. For entries it takes the place of confinement
    #[arg(long, value_name = "COMMAND", global = true, display_order = 100)]
    pub wrapper: Option<Wrapper>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play many games, as fast as the bots answer, and print the standings
    // A flag's last value counts, so that the hint after the standings can be added to any command.
    #[command(after_help = BOTS_HELP, args_override_self = true)]
    Play(PlayArguments),
    /// Play against bots yourself, at this keyboard
    #[command(after_help = BOTS_HELP)]
    Try(TryArguments),
    /// Give a bot a position from a file, and print its answer, its time and its stderr
    #[command(after_help = BOTS_HELP)]
    Ask(AskArguments),
    /// Play one bot on a server, against whoever is there
    #[command(after_help = BOTS_HELP)]
    Join(JoinArguments),
    /// Watch games from files, or write them to a page that plays in any browser
    Replay(ReplayArguments),
    #[command(hide = true)]
    Confine(ConfineArguments),
    #[command(hide = true)]
    Unzip(UnzipArguments),
}

#[derive(Args)]
pub struct PlayArguments {
    /// Who plays. One alone plays for score
    #[arg(value_name = "BOT", required_unless_present = "entries")]
    pub bots: Vec<Entrant>,
    /// Enter each student in this folder or zip, and go on without any who cannot start
    #[arg(long, value_name = "DIR")]
    pub entries: Vec<PathBuf>,
    /// Let the entries use your files, your variables and the network
    #[arg(long, requires = "entries")]
    pub unconfined: bool,
    /// How many games
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    pub games: u64,
    /// The first game's random seed; each game after it takes the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..=MAX_SEED))]
    pub seed: u64,
    /// How long a bot has for a move
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(1..=MAX_TIMEOUT_MS))]
    pub timeout_ms: u64,
    /// How many games to play at once [default: one for each core; with a URL, 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Keep each game in this folder as a replay, with what each bot wrote to stderr
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
    /// Write the standings, a final and a page for each bot to this folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub game: GameFlags,
}

#[derive(Args)]
pub struct TryArguments {
    /// Your rivals
    #[arg(value_name = "BOT", required = true)]
    pub bots: Vec<Entrant>,
    /// The first game's random seed [default: any]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_SEED))]
    pub seed: Option<u64>,
    /// How long a tick lasts, unless a bot takes longer [default: 100; with --rules, 200]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(10..=10_000))]
    pub tick_ms: Option<u64>,
    /// How long a bot has for a move
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(1..=MAX_TIMEOUT_MS))]
    pub timeout_ms: u64,
    /// Keep each game in this folder as a replay, with what each bot wrote to stderr
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
    /// How the board is drawn: smooth, blocks, ascii, glyph or golf
    #[arg(long, env = "SNAKE_THEME")]
    pub theme: Option<Theme>,
    /// Four more keys that steer: up, left, down, right
    #[arg(long, value_name = "wasd", env = "SNAKE_KEYS")]
    pub keys: Option<Keymap>,
    /// Where your choice of theme is remembered [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    pub data_dir: Option<PathBuf>,
    #[command(flatten)]
    pub game: GameFlags,
}

#[derive(Args)]
pub struct AskArguments {
    /// Who is asked
    pub bot: Entrant,
    /// A recording, a Battlesnake request, or a log of Battlesnake's runner
    pub file: PathBuf,
    /// The tick that a replay shows, or a range such as 10..15 [default: the snake's last]
    #[arg(long, value_name = "N", value_parser = parse_ticks)]
    pub tick: Option<RangeInclusive<Tick>>,
    /// Print the Battlesnake request for the position, and ask nobody
    #[arg(long)]
    pub request: bool,
    /// Whose snake it steers [default: the one with its own name]
    #[arg(long = "as", value_name = "NAME")]
    pub name: Option<String>,
    /// The time that a Battlesnake is told that it has. Any bot is waited for at least 5 seconds
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(1..=MAX_TIMEOUT_MS))]
    pub timeout_ms: u64,
}

#[derive(Args)]
pub struct JoinArguments {
    /// The server; the port defaults to 7000
    #[arg(value_name = "HOST[:PORT]")]
    pub host: Address,
    /// Who plays
    pub bot: Entrant,
    /// Join this room, or make it [default: main]
    #[arg(long, value_name = "NAME")]
    pub room: Option<Name>,
    /// The server's password
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true)]
    pub password: Option<Password>,
    /// Go no further unless the server has this key, which it prints when it starts
    #[arg(long, value_name = "KEY")]
    pub fingerprint: Option<Fingerprint>,
    /// Where servers' keys are remembered [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct ReplayArguments {
    /// Recordings, Battlesnake requests, or logs of Battlesnake's runner
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Write them to one new file that plays in any browser
    #[arg(long, value_name = "PAGE")]
    pub html: Option<PathBuf>,
    /// How the board is drawn: smooth, blocks, ascii, glyph or golf
    #[arg(long, env = "SNAKE_THEME")]
    pub theme: Option<Theme>,
    /// Where your choice of theme is remembered [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    pub data_dir: Option<PathBuf>,
    // This takes the place of the global flag, so that the help leaves it out.
    #[arg(long, hide = true)]
    wrapper: Option<Wrapper>,
}

fn parse_ticks(text: &str) -> Result<RangeInclusive<Tick>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match [first, last].map(|tick| tick.trim().parse()) {
        [Ok(first), Ok(last)] if first <= last => Ok(first..=last),
        _ => Err("give a number, or a range such as 10..15".into()),
    }
}
