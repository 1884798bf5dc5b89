//! The log.

use std::io::Write;

use tracing_appender::non_blocking::NonBlockingBuilder;
pub use tracing_appender::non_blocking::WorkerGuard as Log;

const MAX_LOG_BACKLOG: usize = 4096;

/// Logs until the result is dropped, once in a process. A thread of its own does the writing, and lines are dropped
/// when it falls behind, so a stalled terminal or pipe holds up no tick.
pub fn log_to(output: impl Write + Send + 'static) -> Log {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MAX_LOG_BACKLOG)
        .finish(output);
    tracing_subscriber::fmt()
        .with_writer(writer)
        .with_target(false)
        .init();
    guard
}
