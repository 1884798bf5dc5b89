//! The JSON that `--json` prints and that recordings hold. Scripts and old files depend on it, so
//! a field may be added but never changed. It has types of its own, so that nothing else is frozen.

mod frame;
mod lists;

use serde::Serialize;

pub use frame::{frame_line, parse_frame, recorded_line};
pub use lists::{matches, rooms, scores, timestamp};

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types are plain data with string keys")
}
