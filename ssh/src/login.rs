//! The answers to an SSH client, as far as its one channel. Forwarding of every kind is refused by
//! russh unless a handler takes it up, and none here does.

use russh::{
    Channel, ChannelId, Disconnect, MethodKind, Pty, Sig,
    keys::{Certificate, HashAlg, ssh_key::public::KeyData},
    server::{Auth, ChannelOpenHandle, Handler, Msg, Response, Session, VerifiedPublicKey},
};
use snake_client::link::Endpoint;
use snake_protocol::{Name, Password, Reason, Refusal, Token};
use tokio::sync::oneshot;

use crate::visit::Visitor;

const BANNER: &str = "Snake knows you by your SSH key. Enter skips a passphrase.\r\n";

type Reply = Result<(), russh::Error>;

pub struct Login {
    /// The way to the server, with the password that the visitor last gave.
    server: Endpoint,
    name: Name,
    /// The first channel takes this.
    visitor: Option<oneshot::Sender<Visitor>>,
}

impl Login {
    /// The visitor comes out of the receiver once they have logged in and opened a channel.
    pub fn new(server: Endpoint) -> (Self, oneshot::Receiver<Visitor>) {
        let (sender, receiver) = oneshot::channel();
        let login = Self {
            server,
            name: Name::sanitized(""),
            visitor: Some(sender),
        };
        (login, receiver)
    }

    /// The door has no password of its own: it asks the server, which also limits guesses. A visitor
    /// who is banned is let in, to be told so.
    async fn is_let_in(&mut self, user: &str, password: Option<Password>) -> bool {
        self.name = Name::sanitized(user);
        self.server.password = password;
        let error = self.server.check_password().await.err();
        let reason = error.as_ref().and_then(snake_cli::refusal_reason);
        !matches!(reason, Some(Reason::Password | Reason::Unavailable))
    }

    async fn log_in(&mut self, user: &str, password: Option<Password>) -> Auth {
        if self.is_let_in(user, password).await {
            return Auth::Accept;
        }
        go_on_with(&[MethodKind::Password])
    }

    /// Any key will do, once it has signed. It says who the visitor is, and replaces no password.
    async fn log_in_with_key(&mut self, user: &str, key: &KeyData) -> Auth {
        let fingerprint = key.fingerprint(HashAlg::Sha256);
        self.server.visitors_key = fingerprint.as_bytes().first_chunk().copied().map(Token);
        let mut answer = self.log_in(user, None).await;
        if let Auth::Reject {
            partial_success, ..
        } = &mut answer
        {
            *partial_success = true;
        }
        answer
    }
}

fn go_on_with(methods: &[MethodKind]) -> Auth {
    Auth::Reject {
        proceed_with_methods: Some(methods.into()),
        partial_success: false,
    }
}

impl Handler for Login {
    type Error = russh::Error;

    async fn authentication_banner(&mut self) -> Result<Option<String>, Self::Error> {
        Ok(Some(BANNER.into()))
    }

    /// A client offers its key only if this is refused.
    async fn auth_none(&mut self, user: &str) -> Result<Auth, Self::Error> {
        use MethodKind::{KeyboardInteractive, Password, PublicKey};
        if self.is_let_in(user, None).await {
            return Ok(go_on_with(&[PublicKey, KeyboardInteractive, Password]));
        }
        Ok(go_on_with(&[PublicKey, Password]))
    }

    async fn auth_publickey(
        &mut self,
        user: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Self::Error> {
        Ok(self.log_in_with_key(user, key.public_key.key_data()).await)
    }

    async fn auth_openssh_certificate(
        &mut self,
        user: &str,
        certificate: &Certificate,
    ) -> Result<Auth, Self::Error> {
        Ok(self.log_in_with_key(user, certificate.public_key()).await)
    }

    /// This lets in a visitor who has no key, and asks them nothing.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _submethods: &str,
        _response: Option<Response<'a>>,
    ) -> Result<Auth, Self::Error> {
        Ok(self.log_in(user, None).await)
    }

    async fn auth_password(&mut self, user: &str, password: &str) -> Result<Auth, Self::Error> {
        Ok(self.log_in(user, password.parse().ok()).await)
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
            server: self.server.clone(),
            channel,
        };
        if let Some(sender) = self.visitor.take()
            && sender.send(visitor).is_ok()
        {
            reply.accept().await;
        }
        Ok(())
    }

    // The visitor reads these requests from the channel. Here they only get their yes or no, if
    // they asked for one. russh sends none by itself, and PuTTY waits for each.

    async fn env_request(
        &mut self,
        id: ChannelId,
        _: &str,
        _: &str,
        session: &mut Session,
    ) -> Reply {
        session.channel_success(id)
    }

    async fn window_change_request(
        &mut self,
        id: ChannelId,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        session: &mut Session,
    ) -> Reply {
        session.channel_success(id)
    }

    async fn signal(&mut self, id: ChannelId, _: Sig, session: &mut Session) -> Reply {
        session.channel_failure(id)
    }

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

/// Takes a client only as far as where it will show its user a reason, and then hangs up.
pub struct Refuser(pub Refusal);

impl Handler for Refuser {
    type Error = russh::Error;

    async fn auth_none(&mut self, _user: &str) -> Result<Auth, Self::Error> {
        Ok(Auth::Accept)
    }

    async fn auth_succeeded(&mut self, session: &mut Session) -> Reply {
        session.disconnect(Disconnect::TooManyConnections, self.0.text.as_str(), "")
    }
}
