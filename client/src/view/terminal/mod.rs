//! From a picture to a terminal: the `canvas` that is drawn on, and the `renderer` that turns one
//! canvas after another into bytes.

pub mod canvas;
pub mod paint;
pub mod renderer;
