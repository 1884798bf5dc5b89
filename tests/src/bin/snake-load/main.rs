//! `snake-load`: a crowd of players and spectators, and a report on how well they were served.

mod client;
mod meter;

use std::{process::ExitCode, sync::Arc, time::Duration};

use clap::{Parser, value_parser};
use snake_cli::{Address, print, warn};
use snake_client::link::{ConnectionError, Endpoint, Route};
use snake_protocol::{Join, MAIN_ROOM, Mode, Name, Role, Target, limits::SILENCE_TIMEOUT, require};
use snake_tests::websocket;
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};

use meter::Meter;

/// Put a load on a Snake server of your own, and report how well it keeps up.
#[derive(Parser)]
#[command(name = "snake-load", version)]
struct Arguments {
    #[arg(value_name = "HOST:PORT")]
    server: Address,
    /// Players, who turn about twice a second, avoid walls and respawn
    #[arg(long, value_name = "N", default_value_t = 0)]
    players: u32,
    /// Put the players in rooms of this many [default: all in main]
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(1..))]
    per_room: Option<u16>,
    /// Have those rooms play matches of royale, which the server stores
    #[arg(long, requires = "per_room")]
    matches: bool,
    /// Spectators of main
    #[arg(long, value_name = "M", default_value_t = 0)]
    spectators: u32,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// How long to play before measuring
    #[arg(long, value_name = "S", default_value_t = 2)]
    warm_up: u32,
    /// Connect as snake-client does, and not in the clear
    #[arg(long)]
    tls: bool,
    /// Connect as a browser does. The port is then the server's --web-port
    #[arg(long, conflicts_with = "tls")]
    web: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

type Clients = JoinSet<Result<(), ConnectionError>>;

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let total = arguments.players.saturating_add(arguments.spectators);
    require!(
        total > 0,
        "there is no load; give --players or --spectators"
    );
    rlimit::increase_nofile_limit(u64::MAX)?;
    let endpoint = endpoint(&arguments)?;
    let meter = Arc::new(Meter::default());

    let mut clients = Clients::new();
    for number in 0..total {
        let (connection, _welcome) = endpoint.join(join_request(number, &arguments)).await?;
        clients.spawn(client::run(connection, meter.clone()));
        if (number + 1) % 1000 == 0 {
            warn(format_args!("{} of {total} have joined", number + 1));
        }
    }
    sleep(Duration::from_secs(arguments.warm_up.into())).await;

    warn(format_args!("measuring {total} clients"));
    let seconds = arguments.seconds;
    meter.start(Duration::from_secs(seconds.into()));
    for second in 1..=seconds {
        sleep(Duration::from_secs(1)).await;
        warn(format_args!(
            "{second} of {seconds} s: {} frames",
            meter.frames()
        ));
    }
    let served = count_served(clients).await?;
    if served < total {
        warn(format_args!("{} clients lost the server", total - served));
    }

    let report = meter.report(total);
    if arguments.json {
        return print(serde_json::to_string(&report)?);
    }
    for (name, value) in report {
        print(format_args!("{name:20}{value}"))?;
    }
    Ok(())
}

fn endpoint(arguments: &Arguments) -> anyhow::Result<Endpoint> {
    let server = arguments.server.clone();
    Ok(if arguments.web {
        websocket::endpoint(&server.to_string(), &[])
    } else if arguments.tls {
        Endpoint::new(Route::tls(server, &snake_cli::data_dir(None)?, None)?)
    } else {
        Endpoint::new(Route::Tcp(server))
    })
}

/// The players come first, and then the spectators.
fn join_request(number: u32, arguments: &Arguments) -> Join {
    let name = Name::sanitized(&format!("load{number}"));
    let mut join = Join::new(name, Role::Script, Target::public(MAIN_ROOM));
    if number >= arguments.players {
        join.role = Role::Spectator;
    } else if let Some(seats) = arguments.per_room {
        join.room = Target::public(&format!("load-{}", number / u32::from(seats)));
        join.options.seats = Some(seats);
        if arguments.matches {
            join.options.mode = Some(Mode::Royale);
            join.options.first_to = Some(3);
        }
    }
    join
}

/// Waits for the clients to leave, and counts those who had the server to the end.
async fn count_served(mut clients: Clients) -> anyhow::Result<u32> {
    let mut served = 0;
    while let Ok(Some(ended)) = timeout(SILENCE_TIMEOUT, clients.join_next()).await {
        if ended?.is_ok() {
            served += 1;
        }
    }
    clients.shutdown().await;
    Ok(served)
}
