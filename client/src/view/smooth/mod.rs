//! The `smooth` theme's pictures, which are made of pixels, two to a character.

mod board;
mod decoration;
mod effects;
mod ground;
mod moment;
mod pixels;
mod snake;
mod sprites;

pub use board::SmoothBoard;
pub use decoration::{Logo, draw_margins, draw_trophies};
pub use effects::Confetti;
pub use moment::Timing;
pub use pixels::{Pixels, Point, Region};
pub use sprites::GROUND;
