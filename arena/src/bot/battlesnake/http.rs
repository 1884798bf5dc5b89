//! HTTP to one bot's server, on one connection that is kept open for as long as the server allows.

use std::{
    pin::pin,
    sync::{Arc, LazyLock},
};

use anyhow::{Context, bail};
use bytes::Bytes;
use futures_util::FutureExt;
use http::{
    Method, Request, Response, StatusCode, Uri,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HOST, LOCATION, USER_AGENT},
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

use crate::url::{BotUrl, is_https, is_same_origin, server_of};

pub const MAX_RESPONSE_BYTES: usize = 64 << 10;
const MAX_REDIRECTS: usize = 10;
const OUR_NAME: &str = concat!("snake-arena/", env!("CARGO_PKG_VERSION"));

/// No connection could be made, so the fault is not in what the bot did with a request.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Unreachable(anyhow::Error);

static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_safe_default_protocol_versions()
        .expect("the provider has the usual versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    Arc::new(config).into()
});

struct Connection {
    /// The URL that it was made for.
    url: Uri,
    sender: SendRequest<Full<Bytes>>,
    /// A second handle on its socket.
    #[cfg(target_os = "linux")]
    socket: socket2::Socket,
}

impl Connection {
    async fn open(url: &Uri) -> anyhow::Result<Self> {
        let is_encrypted = is_https(url);
        let host = url.host().context("its URL has no host")?;
        let host = host.trim_matches(['[', ']']);
        let port = url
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
        Ok(Self {
            url: url.clone(),
            sender,
            #[cfg(target_os = "linux")]
            socket,
        })
    }

    /// Python's server holds back a body until its head is acknowledged, and Linux would wait 40 ms
    /// to do that. The bot would be blamed for the time.
    fn acknowledge_now(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.socket.set_tcp_quickack(true);
    }
}

pub struct HttpClient {
    pub url: BotUrl,
    idle: Option<Connection>,
    /// The server has been seen to answer twice on one connection.
    keeps_connections: bool,
}

impl HttpClient {
    pub fn new(url: &BotUrl) -> Self {
        Self {
            url: url.clone(),
            idle: None,
            keeps_connections: false,
        }
    }

    /// A POST if there is a body, and otherwise a GET. Cancelling it closes the connection.
    pub async fn fetch(
        &mut self,
        path: &str,
        mut body: Option<Bytes>,
    ) -> anyhow::Result<Response<Bytes>> {
        let mut url = self.url.below(path)?;
        for _ in 0..=MAX_REDIRECTS {
            let response = self.exchange(&url, body.clone()).await?;
            let location = response.headers().get(LOCATION);
            let Some(location) = location.filter(|_| response.status().is_redirection()) else {
                return Ok(response);
            };
            // Any other redirect turns a POST into a GET.
            if !matches!(
                response.status(),
                StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT
            ) {
                body = None;
            }
            url = resolve(location.to_str()?, &url).context("its redirect leads nowhere")?;
        }
        bail!("it redirects more than {MAX_REDIRECTS} times")
    }

    async fn exchange(
        &mut self,
        url: &Uri,
        body: Option<Bytes>,
    ) -> anyhow::Result<Response<Bytes>> {
        let (connection, response) = self.send(url, body).await?;
        let (head, body) = response.into_parts();
        let mut reading = pin!(Limited::new(body, MAX_RESPONSE_BYTES).collect());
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
        Ok(Response::from_parts(head, body.to_bytes()))
    }

    async fn send(
        &mut self,
        url: &Uri,
        body: Option<Bytes>,
    ) -> anyhow::Result<(Connection, Response<Incoming>)> {
        if let Some(mut connection) = self.idle.take()
            && is_same_origin(&connection.url, url)
            && connection.sender.ready().await.is_ok()
        {
            match connection
                .sender
                .try_send_request(self.request(url, body.clone())?)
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
        let mut connection = Box::pin(Connection::open(url)).await.map_err(Unreachable)?;
        let response = connection
            .sender
            .send_request(self.request(url, body)?)
            .await?;
        Ok((connection, response))
    }

    fn request(&self, url: &Uri, body: Option<Bytes>) -> http::Result<Request<Full<Bytes>>> {
        let mut request = Request::builder()
            .uri(url.path_and_query().map_or("/", |target| target.as_str()))
            .header(HOST, server_of(url))
            .header(ACCEPT, "*/*")
            .header(USER_AGENT, OUR_NAME);
        if let Some(authorization) = self.url.authorization_for(url) {
            request = request.header(AUTHORIZATION, authorization);
        }
        if body.is_some() {
            request = request
                .method(Method::POST)
                .header(CONTENT_TYPE, "application/json");
        }
        request.body(body.unwrap_or_default().into())
    }
}

fn resolve(location: &str, base: &Uri) -> anyhow::Result<Uri> {
    let base = base.to_string();
    let base = fluent_uri::Uri::parse(base.as_str())?;
    let target = fluent_uri::UriRef::parse(location)?.resolve_against(&base)?;
    Ok(target.as_str().parse()?)
}
