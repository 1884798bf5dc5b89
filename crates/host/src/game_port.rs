//! The port that `snake-client` dials. TLS and the plain wire share it, and the first byte says which.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use snake_cli::Address;
use snake_engine::{Arrival, Engine, Via, stats::RefusalKind};
use snake_protocol::{
    Greeting, Text,
    limits::{HANDSHAKE_TIMEOUT, SILENCE_TIMEOUT},
};
use snake_transport::tls;
use tokio::{net::TcpStream, time::timeout_at};

use crate::{
    addresses::Offer,
    listener::{Interface, Listener, Service},
    tls_key::TlsKey,
};

pub struct GamePort {
    listener: Listener,
    pub offer: Arc<Offer>,
}

impl GamePort {
    pub fn bind(interface: Interface, port: u16) -> anyhow::Result<Self> {
        let why = "the server is too busy for another connection; try again later";
        let busy = Greeting::refusing(Text::new(why));
        let service = Service {
            flag: "--port",
            busy_message: busy.encode().into(),
            stall_timeout: SILENCE_TIMEOUT,
        };
        let listener = Listener::bind(interface, port, service)?;
        Ok(Self {
            offer: Arc::new(Offer::new(listener.address())),
            listener,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn best_address(&self) -> SocketAddr {
        self.listener.best_address()
    }

    pub fn invitations(&self) -> Vec<String> {
        let command = |address| format!("snake-client {}", Address::from(address).for_shell());
        self.listener.invitations(command)
    }

    pub async fn run(self, engine: &Arc<Engine>, key: TlsKey, stop: impl Future<Output = ()>) {
        let serve = |stream, from| serve_terminal(engine, &key, stream, from);
        tokio::select! {
            () = self.listener.run(stop, serve) => {}
            () = self.offer.follow_network() => {}
        }
    }
}

/// Starts a session for this connection, in a task of its own.
pub fn serve_terminal(engine: &Arc<Engine>, key: &TlsKey, stream: TcpStream, from: IpAddr) {
    let arrival = engine.admit(from, Via::Tcp);
    tokio::spawn(start_session(engine.clone(), key.clone(), stream, arrival));
}

/// A connection that is over a limit, or says nothing, gets a plain session, which tells it so.
async fn start_session(engine: Arc<Engine>, key: TlsKey, stream: TcpStream, mut arrival: Arrival) {
    let deadline = arrival.at + HANDSHAKE_TIMEOUT;
    let is_tls =
        arrival.permit.is_ok() && timeout_at(deadline, starts_with_tls(&stream)).await == Ok(true);
    if !is_tls {
        return engine.serve(stream, arrival);
    }
    // These are boxed for their size: the first for the sake of plain connections, and the second
    // because a session's task would have room for it several times over.
    let handshake = async { key.acceptor().accept(stream).await };
    match timeout_at(deadline, Box::pin(engine.between_ticks(handshake))).await {
        Ok(Ok(stream)) => {
            arrival.origin.encrypted = true;
            engine.serve(Box::new(stream), arrival);
        }
        Ok(Err(_)) | Err(_) => engine.stats().refusals(RefusalKind::TlsHandshake).add(1),
    }
}

pub async fn starts_with_tls(stream: &TcpStream) -> bool {
    let mut first = [0];
    stream.peek(&mut first).await.is_ok() && first == [tls::FIRST_BYTE]
}
