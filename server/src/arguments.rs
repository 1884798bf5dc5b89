//! The command line.

use std::{net::SocketAddr, path::PathBuf};

use clap::{Parser, Subcommand};
use snake_cli::RoomFlags;
use snake_engine::Config;
use snake_host::ListenerFlags;
use snake_protocol::{Invalid, Password};

use crate::{admin::AdminArguments, web::WebFlags};

/// Host games of Snake. Friends join with `snake-client HOST:PORT`. The room settings are those
/// of `main`, where clients go unless they name another room.
#[derive(Parser)]
#[command(name = "snake-server", version)]
pub struct Arguments {
    /// The TCP port; 0 takes any free one [default: 7000]
    #[arg(long)]
    pub port: Option<u16>,
    #[command(flatten)]
    pub listener: ListenerFlags,
    /// Also let people in with nothing but ssh, on this port
    #[arg(long, value_name = "PORT")]
    pub ssh_port: Option<u16>,
    /// The key for that, which is made if it is missing [default: one in the data folder]
    #[arg(long, value_name = "FILE", requires = "ssh_port")]
    pub ssh_host_key: Option<PathBuf>,
    #[command(flatten)]
    pub web: WebFlags,
    /// Serve /metrics, for Prometheus, and /healthz at this address
    #[arg(long, value_name = "ADDR:PORT", value_parser = socket_address)]
    pub metrics: Option<SocketAddr>,
    /// Turn away clients that do not encrypt, except on loopback
    #[arg(long)]
    pub require_tls: bool,
    /// The most rooms besides `main`
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT_MAX_ROOMS)]
    pub max_rooms: u32,
    /// Admit only clients who know this
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true)]
    pub password: Option<Password>,
    /// Turn chat off, in every room
    #[arg(long)]
    pub no_chat: bool,
    /// Where to keep scores, bans, keys and turn-based games [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR", global = true)]
    pub data_dir: Option<PathBuf>,
    /// Random seed, for repeatable games
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub room: RoomFlags,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Govern a server that is running. Whoever can read its data folder may
    Admin(AdminArguments),
}

fn socket_address(text: &str) -> Result<SocketAddr, Invalid> {
    let text = text.trim().to_lowercase().replace("localhost", "127.0.0.1");
    let malformed = |_| Invalid("write it as ADDR:PORT, such as 127.0.0.1:9100".into());
    text.parse().map_err(malformed)
}
