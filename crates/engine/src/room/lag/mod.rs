//! What hides a slow or uneven link from its player.

pub mod latency;
pub mod stall_guard;
