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
    /// Random seed, for a repeatable offline game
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
        /// Random seed, for a repeatable game
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        #[command(flatten)]
        server: ServerFlag,
    },
    /// Move one cell in the turn-based game
    Play {
        /// up, down, left or right
        #[arg(long = "move", value_name = "DIRECTION")]
        direction: Direction,
        #[command(flatten)]
        server: ServerFlag,
    },
    /// Show the turn-based game
    Info(ServerFlag),
    /// End the turn-based game
    Endgame(ServerFlag),
    /// List a server's rooms
    Rooms(ServerFlag),
    /// List the high scores
    Scores(ServerFlag),
    /// Watch a recording
    Replay {
        /// Made by --record, or saved from --json
        file: PathBuf,
    },
}

#[derive(Args)]
pub struct ServerFlag {
    /// The server to ask [default: the one built in]
    #[arg(long = "server", value_name = "HOST[:PORT]")]
    address: Option<Address>,
}

impl Arguments {
    /// The server that was named, in either of the two ways.
    pub fn server(&self) -> Option<Address> {
        let flag = match &self.command {
            Some(
                Command::Newgame { server, .. }
                | Command::Play { server, .. }
                | Command::Info(server)
                | Command::Endgame(server)
                | Command::Rooms(server)
                | Command::Scores(server),
            ) => server.address.clone(),
            Some(Command::Replay { .. }) | None => None,
        };
        flag.or_else(|| self.host.clone())
    }
}
