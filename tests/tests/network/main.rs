//! The real server and the real client, joined by pipes on virtual time.
#![allow(clippy::unwrap_used)]

mod admin;
mod bad_clients;
mod bad_servers;
mod changes;
mod growth;
mod lag;
mod limits;
mod matches;
mod overflow;
mod players;
mod reconnect;
mod stalls;
mod stored_rooms;
mod traffic;

use std::{sync::Arc, time::Duration};

use snake_client::link::{Endpoint, Event, Link, LinkId, LinkStatus, snapshot::Snapshot};
use snake_protocol::*;
use snake_tests::peer::{Peer, TestServer, joining, through};
use snake_transport::{Transport, TransportError};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex},
    time::{Instant, sleep},
};

const SECOND: Duration = Duration::from_secs(1);
/// Addresses that the server is told of. Nothing is ever sent to them.
const REMOTE: [&str; 2] = ["192.0.2.1", "192.0.2.2"];

/// With no walls, a snake that nobody steers lives on.
fn endless() -> RoomOptions {
    RoomOptions {
        wrap: Some(true),
        size: Some(BoardSize::of(100, 100)),
        ..RoomOptions::default()
    }
}

fn server() -> TestServer {
    TestServer::start(endless(), |_| ())
}

fn request(kind: RequestKind) -> Vec<u8> {
    let request = Request {
        password: None,
        kind,
    };
    request.encode().into()
}

/// A connection that has exchanged greetings, and whose request is the test's to write.
async fn greeted(server: &TestServer) -> Transport<DuplexStream> {
    let mut transport = Transport::new(server.connector(REMOTE[0])(), 1024);
    let hello = Greeting::HELLO;
    transport.write(&hello.encode()).await.unwrap();
    assert_eq!(
        Greeting::decode(&transport.read().await.unwrap()),
        Some(hello)
    );
    transport
}

async fn read_update(transport: &mut Transport<DuplexStream>) -> Update {
    let message = transport.read().await.unwrap();
    Update::decode(&message).unwrap()
}

fn a_match() -> RoomOptions {
    RoomOptions {
        mode: Some(Mode::Royale),
        first_to: Some(3),
        ..RoomOptions::default()
    }
}

fn in_den(name: &str, options: RoomOptions) -> Join {
    Join {
        room: Target::public("den"),
        options,
        ..joining(name)
    }
}

async fn players_in_main(server: &TestServer) -> u16 {
    server.local().rooms().await.unwrap()[0].players
}

async fn until(link: &mut Link, is_wanted: impl Fn(&Snapshot) -> bool) -> Snapshot {
    for _ in 0..1000 {
        match link.next().await {
            Event::Snapshot(snapshot) if is_wanted(&snapshot) => return *snapshot,
            Event::Failed(error) => panic!("{error}"),
            _ => {}
        }
    }
    panic!("no such frame came");
}

#[track_caller]
fn assert_refused<T>(result: anyhow::Result<T>, words: &str) {
    let Err(error) = result else {
        panic!("it was not refused with {words:?}");
    };
    assert!(error.to_string().contains(words), "{error}");
}
