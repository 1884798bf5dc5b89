//! A file for each command.

pub mod ask;
pub mod join;
pub mod play;
pub mod replay;
pub mod trial;
