//! What a bot can do wrong.

use std::fmt::Display;

use snake_protocol::Text;

/// How much of a senseless answer is repeated in a report.
const QUOTED_CHARS: usize = 60;

/// Why a bot has no move.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// What it did, to follow its name.
    pub what: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Timeout,
    Error,
    /// An error that it cannot come back from.
    Exit,
}

impl Fault {
    pub fn new(kind: FaultKind, what: impl Display) -> Self {
        Self {
            kind,
            what: Text::new(what),
        }
    }
}

pub fn quoted(answer: &str) -> String {
    let start: String = answer.trim().chars().take(QUOTED_CHARS).collect();
    format!("`{start}`")
}
