//! What the end-to-end tests and the benchmarks are built from: the real programs, a terminal to
//! run them in, a bare protocol client, and a slow network.
#![doc(hidden)]
// A failure here should stop a test where it happened.
#![allow(clippy::unwrap_used)]

pub mod browser;
pub mod changes;
pub mod http;
pub mod lag;
pub mod peer;
pub mod programs;
#[cfg(unix)]
pub mod pty;
pub mod traffic;
pub mod websocket;

use std::time::{Duration, Instant};

/// Only a failing test ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(45);

/// Polls for what has no event to wait on. The error is the last thing `check` said.
#[track_caller]
pub fn eventually<T>(mut check: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match check() {
            Ok(value) => return value,
            Err(why) => assert!(start.elapsed() < PATIENCE, "gave up waiting: {why}"),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Polls until `condition` holds. If it never does, `describe` gives the failure's message.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool, describe: impl Fn() -> String) {
    eventually(|| if condition() { Ok(()) } else { Err(describe()) });
}
