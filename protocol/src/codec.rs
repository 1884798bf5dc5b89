//! Values to bytes and back. This is the only module that knows of bincode.

use bincode::{config, error::DecodeError};
use bytes::Bytes;
use serde::{Serialize, de::DeserializeOwned};

use crate::{invalid::Invalid, limits::MAX_TO_CLIENT, text::Text};

/// Each message starts with its length, in this many bytes.
pub const LENGTH_BYTES: usize = 4;
/// Enough for a frame of eight snakes.
const USUAL_MESSAGE_BYTES: usize = 160;

/// bincode reserves what a string claims to need, so it must have a limit. It counts integers at
/// their full width against that, and one byte on the wire can be eight decoded.
const DECODE_LIMIT: usize = 8 * MAX_TO_CLIENT;

/// A message with its length in front, ready to write to any number of connections.
pub fn encode(message: &impl Serialize) -> Bytes {
    with_length(|bytes| append(message, bytes))
}

pub fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, config::standard())
        .expect("messages are plain data, and a Vec takes any write");
}

/// What `write` appends, with its length in front.
pub fn with_length(write: impl FnOnce(&mut Vec<u8>)) -> Bytes {
    let mut bytes = Vec::with_capacity(USUAL_MESSAGE_BYTES);
    bytes.resize(LENGTH_BYTES, 0);
    write(&mut bytes);
    let length = (bytes.len() - LENGTH_BYTES) as u32;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_be_bytes());
    // Rooms keep these, so the room to spare is given back.
    bytes.into_boxed_slice().into()
}

/// The value that `bytes` starts with, and how many of them it took.
pub fn decode_prefix<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, usize), Invalid> {
    let config = config::standard().with_limit::<DECODE_LIMIT>();
    bincode::serde::decode_from_slice(bytes, config).map_err(|error| match error {
        // One of our own types has refused its value, and says why.
        DecodeError::OtherString(reason) => Invalid(Text::new(reason).to_string()),
        _ => Invalid("a message is not in the Snake protocol".into()),
    })
}
