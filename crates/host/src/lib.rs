//! What a program needs in order to face the network: a listening socket that can say how to reach
//! it, the game's port with its TLS key, and a log.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod addresses;
mod game_port;
mod listener;
mod log;
mod overflow;
mod threads;
mod tls_key;

pub use addresses::{Offer, addresses_for_others};
pub use game_port::{GamePort, serve_terminal, starts_with_tls};
pub use listener::{Interface, Listener, ListenerFlags, Service, THROUGH_TUNNEL, turn_away};
pub use log::{Log, log_to};
pub use overflow::OverflowFlag;
pub use threads::DoorThreads;
pub use tls_key::TlsKey;
