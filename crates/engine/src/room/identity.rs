//! Who a player is, whichever connection they come by.

use std::net::IpAddr;

use ring::digest::{Context, SHA256};
use snake_protocol::{Join, Name, PlayerId, Role, Text, Token};

use crate::budget::limit_key;

/// How many players who share both a key and a name can be told apart when they come back.
const MAX_TWINS: u8 = 8;
/// Every token starts with this many bytes that stay the same until the server restarts.
pub const BOOT_ID_BYTES: usize = 4;

/// A digest of a key and a name. It gives neither away, so the owner's can be shown as a deed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity([u8; 16]);

impl Identity {
    pub fn of_bot(id: PlayerId) -> Self {
        Self::digest(&[b"bot", &id.0.to_be_bytes()])
    }

    pub fn from_deed(deed: Token) -> Self {
        Self(deed.0)
    }

    pub fn to_deed(self) -> Token {
        Token(self.0)
    }

    fn digest(parts: &[&[u8]]) -> Self {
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

/// A client that is asking to be let into a room.
pub struct Applicant<'a> {
    pub join: &'a Join,
    pub address: IpAddr,
    /// For it to keep, unless the room knows the one that it has brought.
    pub new_token: Token,
    /// Why it may have its name only with a number, if that is so.
    pub name_refusal: Option<Text>,
}

impl<'a> Applicant<'a> {
    /// One on the server's own machine, with a right to its name.
    pub fn local(join: &'a Join, new_token: Token) -> Self {
        Self {
            join,
            address: [127, 0, 0, 1].into(),
            new_token,
            name_refusal: None,
        }
    }

    pub fn is_spectator(&self) -> bool {
        self.join.role == Role::Spectator
    }

    pub fn is_reconnecting(&self) -> bool {
        self.join.token.is_some()
    }

    pub fn is_back_after_restart(&self) -> bool {
        let boot_id = &self.new_token.0[..BOOT_ID_BYTES];
        let old_token = self.join.token;
        old_token.is_some_and(|old| !old.0.starts_with(boot_id))
    }

    /// The name that its scores go under.
    pub fn given_name(&self) -> Name {
        match self.name_refusal {
            Some(_) => self.join.name.numbered(2),
            None => self.join.name.clone(),
        }
    }

    /// The name to try first. One who comes back keeps any number, since standings go by name.
    pub(super) fn preferred_name(&self) -> Name {
        let last_name = self.join.name_in_room.as_ref();
        let number = last_name.and_then(Name::number);
        match number.filter(|_| self.is_reconnecting()) {
            Some(number) => self.join.name.numbered(number),
            None => self.given_name(),
        }
    }

    /// Who it may be. The first is the usual one, and the rest are for when that one is in use. A
    /// name's code leads to the same player from any device.
    pub(super) fn identities(&self) -> Vec<Identity> {
        let holder = self.key_or_address();
        let name = self.given_name().key();
        let code = self
            .join
            .name_code
            .as_ref()
            .filter(|_| self.name_refusal.is_none());
        let by_code = code
            .map(|code| Identity::digest(&[b"code", code.reveal().as_bytes(), name.as_bytes()]));
        let twins =
            (0..MAX_TWINS).map(|twin| Identity::digest(&[&holder.0, name.as_bytes(), &[twin]]));
        by_code.into_iter().chain(twins).collect()
    }

    /// Those whose seat it could take over. That needs a key.
    pub fn own_identities(&self) -> Vec<Identity> {
        match self.join.key {
            Some(_) => self.identities(),
            None => Vec::new(),
        }
    }

    /// For when all of those are in use. Only its token leads back to this one.
    pub(super) fn anonymous_identity(&self) -> Identity {
        Identity::digest(&[b"token", &self.new_token.0])
    }

    /// Whose chat allowance and mute it has. A whole class can share an address, so there the name
    /// counts.
    pub fn speaker(&self) -> Identity {
        let holder = self.key_or_address();
        match self.join.key {
            Some(_) => holder,
            None => Identity::digest(&[&holder.0, self.join.name.key().as_bytes()]),
        }
    }

    fn key_or_address(&self) -> Identity {
        if let Some(key) = self.join.key {
            return Identity::digest(&[b"key", &key.0]);
        }
        let address = limit_key(self.address).map(|address| address.to_string());
        Identity::digest(&[b"address", address.unwrap_or_default().as_bytes()])
    }
}
