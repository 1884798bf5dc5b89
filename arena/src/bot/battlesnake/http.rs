//! HTTP to one bot's server, on one connection that is kept open for as long as the server allows.

use std::{
    pin::pin,
    sync::{Arc, LazyLock},
};

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use futures_util::FutureExt;
use http::{
    HeaderMap, HeaderValue, Method, Request, Response, StatusCode, Uri,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HOST, USER_AGENT},
    uri::Scheme,
};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::{
    body::Incoming,
    client::conn::http1::{self, SendRequest},
};
use hyper_util::rt::TokioIo;
use rustls::{ClientConfig, RootCertStore};
use snake_transport::tls::PROVIDER;
use tokio::net::{TcpStream, lookup_host};
use tokio_rustls::TlsConnector;
use tokio_util::either::Either;

pub const MAX_RESPONSE_BYTES: usize = 64 << 10;

static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    let config = ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_safe_default_protocol_versions()
        .expect("the provider has the usual versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    Arc::new(config).into()
});

struct Connection {
    sender: SendRequest<Full<Bytes>>,
    /// A second handle on its socket.
    #[cfg(target_os = "linux")]
    socket: socket2::Socket,
}

impl Connection {
    /// Python's server holds back a body until its head is acknowledged, and Linux would wait 40 ms
    /// to do that. The bot would be blamed for the time.
    fn acknowledge_now(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.socket.set_tcp_quickack(true);
    }
}

pub struct HttpClient {
    pub url: Uri,
    headers: HeaderMap,
    idle: Option<Connection>,
    /// The server has been seen to answer twice on one connection.
    keeps_connections: bool,
}

impl HttpClient {
    pub fn new(url: &Uri) -> Self {
        Self {
            url: url.clone(),
            headers: headers_for(url),
            idle: None,
            keeps_connections: false,
        }
    }

    /// A POST if there is a body, and otherwise a GET. Cancelling it closes the connection.
    pub async fn fetch(
        &mut self,
        path: &str,
        body: Option<Bytes>,
    ) -> anyhow::Result<(StatusCode, Bytes)> {
        let (connection, response) = self.send(path, body).await?;
        let status = response.status();
        let mut reading = pin!(Limited::new(response.into_body(), MAX_RESPONSE_BYTES).collect());
        let body = match reading.as_mut().now_or_never() {
            Some(body) => body,
            None => {
                connection.acknowledge_now();
                reading.await
            }
        };
        let body = body.map_err(|error| match error.downcast::<LengthLimitError>() {
            Ok(too_long) => anyhow::Error::from(*too_long),
            Err(other) => anyhow::Error::from_boxed(other),
        })?;
        self.idle = Some(connection);
        Ok((status, body.to_bytes()))
    }

    async fn send(
        &mut self,
        path: &str,
        body: Option<Bytes>,
    ) -> anyhow::Result<(Connection, Response<Incoming>)> {
        if let Some(mut connection) = self.idle.take()
            && connection.sender.ready().await.is_ok()
        {
            match connection
                .sender
                .try_send_request(self.request(path, body.clone())?)
                .await
            {
                Ok(response) => {
                    self.keeps_connections = true;
                    return Ok((connection, response));
                }
                // A server that closes after every answer, without saying so, has not read this.
                Err(error) if error.message().is_some() || !self.keeps_connections => {}
                Err(error) => return Err(error.into_error().into()),
            }
        }
        // Boxed, or every request would carry room for a TLS handshake.
        let mut connection = Box::pin(self.connect()).await?;
        let response = connection
            .sender
            .send_request(self.request(path, body)?)
            .await?;
        Ok((connection, response))
    }

    async fn connect(&self) -> anyhow::Result<Connection> {
        let is_encrypted = self.url.scheme() == Some(&Scheme::HTTPS);
        let host = self.url.host().context("its URL has no host")?;
        let host = host.trim_matches(['[', ']']);
        let port = self
            .url
            .port_u16()
            .unwrap_or(if is_encrypted { 443 } else { 80 });
        let mut addresses: Vec<_> = lookup_host((host, port)).await?.collect();
        snake_cli::prefer_ipv4_loopback(&mut addresses);
        let stream = TcpStream::connect(&addresses[..]).await?;
        stream.set_nodelay(true)?;
        #[cfg(target_os = "linux")]
        let socket = socket2::SockRef::from(&stream).try_clone()?;
        let stream = if is_encrypted {
            Either::Left(TLS.connect(host.to_owned().try_into()?, stream).await?)
        } else {
            Either::Right(stream)
        };
        let (sender, driver) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(driver);
        Ok(Connection {
            sender,
            #[cfg(target_os = "linux")]
            socket,
        })
    }

    fn request(&self, path: &str, body: Option<Bytes>) -> http::Result<Request<Full<Bytes>>> {
        let mut request = Request::new(Full::default());
        *request.uri_mut() = below(&self.url, path).try_into()?;
        *request.headers_mut() = self.headers.clone();
        if let Some(body) = body {
            let json = HeaderValue::from_static("application/json");
            request.headers_mut().insert(CONTENT_TYPE, json);
            *request.method_mut() = Method::POST;
            *request.body_mut() = body.into();
        }
        Ok(request)
    }
}

/// Those that go with every request.
fn headers_for(url: &Uri) -> HeaderMap {
    let authority = url.authority().map_or("", |authority| authority.as_str());
    let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let mut headers = vec![
        (HOST, host.to_owned()),
        (ACCEPT, "*/*".into()),
        (
            USER_AGENT,
            concat!("snake-arena/", env!("CARGO_PKG_VERSION")).into(),
        ),
    ];
    if !login.is_empty() {
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        headers.push((AUTHORIZATION, format!("Basic {encoded}")));
    }
    let checked = |(name, text): (_, String)| Some((name, text.try_into().ok()?));
    headers.into_iter().filter_map(checked).collect()
}

/// A bot may live under a path, and have a query that goes with every request.
fn below(url: &Uri, path: &str) -> String {
    let mut target = url.path().to_owned();
    if !path.is_empty() {
        target = format!("{}/{path}", target.trim_end_matches('/'));
    }
    match url.query() {
        Some(query) => format!("{target}?{query}"),
        None => target,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_go_below_the_bots_url_with_its_query_and_its_login() {
        for (url, path, expected) in [
            ("http://localhost:8000", "", "/"),
            ("http://localhost:8000", "move", "/move"),
            ("http://localhost/ada/", "move", "/ada/move"),
            ("https://localhost/ada?a=b", "move", "/ada/move?a=b"),
        ] {
            assert_eq!(below(&url.parse().unwrap(), path), expected);
        }
        let client = HttpClient::new(&"http://ada:sesame@[::1]:8000".parse().unwrap());
        let request = client.request("", None).unwrap();
        assert_eq!(request.headers()[HOST], "[::1]:8000");
        assert_eq!(request.headers()[AUTHORIZATION], "Basic YWRhOnNlc2FtZQ==");
    }
}
