//! The signals that ask a program to stop.

use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signals {
    /// SIGINT, SIGTERM, and SIGHUP unless the program was started to outlive its terminal.
    Usual,
    /// All that people end programs with, for one that must first give its terminal back.
    All,
}

/// Catches them from now on, and resolves at the first. They stay caught when this is dropped.
#[cfg(unix)]
pub fn stop_signal(wanted: Signals) -> io::Result<impl Future<Output = ()> + use<>> {
    use futures_util::future::select_all;
    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if wanted == Signals::All || is_hangup_expected_to_stop() {
        kinds.push(SignalKind::hangup());
    }
    if wanted == Signals::All {
        kinds.extend([
            SignalKind::quit(),
            SignalKind::alarm(),
            SignalKind::user_defined1(),
            SignalKind::user_defined2(),
        ]);
    }
    let mut signals = kinds
        .into_iter()
        .map(signal)
        .collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// Catching SIGHUP would undo `nohup`, which has it ignored. Only Linux says whether it is without
/// unsafe code. Elsewhere the sign is that `nohup` never leaves the output on a terminal.
#[cfg(unix)]
fn is_hangup_expected_to_stop() -> bool {
    const HANGUP_BIT: u64 = 1;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:")) else {
        return io::IsTerminal::is_terminal(&io::stdout());
    };
    u64::from_str_radix(mask.trim(), 16).is_ok_and(|ignored| ignored & HANGUP_BIT == 0)
}

/// Catches them from now on, and resolves at the first. They stay caught when this is dropped.
#[cfg(windows)]
pub fn stop_signal(_wanted: Signals) -> io::Result<impl Future<Output = ()> + use<>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    let mut close = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
