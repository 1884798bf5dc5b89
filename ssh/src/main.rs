//! `snake-ssh`: the SSH door as a program of its own, in front of any server.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use snake_cli::{Address, Signals};
use snake_client::link::Route;
use snake_engine::admission::ConnectionLimiter;
use snake_host::ListenerFlags;
use snake_ssh::{Backend, HOST_KEY_FILE, SshFlags, SshListener};
use snake_transport::tls::Fingerprint;

/// Let people play on a Snake server with nothing but `ssh -p 2222 NAME@HOST`. No account or key is
/// needed. If the server has a password, ssh asks for it. For a server of your own,
/// `snake-server --ssh-port` does the same in one process.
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
    #[command(flatten)]
    ssh: SshFlags,
    /// Go no further unless the server has this key, which it prints when it starts
    #[arg(long, value_name = "KEY")]
    fingerprint: Option<Fingerprint>,
    /// Where to keep the host key [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SNAKE_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

fn main() -> ExitCode {
    snake_cli::main(run)
}

async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let _log = snake_host::log_to(std::io::stderr());
    let data_dir = snake_cli::data_dir(arguments.data_dir)?;
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    let listener = arguments.listener;
    let route = Route::tls(arguments.server, &data_dir, arguments.fingerprint)?;
    let door = SshListener::bind(
        listener.interface(),
        arguments.port,
        "--port",
        &data_dir.join(HOST_KEY_FILE),
        &arguments.ssh,
    )?;

    let mut lines = vec![format!("listening on {}", door.address())];
    lines.extend(door.invitations());
    lines.push(format!("host key: {}", door.fingerprint()));
    snake_cli::print(lines.join("\n"))?;

    let connections = ConnectionLimiter::new(listener.max_clients, listener.max_per_ip);
    door.run(Backend::Remote(route, connections), stop).await;
    tracing::info!("stopped");
    Ok(())
}
