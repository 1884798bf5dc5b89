//! A bot of any kind, started and ready to be asked for moves.

mod battlesnake;
mod battlesnake_request;
mod built_in;
mod diagnosis;
mod fault;
mod options;
mod process;
mod program;

use std::time::Duration;

use anyhow::Context;
use snake_client::snapshot::Snapshot;

use crate::{
    entrant::{Entrant, Kind},
    round::Round,
    terms::Terms,
};
use battlesnake::Battlesnake;
use built_in::BuiltIn;
pub use fault::{Answer, Fault, FaultKind};
pub use options::{BotOptions, START_TIMEOUT};
pub use process::Stderr;
use program::Program;

pub enum Bot {
    BuiltIn(BuiltIn),
    Program(Box<Program>),
    Battlesnake(Box<Battlesnake>),
}

impl Bot {
    pub fn start(entrant: &Entrant, options: BotOptions) -> anyhow::Result<Self> {
        Ok(match &entrant.kind {
            Kind::BuiltIn(level) => Self::BuiltIn(BuiltIn::new(*level, &options)),
            Kind::Battlesnake(url) => Self::Battlesnake(Battlesnake::new(url, options).into()),
            Kind::Program(words) => {
                let program = Program::start(words, &options);
                Self::Program(program.with_context(|| cannot_start(entrant))?.into())
            }
        })
    }

    /// Starts it once, to find out before any game whether it can be.
    pub async fn check(entrant: &Entrant, terms: &Terms, seed: u64) -> anyhow::Result<()> {
        let options = BotOptions {
            seed,
            seat: 0,
            game_id: String::new(),
            timeout: START_TIMEOUT,
            stderr: Stderr::Kept,
        };
        let checked = match Self::start(entrant, options)? {
            Self::BuiltIn(_) => Ok(()),
            Self::Battlesnake(battlesnake) => battlesnake.check().await,
            Self::Program(program) => {
                let mut frame = Round::new(terms, seed, vec![entrant.name.clone()])?.snapshot();
                frame.you = Some(frame.snakes[0].id);
                program.check(&frame).await
            }
        };
        checked.with_context(|| cannot_start(entrant))
    }

    /// The frame must have its snake in it.
    pub async fn ask(&mut self, frame: &Snapshot, timeout: Duration) -> Answer {
        match self {
            Self::BuiltIn(built_in) => built_in.choose_from_frame(frame).into(),
            Self::Program(program) => program.ask(frame, timeout).await,
            Self::Battlesnake(battlesnake) => battlesnake.ask(frame, timeout).await.into(),
        }
    }

    /// Its snake has crashed, or the round is over.
    pub async fn end_run(&mut self, frame: &Snapshot) {
        if let Self::Battlesnake(battlesnake) = self {
            battlesnake.end_run(frame).await;
        }
    }

    /// Returns what a program wrote to stderr, if that was kept.
    pub async fn stop(self) -> Option<Vec<u8>> {
        match self {
            Self::Program(program) => Some(program.stop().await),
            Self::BuiltIn(_) | Self::Battlesnake(_) => None,
        }
    }
}

fn cannot_start(entrant: &Entrant) -> String {
    format!("{} cannot start", entrant.name)
}
