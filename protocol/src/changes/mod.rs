//! How a frame, or a long piece of state, is sent as its difference from the one before.
//!
//! The sender checks each shortcut against what the reader will make of it, and sends whole whatever
//! does not come out right. So a reader rebuilds exactly what was meant, whatever the rules are.

mod frame;
mod patch;
mod splice;

pub use frame::{FrameChanges, NamelessDeath};
pub use patch::{Patch, Patcher};
pub use splice::Splice;
