//! The Snake client. It draws what a server says and sends what the player intends; it has no rules.
//!
//! These items serve the sibling crates and may change in any release. The stable interfaces are
//! the command line and its JSON.
#![doc(hidden)]

pub mod app;
pub mod commands;
pub mod console;
pub mod driver;
pub mod flags;
pub mod link;
pub mod preferences;
pub mod recording;
pub mod snapshot;
pub mod terminal;
pub mod view;
