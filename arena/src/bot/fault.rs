//! What a bot can do wrong.

use std::fmt::Display;

use snake_protocol::{Direction, Text};
use unicode_segmentation::UnicodeSegmentation;

/// How much of a senseless answer is repeated in a report.
const QUOTED_CHARS: usize = 60;

/// What came of asking a bot for a move. It has a direction, a fault, or both.
pub struct Answer {
    pub direction: Option<Direction>,
    pub fault: Option<Fault>,
    /// Only a Battlesnake can shout.
    pub shout: String,
}

impl Answer {
    pub fn is_late(&self) -> bool {
        matches!(&self.fault, Some(fault) if fault.kind == FaultKind::Timeout)
    }
}

impl From<Result<Direction, Fault>> for Answer {
    fn from(result: Result<Direction, Fault>) -> Self {
        Self {
            direction: result.as_ref().ok().copied(),
            fault: result.err(),
            shout: String::new(),
        }
    }
}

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
    let start: String = answer.trim().graphemes(true).take(QUOTED_CHARS).collect();
    format!("`{start}`")
}
