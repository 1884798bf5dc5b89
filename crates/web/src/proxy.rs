//! Who is really behind a request, and whether they are on our page.

use std::net::{IpAddr, SocketAddr};

use axum::http::{
    HeaderMap, Uri,
    header::{HOST, ORIGIN},
};
use snake_engine::{Origin, Via};

/// The other end of the TCP connection.
#[derive(Clone, Copy)]
pub struct Peer {
    pub address: IpAddr,
    /// The host has said to believe what it says of its own clients.
    pub is_proxy: bool,
}

impl Peer {
    pub fn identify(self, headers: &HeaderMap) -> Result<Origin, &'static str> {
        let forwarded = |name| last_value(headers, name).filter(|_| self.is_proxy);
        let host = forwarded("x-forwarded-host").or(last_value(headers, HOST.as_str()));
        if !is_same_origin(headers, host) {
            return Err(
                "only this server's own page may connect; a proxy must pass on the Host header",
            );
        }
        let address = match forwarded("x-forwarded-for") {
            Some(text) => {
                parse_address(text).ok_or("X-Forwarded-For does not end with an address")?
            }
            None => self.address,
        };
        let scheme = forwarded("x-forwarded-proto")
            .unwrap_or_default()
            .to_lowercase();
        Ok(Origin {
            address: address.to_canonical(),
            via: Via::Web,
            encrypted: matches!(scheme.as_str(), "https" | "wss"),
        })
    }
}

/// The one that the nearest proxy added. Any before it are whatever the client chose to send.
fn last_value<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let line = headers.get_all(name).iter().next_back()?.as_bytes();
    let value = line.rsplit(|&byte| byte == b',').next()?;
    Some(str::from_utf8(value).unwrap_or_default().trim())
}

/// Some proxies add the client's port.
fn parse_address(text: &str) -> Option<IpAddr> {
    let with_port = || Some(text.parse::<SocketAddr>().ok()?.ip());
    text.parse().ok().or_else(with_port)
}

/// A browser lets any site's script open a WebSocket, but always says whose. Other programs do not.
fn is_same_origin(headers: &HeaderMap, host: Option<&str>) -> bool {
    let Some(origin) = headers.get(ORIGIN) else {
        return true;
    };
    let origin = Uri::try_from(origin.as_bytes()).unwrap_or_default();
    match (origin.scheme(), origin.authority(), host) {
        (Some(_), Some(authority), Some(host)) => authority.as_str().eq_ignore_ascii_case(host),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROXY: Peer = Peer {
        address: IpAddr::V4(std::net::Ipv4Addr::LOCALHOST),
        is_proxy: true,
    };
    const STRANGER: Peer = Peer {
        is_proxy: false,
        ..PROXY
    };

    fn identify(peer: Peer, lines: &[(&'static str, &str)]) -> Option<String> {
        let mut headers = HeaderMap::new();
        headers.insert(HOST, "snake.example:8080".parse().unwrap());
        for &(name, value) in lines {
            headers.append(name, value.as_bytes().try_into().unwrap());
        }
        let origin = peer.identify(&headers).ok()?;
        Some(format!("{} {}", origin.address, origin.encrypted))
    }

    #[test]
    fn only_our_own_origin_or_none_is_let_in() {
        assert!(identify(STRANGER, &[]).is_some());
        assert!(identify(STRANGER, &[("origin", "https://SNAKE.example:8080")]).is_some());
        for origin in [
            "null",
            "",
            "http://snake.example",
            "http://snake.example:8080.evil",
            "http://evil",
        ] {
            assert_eq!(identify(STRANGER, &[("origin", origin)]), None, "{origin}");
        }
        let renamed = [("origin", "https://public"), ("x-forwarded-host", "public")];
        assert!(identify(PROXY, &renamed).is_some());
        assert_eq!(identify(STRANGER, &renamed), None);
    }

    #[test]
    fn only_a_proxy_is_believed_and_only_for_the_last_address() {
        let headers = [
            ("x-forwarded-for", "192.0.2.1"),
            ("x-forwarded-for", "127.0.0.1, 192.0.2.7:4000"),
            ("x-forwarded-proto", "HTTPS"),
        ];
        assert_eq!(identify(PROXY, &headers).unwrap(), "192.0.2.7 true");
        assert_eq!(identify(STRANGER, &headers).unwrap(), "127.0.0.1 false");
        assert_eq!(
            identify(PROXY, &[("x-forwarded-for", "é, ::1")]).unwrap(),
            "::1 false"
        );
        assert_eq!(identify(PROXY, &[("x-forwarded-for", "unknown")]), None);
    }
}
