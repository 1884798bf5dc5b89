//! The signals that ask a program to stop.

use std::io;

/// What to do about SIGHUP.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hangup {
    Catch,
    /// Catching it would undo `nohup`.
    LeaveAlone,
}

/// Catches them from now on, and resolves at the first.
#[cfg(unix)]
pub fn stop_signal(hangup: Hangup) -> io::Result<impl Future<Output = ()>> {
    use futures_util::future::select_all;
    use tokio::signal::unix::{SignalKind, signal};

    let mut signals = vec![
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    ];
    if hangup == Hangup::Catch {
        signals.push(signal(SignalKind::hangup())?);
    }
    Ok(async move {
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// Catches them from now on, and resolves at the first.
#[cfg(windows)]
pub fn stop_signal(_hangup: Hangup) -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    let mut close = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
