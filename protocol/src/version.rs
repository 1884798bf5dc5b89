//! The versions of the wire. The rest of the code knows one set of messages, and they become a
//! version's bytes only here. Version 2 is those types as they are declared.

use bytes::Bytes;

use crate::{
    codec,
    invalid::Invalid,
    record,
    request::{Intent, Request},
    update::{Refusal, Update},
    v1,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1 = 1,
    V2 = 2,
}

/// Encoding puts a message's length in front of it, and decoding expects that to be gone. An
/// update or an intent that a version cannot carry is encoded as no bytes at all.
impl Version {
    pub const ALL: [Self; 2] = [Self::V1, Self::V2];
    pub const NEWEST: Self = Self::V2;

    pub fn number(self) -> u16 {
        self as u16
    }

    pub fn from_number(number: u16) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|version| version.number() == number)
    }

    /// Its position in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize - 1
    }

    pub fn has_matches(self) -> bool {
        self >= Self::V2
    }

    /// Fails if the request asks for something that this version does not have.
    pub fn encode_request(self, request: &Request) -> Result<Bytes, Refusal> {
        match self {
            Self::V1 => v1::encode_request(request),
            Self::V2 => Ok(codec::encode(request)),
        }
    }

    pub fn decode_request(self, message: &[u8]) -> Result<Request, Invalid> {
        match self {
            Self::V1 => v1::decode_request(message),
            Self::V2 => record::decode(message),
        }
    }

    pub fn encode_intent(self, intent: &Intent) -> Bytes {
        match self {
            Self::V1 => v1::encode_intent(intent),
            Self::V2 => codec::encode(intent),
        }
    }

    pub fn decode_intent(self, message: &[u8]) -> Result<Intent, Invalid> {
        match self {
            Self::V1 => v1::decode_intent(message),
            Self::V2 => record::decode(message),
        }
    }

    pub fn encode_update(self, update: &Update) -> Bytes {
        match self {
            Self::V1 => v1::encode_update(update),
            Self::V2 => codec::encode(update),
        }
    }

    pub fn decode_update(self, message: &[u8]) -> Result<Update, Invalid> {
        match self {
            Self::V1 => v1::decode_update(message),
            Self::V2 => record::decode(message),
        }
    }

    /// The whole answer to a request: these updates, and then `Done`.
    pub fn encode_answer(self, updates: impl IntoIterator<Item = Update>) -> Bytes {
        let mut bytes = Vec::new();
        for update in updates {
            bytes.extend_from_slice(&self.encode_update(&update));
        }
        bytes.extend_from_slice(&self.encode_update(&Update::Done));
        bytes.into()
    }
}
