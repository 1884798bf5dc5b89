//! HTTP for strangers: a request must be short and come at once, and a connection does not last.

use std::{fmt::Display, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use snake_engine::budget::Permit;
use snake_host::{Service, turn_away};
use snake_protocol::{
    Refusal,
    limits::{HANDSHAKE_TIMEOUT, SILENCE_TIMEOUT},
};
use tokio::{net::TcpStream, time::timeout};

/// For the request line and the headers together. No request has a body.
const MAX_REQUEST_BYTES: usize = 16 << 10;
/// Unless it has become a WebSocket by then.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(60);
/// How long a connection that is turned away gets to hear why.
const LINGER: Duration = Duration::from_millis(500);

pub fn service(flag: &'static str) -> Service {
    Service {
        flag,
        busy_message: unavailable("the server is too busy for another connection; try again later"),
        stall_timeout: SILENCE_TIMEOUT,
    }
}

fn unavailable(why: impl Display) -> Vec<u8> {
    let body = format!("{why}\n");
    let headers = format!(
        "content-type: text/plain\r\ncontent-length: {}\r\nconnection: close",
        body.len()
    );
    format!("HTTP/1.1 503 Service Unavailable\r\n{headers}\r\n\r\n{body}").into()
}

pub async fn serve(stream: TcpStream, routes: Router, permit: Result<Permit, Refusal>) {
    if let Err(why) = &permit {
        let _ = timeout(LINGER, turn_away(stream, &unavailable(why))).await;
        return;
    }
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        // This is also how long it may be idle between requests.
        .header_read_timeout(HANDSHAKE_TIMEOUT)
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
        .with_upgrades();
    // Whatever goes wrong is the peer's own loss.
    let _ = timeout(CONNECTION_LIFETIME, connection).await;
}
