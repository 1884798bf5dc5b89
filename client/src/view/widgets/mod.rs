//! The parts that screens are made of. Every list of players is a `table`.

pub mod invitation;
pub mod large_text;
pub mod list;
pub mod marks;
pub mod news;
pub mod panel;
pub mod qr_code;
pub mod results;
pub mod roster;
pub mod scoreboard;
pub mod standings;
pub mod table;
pub mod text;
pub mod wall_table;
