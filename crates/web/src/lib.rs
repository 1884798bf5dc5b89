//! The door for browsers: one page, and a WebSocket into the same sessions as every other door.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod form;
pub mod http;
mod listener;
mod page;
mod proxy;
pub mod replay;
mod socket;

pub use listener::{WebFlags, WebListener};
