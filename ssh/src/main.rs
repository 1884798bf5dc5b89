//! `snake-ssh`: a door to a Snake server for people who have only `ssh`. Each visitor gets the
//! client library, on an ordinary connection to the server, with their terminal as its console.

mod door;
mod host_key;
mod keyboard;
mod login;
mod visit;

use std::{net::SocketAddr, path::PathBuf, process::ExitCode, sync::Arc, time::Duration};

use clap::Parser;
use russh::keys::HashAlg;
use snake_cli::{Address, Signals};
use snake_engine::admission::ConnectionLimiter;
use snake_host::{Listener, ListenerFlags, Service};
use tokio::net::TcpStream;
use tokio_util::task::TaskTracker;

use door::Door;

/// How long a stopping door waits for its visitors' terminals to be restored.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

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

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let _log = snake_host::log_to_stderr();
    let key = host_key::load(&snake_cli::data_dir(arguments.data_dir)?)?;
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    let ListenerFlags {
        bind,
        max_clients,
        max_per_ip,
    } = arguments.listener;
    let service = Service {
        busy_message: b"the door is too busy for another connection; try again later\r\n".into(),
        stall_timeout: visit::WRITE_TIMEOUT,
    };
    let listener = Listener::bind(bind, arguments.port, service)?;
    listener.announce(|address| format!("ssh -p {} NAME@{}", address.port(), address.ip()))?;
    snake_cli::print(format!("host key: {}", key.fingerprint(HashAlg::Sha256)))?;

    let connections = ConnectionLimiter::new(max_clients, max_per_ip);
    let door = Arc::new(Door::new(arguments.server, key, connections));
    let visits = TaskTracker::new();
    let serve = |stream: TcpStream, from| {
        // This fails only for a connection that has gone already.
        if let Ok(local) = stream.local_addr() {
            let to = SocketAddr::new(local.ip().to_canonical(), local.port());
            visits.spawn(door.clone().serve(stream, from, to));
        }
    };
    listener.run(stop, serve).await;

    door.close();
    visits.close();
    let _ = tokio::time::timeout(SHUTDOWN_GRACE, visits.wait()).await;
    Ok(())
}
