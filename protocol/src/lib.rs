//! What the Snake server and its clients agree on: geometry, messages, their encoding, and how each
//! end of a connection behaves. There are no rules here, no sockets and no clock.
//!
//! The stable interface is the wire format, which `docs/protocol.md` gives byte by byte. The Rust
//! items serve the sibling crates and may change in any release, so rustdoc does not show them.
#![doc(hidden)]

mod body;
mod bot_level;
mod changes;
mod codec;
mod colour;
pub mod connection;
mod copies;
mod geometry;
mod greeting;
mod invalid;
mod lead;
pub mod limits;
mod map;
mod matches;
mod mode;
mod party;
mod rate;
mod record;
mod request;
mod ruleset;
mod seat;
mod secret;
pub mod settings;
mod standings;
mod steps;
mod text;
mod tick;
mod update;

pub use body::Body;
pub use bot_level::BotLevel;
pub use changes::{FrameChanges, NamelessDeath, Patch, Patcher, Splice};
pub use codec::LENGTH_BYTES;
pub use colour::Colour;
pub use copies::{FIRST_COPY, name_of_copy, number_of_copy};
pub use geometry::{Board, BoardSize, Cell, Direction};
pub use greeting::{Greeting, VERSION};
pub use invalid::Invalid;
pub use lead::Lead;
pub use map::{Layout, Map};
pub use matches::*;
pub use mode::Mode;
pub use party::{Bite, PartyRound};
pub use rate::{Rate, RateLimiter};
pub use request::*;
pub use ruleset::{FULL_HEALTH, RuleSettings, Ruleset};
pub use seat::{PlayerId, Seat};
pub use secret::{NameCode, Password, Token};
pub use settings::{RoomOptions, Settings};
pub use standings::{Standing, StandingsQuery, Today};
pub use steps::Steps;
pub use text::{Name, Text, as_typed, check_chat_length, clean_chat, parse_choice};
pub use tick::Tick;
pub use update::*;
