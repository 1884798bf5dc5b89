//! `snake-ssh`: a door to a Snake server for people who have only `ssh`. Each visitor gets the
//! client library, on an ordinary connection to the server, with their terminal as its console.

mod host_key;
mod keyboard;
mod login;
mod visit;

use std::{path::PathBuf, process::ExitCode, sync::Arc, time::Duration};

use clap::Parser;
use russh::{MethodKind, keys::HashAlg, server::Config};
use snake_cli::Address;
use snake_server::net::{Bouncer, Gate, Listener, ListenerFlags};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// How long a stopping door waits for its visitors' terminals to be restored.
const GRACE: Duration = Duration::from_secs(2);

/// Let people play on a Snake server with nothing but `ssh -p 2222 NAME@HOST`. No account or key is
/// needed. If the server has a password, ssh asks for it.
#[derive(Parser)]
#[command(name = "snake-ssh", version)]
struct Arguments {
    /// The snake-server to play on, best reached over loopback
    #[arg(value_name = "SERVER[:PORT]")]
    server: Address,
    /// The TCP port; 0 takes any free one
    #[arg(long, default_value_t = 2222)]
    port: u16,
    #[command(flatten)]
    listener: ListenerFlags,
    /// Where to keep the host key [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

struct Door {
    server: Address,
    ssh: Arc<Config>,
    /// The server sees every visitor as loopback, so its per-address limits are kept here.
    gate: Gate,
    bouncer: Bouncer,
    stopping: CancellationToken,
}

fn main() -> ExitCode {
    snake_cli::main(async |arguments: Arguments| {
        let _log = snake_server::log_to_stderr();
        let key = host_key::load(&snake_cli::data_dir(arguments.data_dir)?)?;
        let stop = snake_cli::stop_signal(false)?;
        let listener = Listener::bind(arguments.listener.bind, arguments.port)?;
        listener.announce(|address| format!("ssh -p {} NAME@{}", address.port(), address.ip()))?;
        snake_cli::print(format!("host key: {}", key.fingerprint(HashAlg::Sha256)))?;

        let ssh = Config {
            keys: vec![key],
            methods: [MethodKind::None, MethodKind::Password][..].into(),
            // Every client tries "none" first, and should not be kept waiting for that.
            auth_rejection_time_initial: Some(Duration::ZERO),
            max_auth_attempts: 4,
            // A silent visitor is asked for a sign of life, and dropped after 30 seconds of none.
            keepalive_interval: Some(Duration::from_secs(5)),
            keepalive_max: 5,
            inactivity_timeout: None,
            // Few enough that a visitor who falls behind skips frames.
            event_buffer_size: 2,
            ..Config::default()
        };
        let door = Arc::new(Door {
            server: arguments.server,
            ssh: Arc::new(ssh),
            gate: arguments.listener.gate(),
            bouncer: Bouncer::default(),
            stopping: CancellationToken::new(),
        });
        let visits = TaskTracker::new();
        listener
            .run(stop, |stream, from| {
                drop(visits.spawn(login::serve(door.clone(), stream, from)))
            })
            .await;
        door.stopping.cancel();
        visits.close();
        let _ = tokio::time::timeout(GRACE, visits.wait()).await;
        Ok(())
    })
}
