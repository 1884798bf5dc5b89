//! What the Snake server and its clients agree on: geometry, messages, their encoding and limits.
//! There are no rules here, and no sockets.
//!
//! The stable interface is the wire format, which `docs/protocol.md` gives byte by byte. The Rust
//! items serve the sibling crates and may change in any release, so rustdoc does not show them.
#![doc(hidden)]

mod body;
pub mod codec;
mod geometry;
pub mod limits;
mod request;
mod secret;
mod settings;
mod text;
mod update;
mod wire;

pub use body::Body;
pub use geometry::{Board, BoardSize, Cell, Direction};
pub use request::*;
pub use secret::{Password, Token};
pub use settings::{Mode, Settings, Wishes};
pub use text::{Name, Text, choose};
pub use update::*;
pub use wire::{Wire, WireError};

/// A count of game steps. In a room it only ever goes up.
pub type Tick = u32;

/// Why a value was refused, in words for the person who typed it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

/// Returns [`Invalid`] from the calling function unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::Invalid(format!($($reason)+)).into());
        }
    };
}
