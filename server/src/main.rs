//! `snake-server`: the engine, behind a TCP port and whichever other doors its host opens.

mod admin;
mod arguments;
mod doors;
mod metrics;

use std::{process::ExitCode, sync::Arc};

use snake_cli::{Signals, warn};
use snake_engine::{Config, Engine, settings};
use snake_host::{GamePort, TlsKey};
use snake_protocol::{limits::DEFAULT_PORT, settings::HOST_ROOM};

use arguments::{Arguments, Command};
use doors::Doors;

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(mut arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command.take() {
        Some(Command::Admin(admin)) => {
            admin::run(
                admin,
                arguments.port,
                &snake_cli::data_dir(arguments.data_dir)?,
            )
            .await
        }
        None => serve(arguments).await,
    }
}

async fn serve(mut arguments: Arguments) -> anyhow::Result<()> {
    let _log = snake_host::log_to(std::io::stderr());
    arguments.room.read_map_file()?;
    let mut config = config(&arguments)?;
    let data_dir = config.data_dir.clone();
    let stop = snake_cli::stop_signal(Signals::Usual)?;

    // Whatever can fail comes before the first line is printed, which programs wait for.
    let game_port = GamePort::bind(
        arguments.listener.interface(),
        arguments.port.unwrap_or(DEFAULT_PORT),
    )?;
    let mut doors = Doors::bind(&arguments, &data_dir)?;
    let writable = snake_cli::check_writable(&data_dir);
    let key = TlsKey::load(&data_dir, writable.is_ok())?;
    config.port = game_port.address().port();
    config.network_address = game_port.offer.subscribe();
    config.ssh_port = doors.ssh_port();
    config.web_page = doors.web_page();
    config.passwords = key.accepted_passwords(arguments.password.clone());
    let engine = Arc::new(Engine::start(config));
    if let Err(why) = engine.follow_store().await {
        warn(format_args!("warning: {why}"));
    }
    if let Err(error) =
        writable.and_then(|()| doors.bind_admin(&data_dir, game_port.address().port()))
    {
        warn(format_args!(
            "warning: {error:#}; `admin` will not work, and a new key will not last"
        ));
    }

    let mut lines = vec![format!("listening on {}", game_port.address())];
    lines.extend(doors.addresses());
    lines.extend(game_port.invitations());
    lines.extend(doors.invitations());
    lines.push(format!("TLS key: {}", key.fingerprint));
    lines.extend(doors.qr_code());
    snake_cli::print(lines.join("\n"))?;

    let doors = doors.open(&engine, &key);
    game_port.run(&engine, key, stop).await;
    tracing::info!("stopping");
    engine.freeze_rooms();
    doors.close().await;
    if let Some(why) = engine.stop().await {
        tracing::warn!("some scores or matches are lost: {why}");
    }
    Ok(())
}

fn config(arguments: &Arguments) -> anyhow::Result<Config> {
    let options = arguments.room.options();
    Ok(Config {
        main: settings::resolve(&options, &HOST_ROOM, false)?,
        overflows: arguments.overflow.is_on(&options),
        own_map: options.map,
        seed: arguments.seed,
        requires_encryption: arguments.require_tls,
        max_clients: arguments.listener.max_clients,
        max_per_ip: arguments.listener.max_per_ip,
        max_rooms: arguments.max_rooms,
        has_chat: !arguments.no_chat,
        protects_names: arguments.protect_names,
        ..Config::new(snake_cli::data_dir(arguments.data_dir.clone())?)
    })
}
