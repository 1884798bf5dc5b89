//! The log.

use tracing_appender::non_blocking::NonBlockingBuilder;

const MAX_LOG_BACKLOG: usize = 4096;

/// Logs until the result is dropped. A thread of its own does the writing, and lines are dropped
/// when it falls behind, so a stalled terminal or pipe holds up no tick.
pub fn log_to_stderr() -> impl Drop {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MAX_LOG_BACKLOG)
        .finish(std::io::stderr());
    tracing_subscriber::fmt()
        .with_writer(writer)
        .with_target(false)
        .init();
    guard
}
