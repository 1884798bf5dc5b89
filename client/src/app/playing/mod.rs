//! The screen of a live game. `screen` follows what the server says, and `keys` turns keys into
//! intents.

pub mod chat_box;
mod commands_sent;
pub mod keys;
pub mod lobby;
pub mod local_player;
mod notices;
pub mod overlay;
pub mod screen;
