//! What the Snake programs do alike: read arguments, report errors, find their data and stop.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod address;
mod arguments;
mod files;
mod map_file;
mod output;
mod program;
mod room_flags;
mod signals;
mod time;

pub use address::{Address, WRAPPING, as_plain_text, parse_ip, prefer_ipv4_loopback};
pub use arguments::usage_error;
pub use files::{
    LOCK_FILE, check_writable, create_empty, create_secret, create_whole, data_dir, lock_folder,
    private_file, read_text, remove_temporaries, replace_file,
};
pub use output::{error_line, pad, print, qr_rows, warn};
pub use program::{block_on, exit_code, main, refusal_reason};
pub use room_flags::{RoomFlags, setting_flag};
pub use signals::{Signals, stop_signal};
pub use time::{parse_duration, timestamp};
