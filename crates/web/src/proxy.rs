//! Who is really behind a request, and whether they are on our page.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::http::{HeaderMap, Uri, header::ORIGIN};
use ipnet::IpNet;
use snake_engine::{Origin, Via};
use snake_host::THROUGH_TUNNEL;
use snake_protocol::Invalid;

/// An address, or a range of them.
pub fn parse_range(text: &str) -> Result<IpNet, Invalid> {
    if !text.contains('/') {
        return Ok(snake_cli::parse_ip(text)?.to_canonical().into());
    }
    let malformed = |_| Invalid("write a range as 172.16.0.0/12".into());
    text.trim().parse().map_err(malformed)
}

/// The proxies that are believed about their own clients: those that the host has named, and any on
/// loopback unless that is limited.
pub struct Proxies {
    pub named: Vec<IpNet>,
    pub limits_loopback: bool,
}

impl Proxies {
    fn has_named(&self, address: IpAddr) -> bool {
        let address = match address {
            THROUGH_TUNNEL => Ipv4Addr::LOCALHOST.into(),
            other => other,
        };
        self.named.iter().any(|range| range.contains(&address))
    }
}

/// The other end of the TCP connection.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    pub proxies: Arc<Proxies>,
}

pub struct Client {
    pub origin: Origin,
    /// Its address is the word of something on loopback that the host has not named. That may be
    /// only a tunnel, which passes on whatever headers a stranger makes up.
    pub may_be_forged: bool,
}

impl Peer {
    pub fn is_proxy(&self) -> bool {
        self.trusts(self.address)
    }

    fn trusts(&self, address: IpAddr) -> bool {
        address.is_loopback() || self.proxies.has_named(address)
    }

    pub fn identify(&self, headers: &HeaderMap) -> Result<Client, &'static str> {
        // Each proxy adds its client's address. Those before the first stranger's could be anything.
        let mut address = self.address;
        let mut hops = 0;
        let mut may_be_forged = false;
        for text in values_from_last(headers, "x-forwarded-for") {
            if !self.trusts(address) {
                break;
            }
            let client =
                parse_address(text).ok_or("X-Forwarded-For does not end with an address")?;
            may_be_forged |= !self.proxies.has_named(address);
            address = client.to_canonical();
            if address.is_loopback() && self.proxies.limits_loopback {
                address = THROUGH_TUNNEL;
            }
            hops += 1;
        }
        // What the outermost proxy has said. Those within may have added to it, or passed it on.
        let forwarded = |name| {
            let outermost = values_from_last(headers, name).take(hops.max(1)).last();
            outermost.filter(|_| self.is_proxy())
        };

        let host = forwarded("x-forwarded-host").or(values_from_last(headers, "host").next());
        if !is_same_origin(headers, host) {
            return Err(
                "only this server's own page may connect; a proxy must pass on the Host header",
            );
        }
        let scheme = forwarded("x-forwarded-proto")
            .unwrap_or_default()
            .to_lowercase();
        let origin = Origin {
            address,
            via: Via::Web,
            encrypted: matches!(scheme.as_str(), "https" | "wss"),
        };
        Ok(Client {
            origin,
            may_be_forged,
        })
    }
}

fn values_from_last<'a>(
    headers: &'a HeaderMap,
    name: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let lines = headers.get_all(name).into_iter().rev();
    let values = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
    values.map(|value| str::from_utf8(value).unwrap_or_default().trim())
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

    /// These are `--trusted-proxy`, for a request that comes from 10.0.0.1.
    const PROXY: &[&str] = &["10.0.0.1"];
    const STRANGER: &[&str] = &["10.0.0.2"];

    fn identify(trusted: &[&str], lines: &[(&'static str, &str)]) -> Option<String> {
        let named = trusted.iter().map(|text| parse_range(text).unwrap());
        let peer = Peer {
            address: [10, 0, 0, 1].into(),
            proxies: Arc::new(Proxies {
                named: named.collect(),
                limits_loopback: false,
            }),
        };
        let mut headers = HeaderMap::new();
        headers.insert("host", "snake.example:8080".parse().unwrap());
        for &(name, value) in lines {
            headers.append(name, value.as_bytes().try_into().unwrap());
        }
        let origin = peer.identify(&headers).ok()?.origin;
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
    fn a_chain_is_followed_through_trusted_ranges_to_the_first_stranger() {
        let headers = [
            ("x-forwarded-for", "192.0.2.66, 192.0.2.7, 172.17.0.3"),
            ("x-forwarded-proto", "http, https, http"),
        ];
        let both = ["10.0.0.0/8", " 172.16.0.0/12 "];
        assert_eq!(identify(&both, &headers).unwrap(), "192.0.2.7 true");
        assert_eq!(identify(PROXY, &headers).unwrap(), "172.17.0.3 false");
        assert!(parse_range("172.16.0.0/33").is_err());
    }

    #[test]
    fn only_a_proxy_is_believed_and_only_for_the_last_address() {
        let headers = [
            ("x-forwarded-for", "192.0.2.1"),
            ("x-forwarded-for", "127.0.0.1, 192.0.2.7:4000"),
            ("x-forwarded-proto", "HTTPS"),
        ];
        assert_eq!(identify(PROXY, &headers).unwrap(), "192.0.2.7 true");
        assert_eq!(identify(STRANGER, &headers).unwrap(), "10.0.0.1 false");
        assert_eq!(
            identify(PROXY, &[("x-forwarded-for", "é, 2001:db8::1")]).unwrap(),
            "2001:db8::1 false"
        );
        assert_eq!(identify(PROXY, &[("x-forwarded-for", "unknown")]), None);
    }
}
