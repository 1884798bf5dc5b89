//! Messages to bytes and back. This is the only module that knows of bincode.

use bincode::{config, error::DecodeError};
use bytes::Bytes;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Invalid, Text, Update, limits::MAX_TO_CLIENT, require};

/// The version of the protocol that this build speaks.
pub const VERSION: u16 = 1;
const MAGIC: &[u8] = b"SNAK";
pub(crate) const LENGTH_BYTES: usize = 4;

/// bincode reserves what a string claims to need, so it must have a limit. It counts integers at
/// their full width against that, and one byte on the wire can be eight decoded.
const DECODE_LIMIT: usize = 8 * MAX_TO_CLIENT;

/// A message with its length in front, ready to write to any number of connections.
pub fn encode(message: &impl Serialize) -> Bytes {
    with_length(|bytes| {
        bincode::serde::encode_into_std_write(message, bytes, config::standard())
            .expect("messages are plain data, and a Vec takes any write");
    })
}

/// These updates and then `Done`.
pub fn encode_answer(updates: impl IntoIterator<Item = Update>) -> Bytes {
    updates
        .into_iter()
        .chain([Update::Done])
        .map(|update| encode(&update))
        .collect::<Vec<_>>()
        .concat()
        .into()
}

/// Reads a message that has had its length taken off.
pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, Invalid> {
    let config = config::standard().with_limit::<DECODE_LIMIT>();
    let (message, used) =
        bincode::serde::decode_from_slice(body, config).map_err(|error| match error {
            DecodeError::OtherString(reason) => Invalid(Text::new(reason).to_string()),
            _ => Invalid("a message is not in the Snake protocol".into()),
        })?;
    require!(used == body.len(), "a message has bytes left over");
    Ok(message)
}

fn with_length(write: impl FnOnce(&mut Vec<u8>)) -> Bytes {
    let mut bytes = Vec::with_capacity(160);
    bytes.resize(LENGTH_BYTES, 0);
    write(&mut bytes);
    let length = (bytes.len() - LENGTH_BYTES) as u32;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_be_bytes());
    bytes.into()
}

/// The first message each way. It is laid out by hand and for good, so that any two versions can
/// at least tell each other what is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Greeting {
    pub version: u16,
    /// From a server that will go no further.
    pub refusal: Option<Text>,
}

impl Greeting {
    pub const HELLO: Self = Self {
        version: VERSION,
        refusal: None,
    };

    pub fn refuse(why: impl std::fmt::Display) -> Self {
        Self {
            version: VERSION,
            refusal: Some(Text::new(why)),
        }
    }

    pub fn encode(&self) -> Bytes {
        let refusal = self.refusal.as_ref().map_or("", Text::as_str);
        with_length(|bytes| {
            bytes.extend([MAGIC, &self.version.to_be_bytes(), refusal.as_bytes()].concat())
        })
    }

    pub fn decode(body: &[u8]) -> Option<Self> {
        let (version, refusal) = body.strip_prefix(MAGIC)?.split_first_chunk()?;
        let refusal = (!refusal.is_empty()).then(|| Text::new(String::from_utf8_lossy(refusal)));
        Some(Self {
            version: u16::from_be_bytes(*version),
            refusal,
        })
    }
}
