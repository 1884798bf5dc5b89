//! The command that a screen shows for others to join with.

use snake_cli::Address;
use snake_protocol::{MAIN_ROOM, Name};

/// It is the way that this viewer came.
#[derive(Clone, Debug)]
pub enum Invitation {
    Client(Address),
    Ssh(Address),
}

impl Invitation {
    pub fn address(&self) -> &Address {
        let (Self::Client(address) | Self::Ssh(address)) = self;
        address
    }

    pub fn command(&self, room: &Name) -> String {
        let is_main = room.key() == MAIN_ROOM;
        let flag = room_flag(room);
        match self {
            Self::Client(address) if is_main => format!("snake-client {}", address.for_shell()),
            Self::Client(address) => format!("snake-client {} {flag}", address.for_shell()),
            Self::Ssh(Address { host, port }) if is_main => format!("ssh -p {port} NAME@{host}"),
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
    fn a_rooms_name_gets_through_the_shell_as_it_is() {
        let address: Address = "host:81".parse().unwrap();
        let native = Invitation::Client(address.clone());
        let over_ssh = Invitation::Ssh(address);
        assert_eq!(
            native.command(&Name::sanitized("Main")),
            "snake-client host:81"
        );
        for room in ["friday", "room 4b", "a;rm $HOME", "it's"] {
            let name = Name::sanitized(room);
            let words = shlex::split(&native.command(&name)).unwrap();
            assert_eq!(words, ["snake-client", "host:81", "--room", room]);

            let words = shlex::split(&over_ssh.command(&name)).unwrap();
            assert_eq!(words[..6], ["ssh", "-t", "-p", "81", "NAME@host", "--"]);
            assert_eq!(
                shlex::split(&words[6..].join(" ")).unwrap(),
                ["--room", room]
            );
        }
    }
}
