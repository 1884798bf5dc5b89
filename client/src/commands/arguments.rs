//! The command line.

use std::{path::PathBuf, time::Duration};

use clap::{Args, CommandFactory, Parser, Subcommand};
use snake_cli::Address;
use snake_protocol::{BoardSize, Direction, Mode, Name, NameCode, Password};
use snake_transport::tls::Fingerprint;
use strsim::damerau_levenshtein;

use crate::{
    app::{flags::PlayFlags, preferences::Preferences},
    own_server::HostFlags,
};

const USAGE: &str = "\
snake-client                        play, host or join, from a menu
       snake-client --host                 host a game for friends
       snake-client HOST --name ada        play with others
       snake-client HOST --spectate        watch
       snake-client HOST --room NAME --party
                                           make a room for matches
       snake-client COMMAND";
const HOSTING: &str = "Hosting, with --host or from the menu";
const OTHER: &str = "Other options";

/// Play Snake in a terminal, alone or with others.
#[derive(Parser)]
#[command(name = "snake-client", version, override_usage = USAGE)]
pub struct Arguments {
    /// The server to join; the port defaults to 7000
    #[arg(value_name = "HOST[:PORT]")]
    pub address: Option<Address>,
    /// The name that others see [default: the menu's, or your login name]
    #[arg(long, env = "SNAKE_NAME")]
    pub name: Option<Name>,
    #[command(flatten)]
    pub flags: PlayFlags,
    /// Serve the game and its page from here, and join it
    #[arg(long, conflicts_with_all = ["address", "json", "room", "solo", "once"], help_heading = HOSTING)]
    pub host: bool,
    #[command(flatten, next_help_heading = HOSTING)]
    pub hosting: HostFlags,
    /// The server's password, or the one that your guests need [default: asked for if needed]
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true, global = true, help_heading = OTHER)]
    pub password: Option<Password>,
    /// The code of your name, if it is protected [default: remembered, or asked for]
    #[arg(
        long,
        value_name = "CODE",
        env = "SNAKE_NAME_CODE",
        hide_env_values = true
    )]
    #[arg(global = true, help_heading = OTHER)]
    pub name_code: Option<NameCode>,
    /// Print JSON: an answer, or a line for each frame of a game that is steered from stdin
    #[arg(long, global = true, help_heading = OTHER)]
    pub json: bool,
    /// Write the game to a new file, for `replay`
    #[arg(long, value_name = "FILE", help_heading = OTHER)]
    pub record: Option<PathBuf>,
    /// Go no further unless the server has this key, which it prints when it starts
    #[arg(long, value_name = "KEY", global = true, help_heading = OTHER)]
    pub fingerprint: Option<Fingerprint>,
    /// Where to keep settings, and offline scores and games [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR", global = true, help_heading = OTHER)]
    pub data_dir: Option<PathBuf>,
    /// Random seed, for a repeatable offline game
    #[arg(long, value_name = "N", conflicts_with = "address", help_heading = OTHER)]
    pub seed: Option<u64>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List a server's rooms
    Rooms(Server),
    /// List the high scores
    Scores(Server),
    /// List finished matches, newest first
    Matches {
        /// Only this room's. A private room's are listed only when it is named
        #[arg(long, value_name = "NAME")]
        room: Option<Name>,
        #[command(flatten)]
        server: Server,
    },
    /// List everyone's points, wins and rating over all matches
    Standings {
        /// Only this room's matches. A private room's count only when it is named
        #[arg(long, value_name = "NAME")]
        room: Option<Name>,
        /// Only matches that ended this recently, such as 12h or 7d
        #[arg(long, value_name = "TIME", value_parser = snake_cli::parse_duration)]
        since: Option<Duration>,
        #[command(flatten)]
        server: Server,
    },
    /// Protect your name on a server that allows it, and print its code
    Protect {
        /// The name to protect [default: the one that you play under]
        #[arg(long)]
        name: Option<Name>,
        #[command(flatten)]
        server: Server,
    },
    /// Watch a recording
    Replay {
        /// A recording, a Battlesnake request, or a log of Battlesnake's runner
        file: PathBuf,
        /// Write it to a new file that plays in any browser
        #[arg(long, value_name = "PAGE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        unused: ServerOptions,
    },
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
        server: Server,
    },
    /// Move one cell in the turn-based game
    Play {
        #[command(flatten)]
        way: Move,
        #[command(flatten)]
        server: ServerFlag,
    },
    /// Show the turn-based game
    Info(Server),
    /// End the turn-based game
    Endgame(Server),
}

// These take the place of the global flags, in a command that asks no server, so that its help
// leaves them out.
#[derive(Args)]
pub struct ServerOptions {
    #[arg(long, hide = true)]
    password: Option<Password>,
    #[arg(long, hide = true)]
    name_code: Option<NameCode>,
    #[arg(long, hide = true)]
    json: bool,
    #[arg(long, hide = true)]
    fingerprint: Option<Fingerprint>,
}

// A direction, with or without its flag. (A doc comment would become help text.)
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Move {
    /// up, down, left or right
    #[arg(value_name = "DIRECTION")]
    word: Option<Direction>,
    /// The same, as a flag
    #[arg(long = "move", value_name = "DIRECTION")]
    flag: Option<Direction>,
}

impl Move {
    pub fn direction(&self) -> Direction {
        self.word.or(self.flag).expect("clap requires one of them")
    }
}

/// The command that a word is most likely a slip for, if any.
pub fn command_like(word: &str) -> Option<String> {
    const MAX_SLIPS: usize = 2;
    let program = Arguments::command();
    let names = program.get_subcommands().map(clap::Command::get_name);
    let nearest = names.min_by_key(|name| damerau_levenshtein(word, name))?;
    (damerau_levenshtein(word, nearest) <= MAX_SLIPS).then(|| nearest.into())
}

#[derive(Args)]
pub struct ServerFlag {
    /// The server to ask [default: the one built in]
    #[arg(long = "server", value_name = "HOST[:PORT]")]
    address: Option<Address>,
}

#[derive(Args)]
pub struct Server {
    /// The same as --server
    #[arg(value_name = "HOST[:PORT]", conflicts_with = "address")]
    named: Option<Address>,
    #[command(flatten)]
    flag: ServerFlag,
}

impl Arguments {
    pub fn name_or_login(&self, remembered: &Preferences) -> Name {
        let login = || Name::sanitized(&whoami::username().unwrap_or_default());
        let chosen = self.name.as_ref().or(remembered.name.as_ref());
        chosen.cloned().unwrap_or_else(login)
    }

    /// The server that was named, in either of the two ways.
    pub fn server(&self) -> Option<Address> {
        let flag = match &self.command {
            Some(
                Command::Newgame { server, .. }
                | Command::Matches { server, .. }
                | Command::Standings { server, .. }
                | Command::Protect { server, .. }
                | Command::Info(server)
                | Command::Endgame(server)
                | Command::Rooms(server)
                | Command::Scores(server),
            ) => server.named.clone().or(server.flag.address.clone()),
            Some(Command::Play { server, .. }) => server.address.clone(),
            Some(Command::Replay { .. }) | None => None,
        };
        flag.or_else(|| self.address.clone())
    }
}
