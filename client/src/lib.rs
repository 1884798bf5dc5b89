//! The Snake client. It draws what a server says and sends what the player intends; it has no rules.
//!
//! These items serve the sibling crates and may change in any release. The stable interfaces are
//! the command line and its JSON.
#![doc(hidden)]

// Imports run one way: a module uses only those in the groups above its own.

pub mod destination;
pub mod key;
pub mod snapshot;
pub mod theme;

pub mod escape;
pub mod json;
mod line_editor;
pub mod link;
#[cfg_attr(not(feature = "offline"), path = "own_server/absent.rs")]
pub mod own_server;
mod pacer;
pub mod preferences;

pub mod app;
pub mod recording;

pub mod flags;
pub mod view;

pub mod console;

pub mod driver;
pub mod servers;
pub mod terminal;

pub mod colour_depth;
pub mod commands;
