//! HTTP for strangers: a request must be short and come at once, and a connection does not last.

use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use snake_engine::budget::Permit;
use snake_host::Service;
use snake_protocol::limits::{HANDSHAKE_TIMEOUT, SILENCE_TIMEOUT};
use tokio::{net::TcpStream, time::timeout};

/// For the request line and the headers together. No request has a body.
const MAX_REQUEST_BYTES: usize = 16 << 10;
/// Unless it has become a WebSocket by then.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(60);

pub fn service(flag: &'static str) -> Service {
    Service {
        flag,
        busy_message: b"HTTP/1.1 503 Service Unavailable\r\ncontent-length: 0\r\n\r\n".into(),
        stall_timeout: SILENCE_TIMEOUT,
    }
}

pub async fn serve(stream: TcpStream, routes: Router, _permit: Permit) {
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
