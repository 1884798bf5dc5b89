//! Network addresses as people type them.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    num::NonZeroU16,
    str::FromStr,
};

use snake_protocol::{Invalid, limits::DEFAULT_PORT};
use unicode_normalization::UnicodeNormalization;

/// A chat program or a sentence may put these round an address.
pub const WRAPPING: [char; 10] = ['`', '"', '\'', '!', '<', '>', '(', ')', '.', ','];

/// Undoes what an input method or a word processor has done to a line's punctuation.
pub fn as_plain_text(text: &str) -> String {
    let mut plain = String::new();
    for character in text.nfkc() {
        match character {
            '“' | '”' | '„' | '«' | '»' | '「' | '」' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            '。' => plain.push('.'),
            '‐' | '−' => plain.push('-'),
            '–' | '—' => plain.push_str("--"),
            '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}' => {}
            _ => plain.push(character),
        }
    }
    plain
}

/// `HOST[:PORT]`, where the host is a name, an IPv4 address, or an IPv6 address in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl Address {
    /// This form can be pasted into a shell. Unquoted, zsh takes IPv6 brackets for a pattern.
    pub fn for_shell(&self) -> String {
        if self.host.contains(':') {
            format!("\"{self}\"")
        } else {
            self.to_string()
        }
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self {
            host: address.ip().to_string(),
            port: address.port(),
        }
    }
}

impl FromStr for Address {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let plain = as_plain_text(text).to_lowercase();
        let text = plain
            .trim()
            .trim_matches(WRAPPING)
            .trim_start_matches("tcp://")
            .trim_end_matches('/');
        let malformed =
            || Invalid("write a server as HOST or HOST:PORT, with a port from 1 to 65535".into());
        let (host, port) = match text.rsplit_once(':') {
            // The colons of a bare IPv6 address do not set off a port.
            Some((host, port)) if parse_ip(text).is_err() => {
                let port: NonZeroU16 = port.trim().parse().map_err(|_| malformed())?;
                (host.trim(), port.get())
            }
            _ => (text, DEFAULT_PORT),
        };
        let host = host.trim_start_matches('[').trim_end_matches(']');
        let is_allowed =
            |character: char| character.is_alphanumeric() || ".-_:%".contains(character);
        if host.is_empty() || !host.chars().all(is_allowed) {
            return Err(malformed());
        }
        Ok(Self {
            host: host.into(),
            port,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') {
            write!(f, "[{host}]:{port}")
        } else {
            write!(f, "{host}:{port}")
        }
    }
}

/// For the addresses of `localhost`. Many servers listen only on IPv4, and Windows takes seconds to
/// give up on IPv6.
pub fn prefer_ipv4_loopback(addresses: &mut [SocketAddr]) {
    addresses.sort_by_key(|address| address.ip() != Ipv4Addr::LOCALHOST);
}

/// An address to listen on.
pub fn parse_ip(text: &str) -> Result<IpAddr, Invalid> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let bare = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    bare.parse()
        .map_err(|_| Invalid("give an IP address without a port, such as 127.0.0.1".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn localhost_is_tried_by_ipv4_first_and_other_hosts_in_their_own_order() {
        for (found, first) in [
            (["[::1]:1", "127.0.0.1:1"], 1),
            (["[2001:db8::1]:1", "10.0.0.1:1"], 0),
        ] {
            let mut addresses = found.map(|text| text.parse().unwrap());
            prefer_ipv4_loopback(&mut addresses);
            assert_eq!(addresses[0].to_string(), found[first]);
        }
    }

    #[test]
    fn only_an_ipv6_address_is_quoted_for_a_shell() {
        for (address, pasted) in [
            ("[2001:db8::1]:81", "\"[2001:db8::1]:81\""),
            ("10.0.0.1:81", "10.0.0.1:81"),
        ] {
            let address: SocketAddr = address.parse().unwrap();
            assert_eq!(Address::from(address).for_shell(), pasted);
        }
    }

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("host", "host:7000"),
            (" Host:81\r\n", "host:81"),
            ("host : 81", "host:81"),
            ("host：８１", "host:81"),
            ("10。0。0。1:81。", "10.0.0.1:81"),
            ("“host:81”", "host:81"),
            ("TCP://host:81/", "host:81"),
            ("host:81.", "host:81"),
            ("\u{202a}host:81\u{202c}", "host:81"),
            ("10.0.0.1", "10.0.0.1:7000"),
            ("::1", "[::1]:7000"),
            ("[::1]", "[::1]:7000"),
            ("[::1]:81", "[::1]:81"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
        for typed in [
            "",
            ":81",
            "host:",
            "host:0",
            "host:65536",
            "http://host:81",
            "a b",
        ] {
            assert!(typed.parse::<Address>().is_err(), "{typed:?}");
        }
    }
}
