//! Where a Battlesnake is, and the login that may come with that.

use std::{fmt, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderValue, Uri, uri::Scheme};
use percent_encoding::percent_decode_str;
use snake_protocol::Invalid;

#[derive(Clone, Debug, PartialEq)]
pub struct BotUrl {
    /// This has no login in it.
    uri: Uri,
    authorization: Option<HeaderValue>,
}

impl BotUrl {
    /// `HOST[:PORT]`.
    pub fn server(&self) -> &str {
        server_of(&self.uri)
    }

    /// A bot may live under a path, and have a query that goes with every request.
    pub fn below(&self, path: &str) -> http::Result<Uri> {
        let mut target = self.uri.path().to_owned();
        if !path.is_empty() {
            target = format!("{}/{path}", target.trim_end_matches('/'));
        }
        if let Some(query) = self.uri.query() {
            target = format!("{target}?{query}");
        }
        http::uri::Builder::from(self.uri.clone())
            .path_and_query(target)
            .build()
    }

    /// A redirect takes the login along only to the same server, or to its host's HTTPS.
    pub fn authorization_for(&self, target: &Uri) -> Option<&HeaderValue> {
        let is_upgrade = target.host() == self.uri.host() && is_https(target);
        let is_same = is_upgrade || is_same_origin(target, &self.uri);
        self.authorization.as_ref().filter(|_| is_same)
    }
}

pub fn server_of(uri: &Uri) -> &str {
    uri.authority().map_or("", |authority| authority.as_str())
}

pub fn is_https(uri: &Uri) -> bool {
    uri.scheme() == Some(&Scheme::HTTPS)
}

pub fn is_same_origin(one: &Uri, other: &Uri) -> bool {
    one.scheme() == other.scheme() && one.authority() == other.authority()
}

impl FromStr for BotUrl {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let malformed = || {
            let advice = "in a login, write a sign by its code, as %2F for /";
            Invalid(format!("that is not a URL; {advice}"))
        };
        let whole: Uri = text.parse().map_err(|_| malformed())?;
        let authority = server_of(&whole);
        let (login, server) = authority.rsplit_once('@').unwrap_or(("", authority));
        // A slash in a password ends the authority, and leaves a part of the password as the port.
        if whole.port().is_none() && whole.host() != Some(server) {
            return Err(malformed());
        }
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let decoded: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
        let authorization = format!("Basic {}", BASE64_STANDARD.encode(decoded));
        let without_login = http::uri::Builder::from(whole.clone()).authority(server);
        Ok(Self {
            uri: without_login.build().map_err(|_| malformed())?,
            authorization: authorization.try_into().ok().filter(|_| !login.is_empty()),
        })
    }
}

/// The query is left out too, since it may hold a key.
impl fmt::Display for BotUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = self.uri.scheme_str().unwrap_or_default();
        write!(f, "{scheme}://{}{}", self.server(), self.uri.path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_go_below_the_bots_url_with_its_query() {
        for (url, path, expected) in [
            ("http://localhost:8000", "", "http://localhost:8000/"),
            (
                "http://localhost:8000",
                "move",
                "http://localhost:8000/move",
            ),
            ("http://[::1]/ada/", "move", "http://[::1]/ada/move"),
            (
                "https://a:b@host/ada?a=b",
                "move",
                "https://host/ada/move?a=b",
            ),
        ] {
            let url: BotUrl = url.parse().unwrap();
            assert_eq!(url.below(path).unwrap(), expected);
        }
    }

    #[test]
    fn a_login_is_decoded_never_shown_and_sent_to_no_other_server() {
        let url: BotUrl = "http://ada:p%40ss@host:81/bot?key=1".parse().unwrap();
        assert_eq!(url.to_string(), "http://host:81/bot");
        let sent_to = |target: &str| url.authorization_for(&target.parse().unwrap());
        assert_eq!(
            sent_to("http://host:81/other").unwrap(),
            "Basic YWRhOnBAc3M="
        );
        assert!(sent_to("https://host/").is_some());
        assert!(sent_to("http://host:82/").is_none() && sent_to("https://other/").is_none());
        assert!("http://ada:p/ss@host".parse::<BotUrl>().is_err());
    }
}
