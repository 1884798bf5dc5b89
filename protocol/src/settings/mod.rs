//! How a room is set up. `values` holds the settings, `table` describes each of them once, and
//! `form` is how a screen offers them.

mod form;
mod room_limits;
mod setting;
mod table;
mod values;

pub use form::{Choice, SettingsForm};
pub use room_limits::{GUEST_ROOM, HOST_ROOM, RoomLimits};
pub use setting::{Proposal, Setting};
pub use table::*;
pub use values::{RoomOptions, Settings};
