//! HTTP for strangers: one request to a connection, which must be short and come at once.

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use snake_host::Service;
use snake_protocol::limits::{HANDSHAKE_TIMEOUT, SILENCE_TIMEOUT};
use tokio::{net::TcpStream, time::timeout};

/// For the request line and the headers together. No request has a body.
const MAX_REQUEST_BYTES: usize = 16 << 10;

pub fn service(flag: &'static str) -> Service {
    Service {
        flag,
        busy_message: b"HTTP/1.1 503 Service Unavailable\r\ncontent-length: 0\r\n\r\n".into(),
        stall_timeout: SILENCE_TIMEOUT,
    }
}

pub async fn serve(stream: TcpStream, routes: Router) {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HANDSHAKE_TIMEOUT)
        .max_buf_size(MAX_REQUEST_BYTES)
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
    // Whatever goes wrong is the peer's own loss.
    let _ = timeout(HANDSHAKE_TIMEOUT + SILENCE_TIMEOUT, connection).await;
}
