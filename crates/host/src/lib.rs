//! What a program needs in order to face the network: a listening socket that can say how to reach
//! it, the game's port with its TLS key, and a log.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod game_port;
mod listener;
mod log;
mod tls_key;

pub use game_port::GamePort;
pub use listener::{Listener, ListenerFlags, Service, turn_away};
pub use log::log_to_stderr;
pub use tls_key::TlsKey;
