//! `snake-server`: the server library behind a TCP port.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use snake_protocol::{
    Password, Wishes,
    limits::{DEFAULT_PORT, HOST_ROOM},
};
use snake_server::{
    Config, MAX_ROOMS, Server,
    net::{Listener, ListenerFlags},
};

/// Host games of Snake. Friends join with `snake-client HOST:PORT`. The room settings are those
/// of `main`, where clients go unless they name another room.
#[derive(Parser)]
#[command(name = "snake-server", version)]
struct Arguments {
    /// The TCP port; 0 takes any free one
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    #[command(flatten)]
    listener: ListenerFlags,
    /// The most rooms besides `main`
    #[arg(long, value_name = "N", default_value_t = MAX_ROOMS)]
    max_rooms: u32,
    /// Admit only clients who know this
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true)]
    password: Option<Password>,
    /// Where to keep scores and turn-based games [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    data_dir: Option<PathBuf>,
    /// Start every room's chance from this number, so that games can be repeated
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    room: Wishes,
}

fn main() -> ExitCode {
    snake_cli::main(async |arguments: Arguments| {
        let _log = snake_server::log_to_stderr();
        let config = Config {
            main: arguments.room.settle(&HOST_ROOM, false)?,
            seed: arguments.seed,
            password: arguments.password,
            data_dir: snake_cli::data_dir(arguments.data_dir)?,
            max_clients: arguments.listener.max_clients,
            max_per_ip: arguments.listener.max_per_ip,
            max_rooms: arguments.max_rooms,
            embedded: false,
        };
        let stop = snake_cli::stop_signal(false)?;
        let listener = Listener::bind(arguments.listener.bind, arguments.port)?;
        listener.announce(|address| format!("snake-client {address}"))?;

        let server = Server::start(config);
        listener
            .run(stop, |stream, from| server.serve(stream, from))
            .await;
        server.stop().await;
        Ok(())
    })
}
