//! The SSH server: what all visitors share, and the life of one connection.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use russh::{
    keys::PrivateKey,
    server::{Config, start_stream},
};
use snake_client::link::{Endpoint, Route, Stream};
use snake_engine::{Arrival, Engine, Via, admission::ConnectionLimiter};
use snake_protocol::Refusal;
use tokio::{
    io::AsyncWriteExt,
    sync::oneshot,
    time::{Instant, timeout, timeout_at},
};
use tokio_util::sync::CancellationToken;

use crate::{
    capacity::{Capacity, Place},
    login::{Login, Refuser},
    visit::Visitor,
};

/// The time from connecting to playing. It is enough to check a fingerprint and type a password.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(60);
/// How long the last bytes get to reach a visitor.
const LINGER: Duration = Duration::from_secs(1);

/// Telling a visitor that the door is full takes a whole handshake, so only so many are told at once.
const MAX_BEING_REFUSED: u32 = 64;
const MAX_BEING_REFUSED_PER_ADDRESS: u32 = 4;

pub struct Door {
    engine: Arc<Engine>,
    capacity: Capacity,
    ssh: Arc<Config>,
    being_refused: ConnectionLimiter,
    shutdown: CancellationToken,
}

impl Door {
    pub fn new(engine: Arc<Engine>, host_key: PrivateKey, capacity: Capacity) -> Self {
        let ssh = Config {
            keys: vec![host_key],
            // The server limits guesses itself, so a rejection need keep nobody waiting.
            auth_rejection_time: Duration::ZERO,
            auth_rejection_time_initial: Some(Duration::ZERO),
            max_auth_attempts: 4,
            // russh asks for signs of life before the login too, and OpenSSH hangs up if it is asked
            // then. So the first question comes later than any login can.
            keepalive_interval: Some(LOGIN_TIMEOUT + LINGER + LINGER),
            keepalive_max: 1,
            inactivity_timeout: None,
            // Few enough that a visitor who falls behind skips frames.
            event_buffer_size: 2,
            ..Config::default()
        };
        Self {
            engine,
            capacity,
            being_refused: ConnectionLimiter::new(MAX_BEING_REFUSED, MAX_BEING_REFUSED_PER_ADDRESS),
            ssh: Arc::new(ssh),
            shutdown: CancellationToken::new(),
        }
    }

    /// Ends every visitor's game, and gives them their terminal back.
    pub fn close(&self) {
        self.shutdown.cancel();
    }

    pub async fn serve(
        self: Arc<Self>,
        stream: impl Stream + 'static,
        from: IpAddr,
        to: SocketAddr,
    ) {
        let arrival = self.engine.admit(from, Via::Ssh);
        let admit = || Ok((arrival.permit.clone()?, self.capacity.admit(from)?));
        let (_permit, place) = match admit() {
            Ok(admitted) => admitted,
            Err(refusal) => return self.refuse(stream, from, refusal).await,
        };
        let deadline = Instant::now() + LOGIN_TIMEOUT;
        let (login, visitor) = Login::new(self.pipe_to_server(arrival));
        let starting = start_stream(self.ssh.clone(), stream, login);
        let Ok(Ok((_handle, session))) = timeout_at(deadline, starting).await else {
            return;
        };

        // Dropping the session is the one way to end it that a stalled peer cannot block.
        tokio::pin!(session);
        tokio::select! {
            _ = &mut session => return,
            () = self.host(visitor, place, from, to, deadline) => {}
        }
        let _ = timeout(LINGER, session).await;
    }

    /// The server knows each visitor's address, so its own limits and bans apply.
    fn pipe_to_server(&self, arrival: Arrival) -> Endpoint {
        let engine = self.engine.clone();
        Endpoint::new(Route::Pipe(Arc::new(move || {
            engine.connect(Arrival {
                at: Instant::now(),
                ..arrival.clone()
            })
        })))
    }

    async fn refuse(&self, mut stream: impl Stream + 'static, from: IpAddr, refusal: Refusal) {
        let Ok(_permit) = self.being_refused.try_acquire(from) else {
            // SSH allows lines of text before its banner, and `ssh -v` shows them.
            let line = format!("{refusal}\r\n");
            let _ = timeout(LINGER, stream.write_all(line.as_bytes())).await;
            return;
        };
        let tell = async {
            let (_handle, session) =
                start_stream(self.ssh.clone(), stream, Refuser(refusal)).await?;
            session.await
        };
        let _ = timeout(LOGIN_TIMEOUT, tell).await;
    }

    /// Waits for a visitor to finish logging in, and then for them to leave.
    async fn host(
        &self,
        visitor: oneshot::Receiver<Visitor>,
        place: Place,
        from: IpAddr,
        to: SocketAddr,
        deadline: Instant,
    ) {
        if let Ok(Ok(visitor)) = timeout_at(deadline, visitor).await {
            tracing::info!(name = visitor.name.as_str(), address = %from, "visitor");
            visitor.run(place, to, deadline, &self.shutdown).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use russh::{client, keys::PublicKeyOrCertificate};
    use tokio::{
        io::{AsyncReadExt, DuplexStream, duplex},
        time::sleep,
    };

    use super::*;

    /// A door with the real configuration, for one visitor from each address.
    fn door() -> Arc<Door> {
        let folder = tempfile::tempdir().unwrap();
        let key = crate::host_key::load(&folder.path().join("key")).unwrap();
        let engine = Engine::start(snake_engine::Config {
            max_per_ip: 1,
            ..snake_engine::Config::new(folder.path().join("unused"))
        });
        Arc::new(Door::new(Arc::new(engine), key, Capacity::new(9)))
    }

    fn connect(door: &Arc<Door>) -> DuplexStream {
        let (visitor_end, door_end) = duplex(1 << 16);
        let from = "192.0.2.1".parse().unwrap();
        let to = "192.0.2.9:2222".parse().unwrap();
        tokio::spawn(door.clone().serve(door_end, from, to));
        visitor_end
    }

    #[tokio::test(start_paused = true)]
    async fn a_login_has_60_seconds_and_counts_against_its_address_meanwhile() {
        let door = door();
        let start = Instant::now();
        // Returns the first bytes that came back, and the second at which the door hung up.
        let stall_after = async |banner: &str| {
            let mut visitor = connect(&door);
            visitor.write_all(banner.as_bytes()).await.unwrap();
            let mut reply = Vec::new();
            visitor.read_to_end(&mut reply).await.unwrap();
            (
                String::from_utf8_lossy(&reply[..7]).into_owned(),
                start.elapsed().as_secs(),
            )
        };
        let stalled =
            join_all([""; 2 + MAX_BEING_REFUSED_PER_ADDRESS as usize].map(&stall_after)).await;
        assert_eq!(stalled[0], ("SSH-2.0".into(), 60));
        assert_eq!(stalled[stalled.len() - 1], ("too man".into(), 0));
        assert_eq!(
            stall_after("SSH-2.0-test\r\n").await,
            ("SSH-2.0".into(), 121)
        );
    }

    /// Takes 55 seconds over the question about the host key.
    struct SlowReader;

    impl client::Handler for SlowReader {
        type Error = russh::Error;

        async fn check_server_key(
            &mut self,
            _: &PublicKeyOrCertificate,
        ) -> Result<bool, Self::Error> {
            sleep(Duration::from_secs(55)).await;
            Ok(true)
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_visitor_may_take_nearly_all_of_that_to_check_the_fingerprint() {
        let door = door();
        let session = client::connect_stream(Arc::default(), connect(&door), SlowReader).await;
        session.unwrap().send_ping().await.unwrap();
        assert!(door.ssh.keepalive_interval > Some(LOGIN_TIMEOUT + LINGER));
    }
}
