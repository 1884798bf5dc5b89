//! How messages grow from version 2 on. A record is a run of fields whose length is known, so a
//! reader can ignore the fields after those that it knows, and take those that the writer did not
//! know as zero: absent, false or empty.
//!
//! Every message is a record. `#[serde(with = "record")]` makes one of a field too, by putting
//! its length in front, so that its type can grow though other fields follow it.

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error},
};

use crate::{codec, invalid::Invalid};

/// Read in place of the fields that an older peer did not write.
const MISSING_FIELDS: [u8; 64] = [0; 64];

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Invalid> {
    let padded = [bytes, &MISSING_FIELDS].concat();
    let (value, _bytes_used) = codec::decode_prefix(&padded)?;
    Ok(value)
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::append(value, &mut bytes);
    bytes
}

pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    encode(value).serialize(serializer)
}

pub fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
where
    T: DeserializeOwned,
    D: Deserializer<'de>,
{
    let bytes = Vec::<u8>::deserialize(deserializer)?;
    decode(&bytes).map_err(D::Error::custom)
}

/// `#[serde(with = "record::each")]` makes a record of each item in a list.
pub mod each {
    use super::*;

    pub fn serialize<S: Serializer>(
        items: &[impl Serialize],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(items.iter().map(encode))
    }

    pub fn deserialize<'de, T, D>(deserializer: D) -> Result<Vec<T>, D::Error>
    where
        T: DeserializeOwned,
        D: Deserializer<'de>,
    {
        let records = Vec::<Vec<u8>>::deserialize(deserializer)?;
        records
            .iter()
            .map(|bytes| decode(bytes).map_err(D::Error::custom))
            .collect()
    }
}
