//! The SSH server: what all visitors share, and the life of one connection.

use std::{net::IpAddr, sync::Arc, time::Duration};

use russh::{
    MethodKind,
    keys::PrivateKey,
    server::{Config, start_stream},
};
use snake_cli::Address;
use snake_client::link::{Endpoint, Route};
use snake_engine::admission::{ConnectionLimiter, PasswordThrottle};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    sync::oneshot,
    time::{Instant, timeout, timeout_at},
};
use tokio_util::sync::CancellationToken;

use crate::{login::Login, visit::Visitor};

/// From connecting to playing, with time to check a fingerprint and type a password.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(60);
/// How long the last bytes get to reach a visitor.
const LINGER: Duration = Duration::from_secs(1);

pub struct Door {
    server: Endpoint,
    ssh: Arc<Config>,
    /// The server sees every visitor as loopback, so its limits for each address are kept here.
    connections: ConnectionLimiter,
    guesses: Arc<PasswordThrottle>,
    shutdown: CancellationToken,
}

impl Door {
    pub fn new(server: Address, host_key: PrivateKey, connections: ConnectionLimiter) -> Self {
        let ssh = Config {
            keys: vec![host_key],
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
        Self {
            server: Endpoint::new(Route::Tcp(server)),
            ssh: Arc::new(ssh),
            connections,
            guesses: Arc::default(),
            shutdown: CancellationToken::new(),
        }
    }

    /// Ends every visitor's game, and returns them their terminal back.
    pub fn close(&self) {
        self.shutdown.cancel();
    }

    pub async fn serve(
        self: Arc<Self>,
        mut stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        from: IpAddr,
    ) {
        let _permit = match self.connections.try_acquire(from) {
            Ok(permit) => permit,
            Err(refusal) => {
                // SSH allows lines of text before its banner, and `ssh -v` shows them.
                let line = format!("{refusal}\r\n");
                let _ = timeout(LINGER, stream.write_all(line.as_bytes())).await;
                return;
            }
        };
        let deadline = Instant::now() + LOGIN_TIMEOUT;
        let (login, visitor) = Login::new(self.server.clone(), self.guesses.clone(), from);
        let starting = start_stream(self.ssh.clone(), stream, login);
        let Ok(Ok((_handle, session))) = timeout_at(deadline, starting).await else {
            return;
        };

        // Dropping the session is the one way to end it that a stalled peer cannot block.
        tokio::pin!(session);
        tokio::select! {
            _ = &mut session => return,
            () = self.host(visitor, from, deadline) => {}
        }
        let _ = timeout(LINGER, session).await;
    }

    /// Waits for a visitor to finish logging in, and then for them to leave.
    async fn host(&self, visitor: oneshot::Receiver<Visitor>, from: IpAddr, deadline: Instant) {
        if let Ok(Ok(visitor)) = timeout_at(deadline, visitor).await {
            tracing::info!(name = visitor.name.as_str(), address = %from, "visitor");
            visitor.run(deadline, &self.shutdown).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_login_has_60_seconds_and_counts_against_its_address_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let key = crate::host_key::load(folder.path()).unwrap();
        let mut door = Door::new(
            "127.0.0.1:1".parse().unwrap(),
            key.clone(),
            ConnectionLimiter::new(9, 1),
        );
        door.ssh = Arc::new(Config {
            keys: vec![key],
            ..Config::default()
        });
        let door = Arc::new(door);

        let start = Instant::now();
        // Gives the first bytes that came back, and the second at which the door hung up.
        let stall_after = async |banner: &str| {
            let (mut visitor_end, door_end) = tokio::io::duplex(1 << 16);
            visitor_end.write_all(banner.as_bytes()).await.unwrap();
            tokio::spawn(door.clone().serve(door_end, "192.0.2.1".parse().unwrap()));
            let mut reply = Vec::new();
            visitor_end.read_to_end(&mut reply).await.unwrap();
            (
                String::from_utf8_lossy(&reply[..7]).into_owned(),
                start.elapsed().as_secs(),
            )
        };
        let (first, second) = tokio::join!(stall_after(""), stall_after(""));
        assert_eq!(first, ("SSH-2.0".into(), 60));
        assert_eq!(second, ("too man".into(), 0));
        assert_eq!(
            stall_after("SSH-2.0-test\r\n").await,
            ("SSH-2.0".into(), 121)
        );
    }
}
