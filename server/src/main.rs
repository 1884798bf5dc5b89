//! `snake-server`: the engine behind a TCP port.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use snake_cli::{Address, RoomFlags, Signals};
use snake_engine::{
    Config, Engine,
    settings::{self, HOST_ROOM},
};
use snake_host::{Listener, ListenerFlags, Service};
use snake_protocol::{
    Greeting, Password, Text, Version,
    limits::{DEFAULT_PORT, SILENCE_TIMEOUT},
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
    #[arg(long, value_name = "N", default_value_t = Config::DEFAULT_MAX_ROOMS)]
    max_rooms: u32,
    /// Admit only clients who know this
    #[arg(long, env = "SNAKE_PASSWORD", hide_env_values = true)]
    password: Option<Password>,
    /// Turn chat off, in every room
    #[arg(long)]
    no_chat: bool,
    /// Where to keep scores, matches and turn-based games [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    data_dir: Option<PathBuf>,
    /// Random seed, for repeatable games
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    room: RoomFlags,
}

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(mut arguments: Arguments) -> anyhow::Result<()> {
    let _log = snake_host::log_to_stderr();
    arguments.room.read_map_file()?;
    let options = arguments.room.options();
    let mut config = Config {
        main: settings::resolve(&options, &HOST_ROOM, false)?,
        own_map: options.map,
        seed: arguments.seed,
        password: arguments.password,
        data_dir: snake_cli::data_dir(arguments.data_dir)?,
        max_clients: arguments.listener.max_clients,
        max_per_ip: arguments.listener.max_per_ip,
        max_rooms: arguments.max_rooms,
        has_chat: !arguments.no_chat,
        network_address: None,
        embedded: false,
    };
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    let listener = Listener::bind(arguments.listener.bind, arguments.port, service())?;
    listener.announce(|address| format!("snake-client {}", Address::from(address).for_shell()))?;
    config.network_address = listener
        .network_address()
        .map(|address| Text::new(Address::from(address)));
    if let Err(error) = snake_cli::check_writable(&config.data_dir) {
        snake_cli::warn(format_args!("warning: {error:#}"));
    }

    let engine = Engine::start(config);
    listener
        .run(stop, |stream, from| engine.serve(stream, from))
        .await;
    engine.stop().await;
    Ok(())
}

fn service() -> Service {
    let busy = Greeting {
        version: Version::NEWEST.number(),
        refusal: Some(Text::new(
            "the server is too busy for another connection; try again later",
        )),
    };
    Service {
        busy_message: busy.encode().into(),
        stall_timeout: SILENCE_TIMEOUT,
    }
}
