//! What a room publishes, and how that is shared between its readers.

mod latest;
pub mod publisher;
mod shared_update;

pub use latest::{Cursor, Feed, LONG_UPDATE_BYTES};
