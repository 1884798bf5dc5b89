//! The board. It has two painters: `text` draws it in symbols, and `pixels` in half blocks.

pub mod cues;
pub mod labels;
pub mod map_preview;
pub mod overview;
pub mod pixels;
pub mod text;
pub mod viewport;
