//! A program from its start to its exit code.

use std::process::ExitCode;

use clap::Parser;
use snake_protocol::{Invalid, Reason, Refusal};

use crate::{arguments, output::warn};

/// Parses the command line, runs the program on one thread, and reports any error.
pub fn main<A: Parser>(program: impl AsyncFnOnce(A) -> anyhow::Result<()>) -> ExitCode {
    // Windows shows escape sequences as text until it is told not to.
    anstyle_query::windows::enable_ansi_colors();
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
