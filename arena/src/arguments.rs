//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use snake_cli::Address;
use snake_protocol::{Name, Password};
use snake_transport::tls::Fingerprint;

use crate::{entrant::Entry, game_flags::GameFlags};

const BOTS_HELP: &str = "\
A BOT is one of these, with NAME= before it if you like:
  easy, normal, hard       one of the built-in bots
  \"python3 bot.py\"         a program, in quotes. It runs with your own rights
  http://localhost:8000    a Battlesnake";

/// JSON tools keep only 53 bits of a number.
const MAX_SEED: u64 = 1 << 52;

/// Hold a contest between Snake bots, or put one in a live room.
#[derive(Parser)]
#[command(name = "snake-arena", version, after_help = BOTS_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play many games, as fast as the bots answer, and print the standings
    // A flag's last value counts, so that the hint after the standings can be added to any command.
    #[command(after_help = BOTS_HELP, args_override_self = true)]
    Play(PlayArguments),
    /// Play one bot on a server, against whoever is there
    #[command(after_help = BOTS_HELP)]
    Join(JoinArguments),
}

#[derive(Args)]
pub struct PlayArguments {
    /// Who plays. One alone plays for score
    #[arg(value_name = "BOT", required = true, num_args = 1..=256)]
    pub bots: Vec<Entry>,
    /// How many games
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    pub games: u64,
    /// The first game's random seed; each game after it takes the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..=MAX_SEED))]
    pub seed: u64,
    /// How long a bot has for a move
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = value_parser!(u64).range(1..=3_600_000))]
    pub timeout_ms: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Keep each game in this folder as a replay, with what each bot wrote to stderr
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub game: GameFlags,
}

#[derive(Args)]
pub struct JoinArguments {
    /// The server; the port defaults to 7000
    #[arg(value_name = "HOST[:PORT]")]
    pub host: Address,
    /// Who plays
    pub bot: Entry,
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
