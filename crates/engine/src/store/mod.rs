//! What the server keeps on disk. All of it is done on other threads than the one that ticks.

mod answer;
pub mod backup;
mod database;
pub mod gamestate;
mod match_history;
pub(crate) mod protections;
mod room_store;
mod rooms;
mod saved;
mod schema;
mod scores;
mod today_reader;
mod unsaved;
mod writer;

pub(crate) use database::Database;
pub use database::Forgotten;
pub(crate) use room_store::{Loaded, RoomStore};
pub(crate) use saved::SavedGames;
pub(crate) use scores::ScoreStore;
