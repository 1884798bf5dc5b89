//! A WebSocket as a stream of bytes. Its binary messages, end to end, are what TCP would carry.

use std::{
    future::ready,
    io,
    net::Ipv4Addr,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Extension,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use snake_engine::Engine;
use snake_protocol::{Invalid, Rate, RateLimiter};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::io::{CopyToBytes, SinkWriter, StreamReader};

use crate::proxy::Peer;

/// The library's defaults would cost 133 KiB a connection.
const READ_BUFFER_BYTES: usize = 512;
const MAX_MESSAGE_BYTES: usize = 4096;
/// For pings and whatever else has no bytes for the session, which limits the rest.
const EMPTY_MESSAGE_RATE: Rate = Rate {
    burst: 10,
    interval: Duration::from_millis(200),
};

pub async fn open(
    State(engine): State<Arc<Engine>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let client = match peer.identify(&headers) {
        Ok(client) => client,
        Err(why) => return (StatusCode::FORBIDDEN, why).into_response(),
    };
    // One that is over a limit is told so by its session, since a page cannot read an HTTP error.
    let mut arrival = engine.admit(client.origin.address, client.origin.via);
    arrival.origin = client.origin;
    if client.may_be_forged && !client.origin.address.is_loopback() {
        arrival.guessers.push(Ipv4Addr::LOCALHOST.into());
    }
    upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        // Boxed, because a session's task would have room for it several times over.
        .on_upgrade(async move |socket| engine.serve(Box::new(as_stream(socket)), arrival))
}

fn as_stream(socket: WebSocket) -> impl AsyncRead + AsyncWrite + Unpin {
    let mut empty_messages = RateLimiter::new(EMPTY_MESSAGE_RATE, Instant::now());
    let bytes = socket
        .sink_map_err(io::Error::other)
        .with(|bytes: Bytes| ready(io::Result::Ok(Message::Binary(bytes))))
        .map(move |message| match message.map_err(explain)? {
            Message::Binary(bytes) if !bytes.is_empty() => Ok(bytes),
            Message::Text(_) => Err(unacceptable("a WebSocket message must be binary")),
            _ if empty_messages.try_acquire(Instant::now()) => Ok(Bytes::new()),
            _ => Err(unacceptable(
                "too many WebSocket messages are pings or empty",
            )),
        });
    SinkWriter::new(StreamReader::new(CopyToBytes::new(bytes)))
}

/// The session tells its client of this kind of error, and takes any other for a lost connection.
fn unacceptable(why: impl Into<String>) -> io::Error {
    io::Error::other(Invalid(why.into()))
}

fn explain(error: axum::Error) -> io::Error {
    let cause = error.into_inner();
    match cause.downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => unacceptable(format!(
            "a WebSocket message is over {MAX_MESSAGE_BYTES} bytes"
        )),
        _ => io::Error::other(cause),
    }
}
