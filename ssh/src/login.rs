//! One SSH connection, as far as its one channel. Forwarding of every kind is refused by russh
//! unless a handler takes it up, and none here does.

use std::{net::IpAddr, sync::Arc, time::Duration};

use russh::{
    Channel, ChannelId, Pty,
    server::{Auth, ChannelOpenHandle, Handler, Msg, Session, start_stream},
};
use snake_client::link::{Endpoint, Route};
use snake_protocol::{Ask, Name, Reason};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    sync::oneshot,
    time::{Instant, timeout, timeout_at},
};

use crate::{Door, visit::Visitor};

/// From connecting to playing, with time to check a fingerprint and type a password.
const LOGIN_TIME: Duration = Duration::from_secs(60);
/// How long the last bytes get to reach a visitor.
const LINGER: Duration = Duration::from_secs(1);

pub async fn serve(
    door: Arc<Door>,
    mut stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    from: IpAddr,
) {
    let _pass = match door.gate.enter(from) {
        Ok(pass) => pass,
        // SSH allows lines of text before its banner, and `ssh -v` shows them.
        Err(why) => {
            return drop(timeout(LINGER, stream.write_all(format!("{why}\r\n").as_bytes())).await);
        }
    };
    let deadline = Instant::now() + LOGIN_TIME;
    let (arrive, arrival) = oneshot::channel();
    let endpoint = Endpoint {
        route: Route::Tcp(door.server.clone()),
        password: None,
    };
    let login = Login {
        door: door.clone(),
        from,
        name: Name::fitted(""),
        endpoint,
        arrive: Some(arrive),
    };
    let Ok(Ok((_, session))) =
        timeout_at(deadline, start_stream(door.ssh.clone(), stream, login)).await
    else {
        return;
    };

    // Dropping the session is the one way to end it that a stalled peer cannot block.
    tokio::pin!(session);
    let visit = async {
        let visitor = timeout_at(deadline, arrival).await.ok()?.ok()?;
        tracing::info!(name = visitor.name.as_str(), address = %from, "visitor");
        visitor.run(deadline, &door.stopping).await
    };
    tokio::select! {
        _ = &mut session => {}
        _ = visit => drop(timeout(LINGER, session).await),
    }
}

struct Login {
    door: Arc<Door>,
    from: IpAddr,
    name: Name,
    endpoint: Endpoint,
    arrive: Option<oneshot::Sender<Visitor>>,
}

impl Login {
    /// The door has no password of its own: it asks the server. If the server is down the visitor
    /// is let in, to be told so.
    async fn server_admits(&self) -> bool {
        let refusal = self.endpoint.ask(Ask::Knock).await.err();
        refusal.is_none_or(|error| snake_cli::reason(&error) != Some(Reason::Password))
    }

    fn verdict(&mut self, user: &str, admitted: bool) -> Auth {
        self.name = Name::fitted(user);
        let retry = Some([russh::MethodKind::Password][..].into());
        if admitted {
            Auth::Accept
        } else {
            Auth::Reject {
                proceed_with_methods: retry,
                partial_success: false,
            }
        }
    }
}

type Reply = Result<(), russh::Error>;

impl Handler for Login {
    type Error = russh::Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Self::Error> {
        self.endpoint.password = None;
        let admitted = self.server_admits().await;
        Ok(self.verdict(user, admitted))
    }

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Self::Error> {
        self.endpoint.password = password.parse().ok();
        let admitted = self
            .door
            .bouncer
            .check(self.from, self.server_admits())
            .await
            .is_ok();
        Ok(self.verdict(user, admitted))
    }

    /// One game to a connection, so that counting connections counts players.
    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Reply {
        let visitor = Visitor {
            name: self.name.clone(),
            endpoint: self.endpoint.clone(),
            channel,
        };
        if self
            .arrive
            .take()
            .is_some_and(|arrive| arrive.send(visitor).is_ok())
        {
            reply.accept().await;
        }
        Ok(())
    }

    // The visitor reads these requests from the channel. Here they only get their yes or no.

    async fn pty_request(
        &mut self,
        id: ChannelId,
        _: &str,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Reply {
        session.channel_success(id)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Reply {
        session.channel_success(id)
    }

    async fn exec_request(&mut self, id: ChannelId, _: &[u8], session: &mut Session) -> Reply {
        session.channel_success(id)
    }

    async fn subsystem_request(&mut self, id: ChannelId, _: &str, session: &mut Session) -> Reply {
        session.channel_failure(id)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Reply {
        session.channel_failure(id)
    }
}

#[cfg(test)]
mod tests {
    use snake_server::net::Gate;
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_login_has_60_seconds_and_counts_against_its_address_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let door = Arc::new(Door {
            server: "127.0.0.1:1".parse().unwrap(),
            ssh: Arc::new(russh::server::Config {
                keys: vec![crate::host_key::load(folder.path()).unwrap()],
                ..Default::default()
            }),
            gate: Gate::new(9, 1),
            bouncer: Default::default(),
            stopping: Default::default(),
        });
        let (start, from) = (Instant::now(), "192.0.2.1".parse().unwrap());
        let stall = async |banner: &str| {
            let ((mut ours, theirs), mut heard) = (tokio::io::duplex(1 << 16), Vec::new());
            ours.write_all(banner.as_bytes()).await.unwrap();
            tokio::spawn(serve(door.clone(), theirs, from));
            ours.read_to_end(&mut heard).await.unwrap();
            (
                String::from_utf8_lossy(&heard[..7]).into_owned(),
                start.elapsed().as_secs(),
            )
        };
        assert_eq!(
            tokio::join!(stall(""), stall("")),
            (("SSH-2.0".into(), 60), ("too man".into(), 0))
        );
        assert_eq!(stall("SSH-2.0-test\r\n").await, ("SSH-2.0".into(), 121));
    }
}
