//! The JSON that `--json` prints and that recordings hold. Scripts and old files depend on it, so
//! a field may be added but never changed. It has types of its own, so that nothing else is frozen.

mod battlesnake;
mod frame;
mod line;
mod lists;
mod read_frame;
pub mod recorder;
pub mod recording;
#[cfg(feature = "offline")]
pub mod replay_page;
mod write_frame;

pub use lists::{matches, protected_name, rooms, scores, standings};
pub use read_frame::{parse_frame, parse_recorded};
pub use write_frame::{RecordedLines, frame_line};
