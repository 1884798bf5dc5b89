//! Each end of a connection as a state machine: the greeting, acknowledgements, rate limits and
//! silence. It is given each message and the time, and says what to send. Whoever owns the stream
//! only moves bytes.

mod acks;
mod client;
mod server;
#[cfg(test)]
mod tests;

pub use acks::Acknowledged;
pub use client::{ClientConnection, ClientError, check_greeting};
pub use server::{ServerConnection, ServerEvent};
