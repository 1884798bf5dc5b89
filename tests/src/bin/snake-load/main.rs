//! `snake-load`: a crowd of players and spectators, and a report on how well they were served.

mod client;
mod meter;

use std::{process::ExitCode, sync::Arc, time::Duration};

use clap::{Parser, value_parser};
use snake_cli::{Address, print, warn};
use snake_client::link::{Endpoint, Route};
use snake_protocol::{
    Ask, Join, MAIN_ROOM, Name, Role, Target, Wishes, limits::DROP_AFTER, require,
};
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};

use meter::Meter;

/// From the last join to the start of measuring.
const SETTLE: Duration = Duration::from_secs(2);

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
    /// Spectators of main
    #[arg(long, value_name = "M", default_value_t = 0)]
    spectators: u32,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    seconds: u32,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    snake_cli::main(async |arguments: Arguments| {
        let Arguments {
            server,
            players,
            per_room,
            spectators,
            seconds,
            json,
        } = arguments;
        require!(
            players > 0 || spectators > 0,
            "there is no load; give --players or --spectators"
        );
        rlimit::increase_nofile_limit(u64::MAX)?;
        let (endpoint, meter) = (
            Endpoint {
                route: Route::Tcp(server),
                password: None,
            },
            Arc::new(Meter::default()),
        );

        let (mut clients, total) = (JoinSet::new(), players.saturating_add(spectators));
        for number in 0..total {
            let (role, per_room) = if number < players {
                (Role::Script, per_room)
            } else {
                (Role::Spectator, None)
            };
            let room = per_room.map_or(MAIN_ROOM.into(), |seats| {
                format!("load-{}", number / u32::from(seats))
            });
            let (name, wishes) = (
                Name::fitted(&format!("load{number}")),
                Wishes {
                    seats: per_room,
                    ..Wishes::default()
                },
            );
            let join = Join {
                name,
                role,
                room: Target::public(&room),
                wishes,
                token: None,
            };
            let (wire, welcome) = endpoint.open(Ask::Join(join)).await?;
            clients.spawn(client::run(wire, welcome, meter.clone()));
            if (number + 1) % 1000 == 0 {
                warn(format_args!("{} of {total} have joined", number + 1));
            }
        }
        sleep(SETTLE).await;

        warn(format_args!("measuring {total} clients"));
        meter.start(Duration::from_secs(seconds.into()));
        for second in 1..=seconds {
            sleep(Duration::from_secs(1)).await;
            warn(format_args!(
                "{second} of {seconds} s: {} frames",
                meter.frames()
            ));
        }
        let mut served = 0;
        while let Ok(Some(client)) = timeout(DROP_AFTER, clients.join_next()).await {
            served += u32::from(client?.is_ok());
        }
        clients.shutdown().await;
        if served < total {
            warn(format_args!("{} clients lost the server", total - served));
        }

        let report = meter.report(total);
        let line = |(name, value): (&String, _)| format!("{name:20}{value}");
        let table = report.iter().map(line).collect::<Vec<_>>().join("\n");
        print(if json {
            serde_json::to_string(&report)?
        } else {
            table
        })
    })
}
