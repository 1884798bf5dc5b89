//! What the Snake programs do alike: read arguments, report errors, find their data and stop.
//!
//! These items serve the sibling crates and may change in any release.
#![doc(hidden)]

mod address;
mod arguments;
mod files;
mod map_flag;
mod room_flags;
mod signals;

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Context;
use clap::Parser;
use snake_protocol::{Invalid, Reason, Refusal, Text};

pub use address::{Address, parse_ip};
pub use arguments::usage_error;
pub use files::{check_writable, create_secret, data_dir, replace_file, replace_secret};
pub use map_flag::MapFlag;
pub use room_flags::RoomFlags;
pub use signals::{Signals, stop_signal};

/// Parses the command line, runs the program on one thread, and reports any error.
pub fn main<A: Parser>(program: impl AsyncFnOnce(A) -> anyhow::Result<()>) -> ExitCode {
    match run(program) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            warn(format_args!("{error:#}"));
            exit_code(&error).into()
        }
    }
}

fn run<A: Parser>(program: impl AsyncFnOnce(A) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let arguments = arguments::parse()?;
    block_on(program(arguments))
}

/// Runs a task to its end on this thread.
pub fn block_on(task: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(task);
    // A name lookup or a write to a full pipe may never return.
    runtime.shutdown_background();
    result
}

/// 2 for bad usage, and 1 for any other failure.
pub fn exit_code(error: &anyhow::Error) -> u8 {
    let is_bad_usage = error.is::<Invalid>() || refusal_reason(error) == Some(Reason::Usage);
    if is_bad_usage { 2 } else { 1 }
}

/// If the error is a server's refusal, its kind.
pub fn refusal_reason(error: &anyhow::Error) -> Option<Reason> {
    error
        .downcast_ref::<Refusal>()
        .map(|refusal| refusal.reason)
}

/// Prints a line. A reader that has gone, as `head` does, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one clean line on stderr, if there still is a stderr.
pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", Text::new(text));
}
