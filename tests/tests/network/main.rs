//! The real server and the real client, joined by pipes on virtual time.
#![allow(clippy::unwrap_used)]

mod bad_clients;
mod bad_servers;
mod lag;
mod limits;
mod reconnect;
mod traffic;

use std::{sync::Arc, time::Duration};

use snake_client::link::{Endpoint, Event, Link, Route, Trouble};
use snake_protocol::*;
use snake_tests::peer::{Host, Peer, joining};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    time::{Instant, sleep},
};

const SECOND: Duration = Duration::from_secs(1);
/// Addresses that the server is told of. Nothing is ever sent to them.
const AFAR: [&str; 2] = ["192.0.2.1", "192.0.2.2"];

/// With no walls, a snake that nobody steers lives on.
fn endless() -> Wishes {
    Wishes {
        wrap: true,
        size: Some(BoardSize::of(100, 100)),
        ..Wishes::default()
    }
}

fn host() -> Host {
    Host::start(endless(), |_| ())
}

fn through(pipe: impl Fn() -> tokio::io::DuplexStream + Send + Sync + 'static) -> Endpoint {
    Endpoint {
        route: Route::Pipe(Arc::new(pipe)),
        password: None,
    }
}

#[track_caller]
fn assert_refused<T>(result: anyhow::Result<T>, words: &str) {
    let error = result.err().map(|error| error.to_string());
    assert!(
        error.as_ref().is_some_and(|it| it.contains(words)),
        "{error:?}"
    );
}
