//! Where to join, read from whatever a friend has sent: an address, a link or a command.

use std::str::FromStr;

use clap::Parser;
use http::{Uri, uri::Authority};
use snake_cli::{Address, RoomFlags, WRAPPING, as_plain_text};
use snake_protocol::{
    Invalid, MAIN_ROOM, Name, Password, Role, Target, limits::DEFAULT_PORT, require,
};
use snake_transport::tls::Fingerprint;

const PROGRAM: &str = "snake-client";
const HTTP_PORT: u16 = 80;

// The flags of `snake-client` that an invitation may have. (A doc comment would become help text.)
#[derive(Clone, Debug, Parser)]
#[command(name = PROGRAM, no_binary_name = true, disable_help_flag = true)]
pub struct Destination {
    #[arg(value_name = "HOST")]
    pub address: Address,
    #[arg(long)]
    room: Option<Name>,
    #[arg(long)]
    private: bool,
    #[arg(long)]
    spectate: bool,
    /// The menu's name is used, and not this one.
    #[arg(long = "name")]
    _name: Option<String>,
    #[arg(long)]
    pub password: Option<Password>,
    #[arg(long)]
    pub fingerprint: Option<Fingerprint>,
    #[command(flatten)]
    pub settings: RoomFlags,
    #[arg(skip)]
    is_page: bool,
}

impl Destination {
    fn at(address: Address) -> Self {
        Self {
            address,
            room: None,
            private: false,
            spectate: false,
            _name: None,
            password: None,
            fingerprint: None,
            settings: RoomFlags::default(),
            is_page: false,
        }
    }

    /// None if it names no room.
    pub fn target(&self) -> Option<Target> {
        Some(Target::Shared {
            name: self.room.clone()?,
            private: self.private,
        })
    }

    pub fn role(&self) -> Role {
        if self.spectate {
            Role::Spectator
        } else {
            Role::Person
        }
    }

    /// A page's port takes terminals too, unless it is a proxy's.
    pub fn second_guess(&self) -> Option<Address> {
        let usual = Address {
            host: self.address.host.clone(),
            port: DEFAULT_PORT,
        };
        (self.is_page && usual != self.address).then_some(usual)
    }

    fn from_link(link: &str) -> Result<Self, Invalid> {
        let malformed = || Invalid("that link is not like http://192.168.1.5:8080/".into());
        let uri: Uri = link.parse().map_err(|_| malformed())?;
        let port = match uri.scheme_str() {
            Some("http") if uri.host() == uri.authority().map(Authority::as_str) => HTTP_PORT,
            Some("http") => uri.port_u16().ok_or_else(malformed)?,
            // Only a proxy has it.
            Some("https") => DEFAULT_PORT,
            _ => return Err(malformed()),
        };
        let host = uri.host().ok_or_else(malformed)?;
        let mut destination = Self::at(format!("{host}:{port}").parse()?);
        destination.is_page = true;
        for (key, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
            match &*key {
                // A link says so where a command leaves the room out.
                "room" if value == MAIN_ROOM => {}
                "room" => destination.room = Some(value.parse()?),
                "wait" => _ = destination.room.get_or_insert(Name::sanitized(MAIN_ROOM)),
                "watch" => destination.spectate = true,
                _ => {}
            }
        }
        Ok(destination)
    }

    fn from_arguments(arguments: &str) -> Result<Self, Invalid> {
        let words = shlex::split(arguments.trim_end_matches('.'))
            .ok_or(Invalid("a quote is not closed".into()))?;
        Self::try_parse_from(words).map_err(|error| {
            let text = error.to_string();
            let first_line = text.split("\n\n").next().unwrap_or_default();
            let words = first_line
                .split_whitespace()
                .skip_while(|&word| word == "error:");
            Invalid(words.collect::<Vec<_>>().join(" "))
        })
    }
}

impl FromStr for Destination {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let plain = as_plain_text(text).replace("tcp://", "");
        let text = plain.trim();
        require!(!text.is_empty(), "type an address, or paste an invitation");
        if let Some(start) = text.to_ascii_lowercase().find(PROGRAM) {
            let command = text[start..].split('`').next().unwrap_or_default();
            let (_program, arguments) = command.split_once(char::is_whitespace).unwrap_or_default();
            return Self::from_arguments(arguments);
        }
        if text.contains(" --") && !text.contains("ssh ") {
            return Self::from_arguments(text);
        }
        let words = text
            .split_whitespace()
            .map(|word| word.trim_matches(WRAPPING));
        let words: Vec<&str> = words.collect();
        require!(
            !words.contains(&"ssh"),
            "that invitation is for ssh; run it in a shell"
        );
        if let Some(link) = words.iter().find(|word| word.contains('/')) {
            let scheme = if link.contains("://") { "" } else { "http://" };
            return Self::from_link(&format!("{scheme}{link}"));
        }
        // In a sentence, it is the word that has a dot or a colon inside it.
        let is_address = |word: &&&str| word.trim_end_matches(':').contains(['.', ':']);
        let in_sentence = |why| words.iter().find(is_address).ok_or(why)?.parse();
        words.join(" ").parse().or_else(in_sentence).map(Self::at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let destination: Destination = text.parse().map_err(|Invalid(why)| why)?;
        let name = match destination.target() {
            Some(Target::Shared { name, .. }) => name,
            _ => Name::sanitized(MAIN_ROOM),
        };
        Ok(format!(
            "{} {name} {:?}",
            destination.address,
            destination.role()
        ))
    }

    #[test]
    fn an_invitation_is_read_as_people_paste_it() {
        for (pasted, meant) in [
            ("  Arcade \r\n", "arcade:7000 main Person"),
            ("10.0.0.7 : 81", "10.0.0.7:81 main Person"),
            ("Join me at: \"10.0.0.7:81\"!", "10.0.0.7:81 main Person"),
            (
                "run `snake-client host:81` and have fun",
                "host:81 main Person",
            ),
            ("::1", "[::1]:7000 main Person"),
            ("tcp://host：81。", "host:81 main Person"),
            (
                "Run snake-client host:81 —room “a b”.",
                "host:81 a b Person",
            ),
            ("host:81 --room den", "host:81 den Person"),
            ("snake-client host:81", "host:81 main Person"),
            (
                "Join: snake-client host --room 'a b'",
                "host:7000 a b Person",
            ),
            (
                "$ ./Snake-Client.exe host --spectate",
                "host:7000 main Spectator",
            ),
            (
                "join from the network: snake-client \"[::1]:81\"",
                "[::1]:81 main Person",
            ),
            (
                "`snake-client host --room den --first-to 3`",
                "host:7000 den Person",
            ),
            ("http://10.0.0.7:8080/", "10.0.0.7:8080 main Person"),
            (
                "come to <HTTP://Host:81/?room=a%26b+%C3%A9>.",
                "host:81 a&b é Person",
            ),
            ("http://[::1]/?room=den&watch#top", "[::1]:80 den Spectator"),
            ("host:8080/?room=den", "host:8080 den Person"),
            (
                "https://example.org/snake/?room=den",
                "example.org:7000 den Person",
            ),
        ] {
            assert_eq!(read(pasted).as_deref(), Ok(meant), "{pasted}");
        }
    }

    #[test]
    fn anything_else_gets_one_line_that_names_the_cause() {
        for (pasted, cause) in [
            (" ", "type an address"),
            ("host:99999", "a port from 1 to 65535"),
            ("http://host:99999/", "link is not like"),
            ("snake-client", "<HOST>"),
            ("snake-client host --room 'den", "quote"),
            ("snake-client host --record x", "'--record'"),
            ("ssh -p 2222 NAME@host", "for ssh"),
            ("ftp://host/", "link is not like"),
        ] {
            let why = read(pasted).unwrap_err();
            assert!(
                why.contains(cause) && !why.contains('\n'),
                "{pasted}: {why}"
            );
        }
    }
}
