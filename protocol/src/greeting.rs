//! The first message each way. It is laid out by hand and for good, so that ends of different
//! versions can tell each other what to upgrade.

use std::cmp::Ordering;

use bytes::Bytes;

use crate::{
    codec,
    text::Text,
    update::{Reason, Refusal},
};

/// The version of the wire. It stays the same as messages grow, and any other is refused.
pub const VERSION: u16 = 2;
const MAGIC: &[u8] = b"SNAK";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Greeting {
    pub version: u16,
    /// Why the server will go no further.
    pub refusal: Option<Text>,
}

impl Greeting {
    pub const HELLO: Self = Self {
        version: VERSION,
        refusal: None,
    };

    pub fn refusing(why: Text) -> Self {
        Self {
            version: VERSION,
            refusal: Some(why),
        }
    }

    pub fn encode(&self) -> Bytes {
        codec::with_length(|bytes| {
            bytes.extend(MAGIC);
            bytes.extend(self.version.to_be_bytes());
            if let Some(refusal) = &self.refusal {
                bytes.extend(refusal.as_str().as_bytes());
            }
        })
    }

    pub fn decode(message: &[u8]) -> Option<Self> {
        let (version, rest) = message.strip_prefix(MAGIC)?.split_first_chunk()?;
        let refusal = match rest {
            [] => None,
            text => Some(Text::new(String::from_utf8_lossy(text))),
        };
        Some(Self {
            version: u16::from_be_bytes(*version),
            refusal,
        })
    }
}

/// Fails with the name of the end that is behind.
pub fn check_versions(server: u16, client: u16) -> Result<(), Refusal> {
    let advice = match server.cmp(&client) {
        Ordering::Equal => return Ok(()),
        Ordering::Less => "ask the host to upgrade the server",
        Ordering::Greater => "upgrade the client",
    };
    Err(Reason::Failed.because(format!(
        "the server speaks version {server} of the protocol and the client {client}; {advice}"
    )))
}
