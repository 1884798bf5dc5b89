//! The `smooth` theme's pictures, which are made of pixels, two to a character.

mod bitmap;
mod board;
mod decoration;
mod effects;
mod ground;
mod moment;
mod snake;
mod sprites;

pub use bitmap::{Pixels, Point, Region};
pub use board::SmoothBoard;
pub use decoration::{Logo, draw_margins, draw_trophies, room_for_trophies};
pub use effects::Confetti;
pub use moment::Timing;
pub use sprites::GROUND;
