//! The command and the link that a screen shows for others to join with.

use snake_cli::Address;
use snake_protocol::{MAIN_ROOM, Name, WebPage};

/// Others are invited by the way that this viewer came.
#[derive(Clone, Debug)]
pub enum Invitation {
    Client(Address),
    /// The viewer is the host, so leaving ends the game.
    Host(Address),
    Ssh(Address),
}

impl Invitation {
    pub fn address(&self) -> &Address {
        let (Self::Client(address) | Self::Host(address) | Self::Ssh(address)) = self;
        address
    }

    pub fn by_ssh(&self, port: u16) -> Option<Self> {
        let host = self.address().host.clone();
        (!matches!(self, Self::Ssh(_))).then_some(Self::Ssh(Address { host, port }))
    }

    /// Where a room is full, both of these lead to its line, and not to a copy of it.
    pub fn link(&self, page: &WebPage, room: &Name, is_full: bool) -> String {
        let address = Address {
            host: self.address().host.clone(),
            port: page.port,
        };
        let base = page
            .url
            .as_ref()
            .map_or(format!("http://{address}/"), ToString::to_string);
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("room", room.as_str());
        if is_full && room.key() == MAIN_ROOM {
            query.append_key_only("wait");
        }
        format!("{base}?{}", query.finish())
    }

    pub fn command(&self, room: &Name, is_full: bool) -> String {
        let needs_no_flag = room.key() == MAIN_ROOM && !is_full;
        let flag = room_flag(room);
        match self {
            Self::Client(address) | Self::Host(address) if needs_no_flag => {
                format!("snake-client {}", address.for_shell())
            }
            Self::Client(address) | Self::Host(address) => {
                format!("snake-client {} {flag}", address.for_shell())
            }
            Self::Ssh(Address { host, port }) if needs_no_flag => {
                format!("ssh -p {port} NAME@{host}")
            }
            Self::Ssh(Address { host, port }) => {
                // The visitor's shell takes off one layer of quotes, and the door another.
                let words: Vec<String> = flag.split(' ').map(quote).collect();
                format!("ssh -t -p {port} NAME@{host} -- {}", words.join(" "))
            }
        }
    }
}

fn room_flag(room: &Name) -> String {
    let separator = if room.as_str().starts_with('-') {
        '='
    } else {
        ' '
    };
    format!("--room{separator}{}", quote(room.as_str()))
}

fn quote(word: &str) -> String {
    let quoted = shlex::try_quote(word).expect("a name holds no NUL");
    quoted.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_to_the_same_host_unless_the_server_names_another() {
        let invitation = Invitation::Ssh("[::1]:22".parse().unwrap());
        let room = Name::sanitized("a&b é");
        let mut page = WebPage {
            port: 81,
            url: None,
        };
        assert_eq!(
            invitation.link(&page, &room, false),
            "http://[::1]:81/?room=a%26b+%C3%A9"
        );
        page.url = Some(snake_protocol::Text::new("https://example.org/snake/"));
        assert!(
            invitation
                .link(&page, &room, false)
                .starts_with("https://example.org/snake/?room=")
        );
    }

    #[test]
    fn a_rooms_name_gets_through_the_shell_as_it_is() {
        let address: Address = "host:81".parse().unwrap();
        let native = Invitation::Client(address.clone());
        let over_ssh = Invitation::Ssh(address);
        assert_eq!(
            native.command(&Name::sanitized("Main"), false),
            "snake-client host:81"
        );
        for room in ["friday", "room 4b", "a;rm $HOME", "it's"] {
            let name = Name::sanitized(room);
            let words = shlex::split(&native.command(&name, false)).unwrap();
            assert_eq!(words, ["snake-client", "host:81", "--room", room]);

            let words = shlex::split(&over_ssh.command(&name, false)).unwrap();
            assert_eq!(words[..6], ["ssh", "-t", "-p", "81", "NAME@host", "--"]);
            assert_eq!(
                shlex::split(&words[6..].join(" ")).unwrap(),
                ["--room", room]
            );
        }
    }
}
