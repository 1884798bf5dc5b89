//! A place in a room, kept up by a task of its own, so that screens and scripts deal only in
//! snapshots and intents.
//!
//! An [`Endpoint`] dials a server and gives a [`Connection`]. A [`Link`] outlives connections: its
//! task makes another when one is lost.

mod builder;
mod connection;
mod credentials;
pub mod destination;
mod endpoint;
mod handle;
mod set;
pub mod snapshot;
mod task;
mod trust;

pub use builder::SnapshotBuilder;
pub use connection::{Connection, ConnectionError, Stream};
pub use credentials::Credentials;
pub use endpoint::{Endpoint, List, NotSnake, ProtectedName, RoomList, Route, UnknownHost};
pub use handle::Link;
pub use set::{LinkId, Links};
pub use task::{Event, LinkStatus};
pub use trust::{Trust, Untrusted};
