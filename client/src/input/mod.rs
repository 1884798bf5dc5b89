//! What a player types, apart from the terminal that it came from.

pub mod escape;
pub mod key;
pub mod line_editor;
