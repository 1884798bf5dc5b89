//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use snake_cli::Address;
use snake_protocol::{BoardSize, Direction, Mode, Name, Password};

use crate::flags::PlayFlags;

/// Play Snake: with friends on a server, or alone from a menu if you name none.
#[derive(Parser)]
#[command(name = "snake-client", version)]
pub struct Arguments {
    /// The server to join; the port defaults to 7000
    #[arg(value_name = "HOST[:PORT]")]
    pub host: Option<Address>,
    /// What others see [default: your login name]
    #[arg(long, env = "SNAKE_NAME")]
    pub name: Option<Name>,
    /// Print JSON: an answer, or a line for each frame of a game that is steered from stdin
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the game to a new file, for `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The server's password [default: asked for if needed]
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true, global = true)]
    pub password: Option<Password>,
    /// Where to keep settings, and offline scores and games [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR", global = true)]
    pub data_dir: Option<PathBuf>,
    /// Start an offline game's chance from this number, so that it can be repeated
    #[arg(long, value_name = "N", conflicts_with = "host")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub flags: PlayFlags,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a turn-based game, played one command to a move
    Newgame {
        /// The board [default: 10x22]
        #[arg(long, value_name = "ROWSxCOLS")]
        size: Option<BoardSize>,
        /// classic or stone [default: classic]
        #[arg(long)]
        mode: Option<Mode>,
        /// Start the game's chance from this number, so that it can be repeated
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        on: On,
    },
    /// Move one cell in the turn-based game
    Play {
        /// up, down, left or right
        #[arg(long = "move", value_name = "DIRECTION")]
        direction: Direction,
        #[command(flatten)]
        on: On,
    },
    /// Show the turn-based game
    Info(On),
    /// End the turn-based game
    Endgame(On),
    /// List a server's rooms
    Rooms(On),
    /// List the high scores
    Scores(On),
    /// Watch a recording
    Replay {
        /// Made by --record, or saved from --json
        file: PathBuf,
    },
}

#[derive(Args)]
pub struct On {
    /// The server to ask [default: the one built in]
    #[arg(long, value_name = "HOST[:PORT]")]
    server: Option<Address>,
}

impl Arguments {
    pub fn server(&self) -> Option<Address> {
        let named = match &self.command {
            Some(Command::Newgame { on, .. } | Command::Play { on, .. }) => on.server.clone(),
            Some(
                Command::Info(on) | Command::Endgame(on) | Command::Rooms(on) | Command::Scores(on),
            ) => on.server.clone(),
            Some(Command::Replay { .. }) | None => None,
        };
        named.or_else(|| self.host.clone())
    }
}
