//! Connections: accepting them, limiting them, and carrying messages between them and rooms.

mod gate;
mod listener;
mod receipts;
pub(crate) mod session;

pub use gate::{Bouncer, Gate, MAX_CLIENTS, MAX_PER_IP, Pass, Rate, Throttle};
pub use listener::{Listener, ListenerFlags};
