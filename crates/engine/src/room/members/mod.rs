//! Who is in a room: its players, who have a seat or are in line for one, and its spectators.

pub mod client;
mod colours;
mod former;
mod line;
pub mod mail;
mod names;
pub mod ownership;
pub mod player;
pub mod presence;
mod roll;
mod seats;
mod spectators;

pub use roll::{MemberHandle, Members};
