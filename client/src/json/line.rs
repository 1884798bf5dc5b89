//! A value as one line of JSON.

use serde::Serialize;

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types are plain data with string keys")
}
