//! A room: who is in it, and what happens to their snakes. It is plain state, with no socket, no
//! disk, and no clock but its own count of the waits that it has asked for.

mod arrival;
mod chat;
mod clock;
mod controls;
mod feed;
mod identity;
mod intents;
mod lag;
mod members;
mod memory;
mod play;
mod quota;
pub mod record;
pub mod requests;
mod scorers;
mod setup;
mod state;

#[cfg(test)]
mod tests;

pub use feed::{Cursor, Feed, LONG_UPDATE_BYTES};
pub use identity::{Applicant, Digest};
pub use members::MemberHandle;
pub use quota::Quota;
pub use scorers::MAX_SCORERS;
pub use setup::opening_settings;
pub use state::Room;
