//! The Snake client. It draws what a server says and sends what the player intends; it has no rules.
//!
//! These items serve the sibling crates and may change in any release. The stable interfaces are
//! the command line and its JSON.
#![doc(hidden)]

// Imports run one way: a module uses only those in the groups above its own.

pub mod input;
pub mod link;

pub mod json;
#[cfg_attr(not(feature = "offline"), path = "own_server/absent.rs")]
pub mod own_server;

pub mod app;

pub mod view;

pub mod shell;

pub mod commands;
