//! The first message each way. It is laid out by hand and for good, so that any two versions can
//! agree on one, or at least tell each other what is wrong.

use bytes::Bytes;

use crate::{codec, text::Text, version::Version};

const MAGIC: &[u8] = b"SNAK";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Greeting {
    /// A client's newest version. From a server, the one to be spoken, or in a refusal its newest.
    pub version: u16,
    /// From a server that will go no further.
    pub refusal: Option<Text>,
}

impl Greeting {
    pub fn hello(version: Version) -> Self {
        Self {
            version: version.number(),
            refusal: None,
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
