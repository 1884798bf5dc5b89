//! Who a client is. It is worked out once, when they arrive, and holds none of their secrets.

use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};
use snake_protocol::{Invalid, Join, Name, Role, Text, Token};

use crate::{
    budget::limit_key,
    origin::{Origin, Via},
};

/// A digest stands for a secret, and can be stored without giving the secret away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 16]);

impl Digest {
    pub fn of_token(token: Token) -> Self {
        Self::of(&[b"token", &token.0])
    }

    fn of(parts: &[&[u8]]) -> Self {
        let mut context = Context::new(&SHA256);
        for part in parts {
            context.update(&(part.len() as u64).to_be_bytes());
            context.update(part);
        }
        let mut bytes = [0; 16];
        bytes.copy_from_slice(&context.finish().as_ref()[..16]);
        Self(bytes)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        Token(digest.0).to_hex()
    }
}

impl TryFrom<String> for Digest {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let token = Token::from_hex(&text).ok_or(Invalid("that is no digest".into()))?;
        Ok(Self(token.0))
    }
}

/// A player is a name on one device. A name's code leads to the same player from any device.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The name is digested with the player key, or for want of one, with the address.
    pub device: Digest,
    pub code: Option<Digest>,
}

impl Identity {
    pub fn matches(self, other: Self) -> bool {
        self.device == other.device || (self.code.is_some() && self.code == other.code)
    }
}

/// A room keeps this much of the request that brought a client in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub identity: Identity,
    pub role: Role,
    /// Scores go under this name, which lacks any number that the room adds.
    pub given_name: Name,
    /// A chat allowance and a mute belong to a key, under any name.
    pub speaker: Digest,
    /// The token lets the same program reconnect.
    pub token: Digest,
}

/// An applicant is a client that is asking to be let into a room.
pub struct Applicant<'a> {
    pub join: &'a Join,
    pub origin: Origin,
    pub profile: Profile,
    /// The client is given this, unless the room knows the token that it has brought.
    pub new_token: Token,
    /// This says why it may have its name only with a number, if that is so.
    pub name_refusal: Option<Text>,
}

impl<'a> Applicant<'a> {
    pub fn new(
        join: &'a Join,
        origin: Origin,
        new_token: Token,
        name_refusal: Option<Text>,
    ) -> Self {
        let given_name = match name_refusal {
            Some(_) => join.name.numbered(2),
            None => join.name.clone(),
        };
        let name = given_name.key();
        let holder = key_or_address(join, origin);
        let code = join.name_code.as_ref().filter(|_| name_refusal.is_none());
        let profile = Profile {
            identity: Identity {
                device: Digest::of(&[b"player", &holder.0, name.as_bytes()]),
                code: code.map(|code| Digest::of(&[code.reveal().as_bytes(), name.as_bytes()])),
            },
            role: join.role,
            given_name,
            // A whole class can share an address, so there the name counts.
            speaker: match join.key {
                Some(_) => holder,
                None => Digest::of(&[&holder.0, join.name.key().as_bytes()]),
            },
            token: Digest::of_token(new_token),
        };
        Self {
            join,
            origin,
            profile,
            new_token,
            name_refusal,
        }
    }

    /// This one is on the server's own machine, and has a right to its name.
    pub fn local(join: &'a Join, new_token: Token) -> Self {
        Self::new(join, Origin::tcp([127, 0, 0, 1].into()), new_token, None)
    }

    pub fn is_spectator(&self) -> bool {
        self.join.role == Role::Spectator
    }

    pub fn is_reconnecting(&self) -> bool {
        self.join.token.is_some()
    }
}

fn key_or_address(join: &Join, origin: Origin) -> Digest {
    match join.key {
        // An SSH key is no secret, so it counts only at the door that has seen it sign.
        Some(key) if origin.via == Via::Ssh => Digest::of(&[b"ssh key", &key.0]),
        Some(key) => Digest::of(&[b"key", &key.0]),
        None => {
            let address = limit_key(origin.address).map(|address| address.to_string());
            Digest::of(&[b"address", address.unwrap_or_default().as_bytes()])
        }
    }
}
