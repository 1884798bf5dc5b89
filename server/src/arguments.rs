//! The command line.

use std::{net::SocketAddr, path::PathBuf};

use clap::{Parser, Subcommand};
use snake_cli::RoomFlags;
use snake_engine::Config;
use snake_host::{ListenerFlags, OverflowFlag};
use snake_protocol::{Invalid, Password};
use snake_ssh::SshFlags;
use snake_web::WebFlags;

use crate::admin::AdminArguments;

const USAGE: &str = "\
snake-server                     friends join with `snake-client HOST`
       snake-server --web-port 8080     phones can join too
       snake-server --bots 3 [OPTIONS]  bots fill the free seats
       snake-server admin COMMAND       manage a server that is running";
const PUBLIC: &str = "A public server";
const OTHER: &str = "Other options";

/// Host games of Snake. The room settings are those of `main`, where people go unless they name
/// another room.
#[derive(Parser)]
#[command(name = "snake-server", version, override_usage = USAGE)]
pub struct Arguments {
    /// The port for snake-client; 0 takes any free one [default: 7000]
    #[arg(long)]
    pub port: Option<u16>,
    /// Let people in with a browser too, on this port
    #[arg(long, value_name = "PORT")]
    pub web_port: Option<u16>,
    /// Let people in with nothing but ssh too, on this port
    #[arg(long, value_name = "PORT")]
    pub ssh_port: Option<u16>,
    /// Admit only those who know this
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true)]
    pub password: Option<Password>,
    #[command(flatten)]
    pub room: RoomFlags,
    #[command(flatten, next_help_heading = PUBLIC)]
    pub listener: ListenerFlags,
    #[command(flatten, next_help_heading = PUBLIC)]
    pub overflow: OverflowFlag,
    /// The most rooms besides `main`
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT_MAX_ROOMS)]
    #[arg(help_heading = PUBLIC)]
    pub max_rooms: u32,
    /// Turn chat off in every room
    #[arg(long, help_heading = PUBLIC)]
    pub no_chat: bool,
    /// Let people protect their names with a code, so that nobody else can use them
    #[arg(long, help_heading = PUBLIC)]
    pub protect_names: bool,
    /// Turn away clients that do not encrypt, except on loopback
    #[arg(long, help_heading = PUBLIC)]
    pub require_tls: bool,
    #[command(flatten, next_help_heading = PUBLIC)]
    pub web: WebFlags,
    #[command(flatten, next_help_heading = PUBLIC)]
    pub ssh: SshFlags,
    /// Serve /metrics, for Prometheus, and /healthz at this address
    #[arg(long, value_name = "ADDR:PORT", value_parser = socket_address, help_heading = PUBLIC)]
    pub metrics: Option<SocketAddr>,
    /// Where to keep scores, bans, keys and turn-based games [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR", global = true, help_heading = OTHER)]
    pub data_dir: Option<PathBuf>,
    /// The SSH door's key, which is made if it is missing [default: one in the data folder]
    #[arg(long, value_name = "FILE", requires = "ssh_port", help_heading = OTHER)]
    pub ssh_host_key: Option<PathBuf>,
    /// Random seed, for repeatable games
    #[arg(long, value_name = "N", help_heading = OTHER)]
    pub seed: Option<u64>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Manage a running server: list, mute, remove or ban people, or back up the scores
    Admin(AdminArguments),
}

fn socket_address(text: &str) -> Result<SocketAddr, Invalid> {
    let text = text.trim().to_lowercase().replace("localhost", "127.0.0.1");
    let malformed = |_| Invalid("write it as ADDR:PORT, such as 127.0.0.1:9100".into());
    text.parse().map_err(malformed)
}
