//! A door to a Snake server for people who have only `ssh`. Each visitor gets the client library,
//! with their terminal as its console. `snake-server --ssh-port` opens it.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod capacity;
mod door;
mod host_key;
mod input;
mod keyboard;
mod login;
mod visit;

use std::{net::SocketAddr, path::Path, sync::Arc, time::Duration};

use russh::keys::{HashAlg, PrivateKey};
use snake_engine::Engine;
use snake_host::{Interface, Listener, Service};
use tokio::net::TcpStream;
use tokio_util::task::TaskTracker;

use capacity::Capacity;
pub use capacity::SshFlags;
use door::Door;

/// The name of the host key's file in the data folder.
pub const HOST_KEY_FILE: &str = "ssh_host_ed25519_key";
/// How long a stopping door waits for its visitors' terminals to be restored.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

/// A door that has its port and its key, and has yet to let anyone in.
pub struct SshListener {
    listener: Listener,
    key: PrivateKey,
    capacity: Capacity,
}

impl SshListener {
    pub fn bind(
        interface: Interface,
        port: u16,
        key_file: &Path,
        flags: &SshFlags,
    ) -> anyhow::Result<Self> {
        let key = host_key::load(key_file)?;
        let service = Service {
            flag: "--ssh-port",
            busy_message: b"the door is too busy for another connection; try again later\r\n"
                .into(),
            stall_timeout: visit::WRITE_TIMEOUT,
        };
        let listener = Listener::bind(interface, port, service)?;
        let capacity = Capacity::new(flags.max_ssh_visitors);
        Ok(Self {
            listener,
            key,
            capacity,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn invitations(&self) -> Vec<String> {
        let command =
            |address: SocketAddr| format!("ssh -p {} NAME@{}", address.port(), address.ip());
        self.listener.invitations(command)
    }

    pub fn fingerprint(&self) -> String {
        self.key.fingerprint(HashAlg::Sha256).to_string()
    }

    /// When `stop` comes, it ends every game and gives each visitor their terminal back.
    pub async fn run(self, engine: Arc<Engine>, stop: impl Future<Output = ()>) {
        let door = Arc::new(Door::new(engine, self.key, self.capacity));
        let visits = TaskTracker::new();
        let serve = |stream: TcpStream, from| {
            // This fails only for a connection that has gone already.
            if let Ok(local) = stream.local_addr() {
                let to = SocketAddr::new(local.ip().to_canonical(), local.port());
                visits.spawn(door.clone().serve(stream, from, to));
            }
        };
        self.listener.run(stop, serve).await;

        door.close();
        visits.close();
        let _ = tokio::time::timeout(SHUTDOWN_GRACE, visits.wait()).await;
    }
}
