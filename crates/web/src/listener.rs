//! The web port: its flags, its limits, and how the host is told of it.

use std::{
    io::{self, IsTerminal},
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{Extension, http::Uri, routing::get};
use ipnet::IpNet;
use snake_cli::qr_rows;
use snake_engine::{Engine, admission::ConnectionLimiter};
use snake_host::{Interface, Listener, TlsKey, serve_terminal, starts_with_tls};
use snake_protocol::{Invalid, Text, WebPage, limits::HANDSHAKE_TIMEOUT, require};
use tokio::time::timeout;

use crate::{
    http, page,
    proxy::{self, Peer, Proxies},
    socket,
};

/// This many connections may fetch the page. A WebSocket counts against the engine's limits.
const MAX_CONNECTIONS: u32 = 2048;
/// A browser opens six at once, and a classroom may share an address.
const MAX_PER_ADDRESS: u32 = 256;
const MAX_URL_BYTES: usize = 200;
const BLACK_ON_WHITE: &str = "\x1b[30;107m";
const RESET: &str = "\x1b[0m";

// (A doc comment would become help text.)
#[derive(Clone, clap::Args)]
pub struct WebFlags {
    /// The page's address as guests reach it, for QR codes [default: this machine's]
    #[arg(long, value_name = "URL", env = "SNAKE_WEB_URL", value_parser = parse_url)]
    web_url: Option<Text>,
    /// Believe the X-Forwarded headers of a proxy at this address, or in a range such as 172.16.0.0/12; may be repeated [default: one on loopback]
    #[arg(long, value_name = "ADDR", requires = "web_port", value_parser = proxy::parse_range)]
    trusted_proxy: Vec<IpNet>,
}

/// The URL gets a slash at its end, since the page's own files are found relative to that.
fn parse_url(text: &str) -> Result<Text, Invalid> {
    let url: Uri = text.trim().parse().unwrap_or_default();
    require!(
        matches!(url.scheme_str(), Some("http" | "https")) && url.query().is_none(),
        "write it as https://example.org or http://192.168.1.5:8080"
    );
    require!(
        text.len() <= MAX_URL_BYTES,
        "it is at most {MAX_URL_BYTES} bytes long"
    );
    Ok(Text::new(format!(
        "{}/",
        url.to_string().trim_end_matches('/')
    )))
}

pub struct WebListener {
    listener: Listener,
    url: Option<Text>,
    proxies: Arc<Proxies>,
}

impl WebListener {
    pub fn bind(interface: Interface, port: u16, flags: &WebFlags) -> anyhow::Result<Self> {
        let proxies = Proxies {
            named: flags.trusted_proxy.clone(),
            limits_loopback: interface.limits_loopback,
        };
        Ok(Self {
            listener: Listener::bind(interface, port, http::service("--web-port"))?,
            url: flags.web_url.clone(),
            proxies: proxies.into(),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn page(&self) -> WebPage {
        WebPage {
            port: self.address().port(),
            url: self.url.clone(),
        }
    }

    pub fn invitations(&self) -> Vec<String> {
        match &self.url {
            Some(url) => vec![format!("join from a browser: {url}")],
            None => self
                .listener
                .invitations(|address| format!("http://{address}/")),
        }
    }

    /// The code has the address that is likeliest to work from a phone.
    pub fn qr_code(&self) -> Vec<String> {
        let address = self.listener.best_address();
        let link = self
            .url
            .as_ref()
            .map_or(format!("http://{address}/"), Text::to_string);
        let rows = qr_rows(&link).unwrap_or_default();
        if !io::stdout().is_terminal() {
            return rows;
        }
        rows.iter()
            .map(|row| format!("{BLACK_ON_WHITE}{row}{RESET}"))
            .collect()
    }

    /// It serves terminals as well, so that the page's link is an address for them too.
    pub async fn run(self, engine: Arc<Engine>, key: TlsKey, stop: impl Future<Output = ()>) {
        let socket = get(socket::open).with_state(engine.clone());
        let routes = page::routes().route("/socket", socket);
        let per_address = MAX_PER_ADDRESS.saturating_mul(engine.crowd_factor());
        let connections = ConnectionLimiter::new(MAX_CONNECTIONS, per_address);
        let serve = |stream, address| {
            let peer = Peer {
                address,
                proxies: self.proxies.clone(),
            };
            // A proxy speaks for many, so like loopback it has no limit of its own.
            let counted_as = if peer.is_proxy() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                address
            };
            let routes = routes.clone().layer(Extension(peer));
            let permit = connections.try_acquire(counted_as);
            let engine = engine.clone();
            let key = key.clone();
            tokio::spawn(async move {
                if permit.is_err() {
                    return http::serve(stream, routes, permit).await;
                }
                match timeout(HANDSHAKE_TIMEOUT, starts_with_tls(&stream)).await {
                    Ok(true) => serve_terminal(&engine, &key, stream, address),
                    Ok(false) => http::serve(stream, routes, permit).await,
                    Err(_silent) => {}
                }
            });
        };
        self.listener.run(stop, serve).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_taken_as_people_type_it() {
        for text in ["https://example.org/snake", " HTTPS://example.org/snake/ "] {
            assert_eq!(parse_url(text), Ok(Text::new("https://example.org/snake/")));
        }
        for text in [
            "example.org",
            "example.org:8080",
            "ftp://example.org",
            "http://a/?b",
            "http://a b",
        ] {
            assert!(parse_url(text).is_err(), "{text}");
        }
    }
}
