//! A bot of any kind, started and ready to be asked for moves.

mod battlesnake;
mod built_in;
mod diagnosis;
mod fault;
mod options;
mod process;
mod profile;
mod program;

use std::time::Duration;

use anyhow::bail;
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
pub use profile::{Profile, Profiles};
use program::Program;

pub enum Bot {
    BuiltIn(BuiltIn),
    Program(Box<Program>),
    Battlesnake(Box<Battlesnake>),
    /// An entry that could not be started for this game, though it could before.
    Absent(Fault),
}

impl Bot {
    pub fn start(entrant: &Entrant, options: BotOptions) -> anyhow::Result<Self> {
        Ok(match &entrant.kind {
            Kind::BuiltIn(level) => Self::BuiltIn(BuiltIn::new(*level, &options)),
            Kind::Battlesnake(url) => Self::Battlesnake(Battlesnake::new(url, options).into()),
            Kind::Program(launch) => Self::Program(Program::start(launch, &options)?.into()),
            Kind::Unfit(why) => bail!("{why}"),
        })
    }

    /// Starts it once, to find out before any game whether it can be, and how a Battlesnake looks.
    pub async fn check(entrant: &mut Entrant, terms: &Terms, seed: u64) -> anyhow::Result<()> {
        let options = BotOptions {
            seed,
            seat: 0,
            game_id: String::new(),
            timeout: START_TIMEOUT,
            stderr: Stderr::Kept,
        };
        match Self::start(entrant, options)? {
            Self::BuiltIn(_) | Self::Absent(_) => {}
            Self::Battlesnake(mut battlesnake) => {
                entrant.customizations = battlesnake.check().await?;
            }
            Self::Program(program) => {
                let mut frame =
                    Round::new(terms, seed, None, vec![entrant.name.clone()])?.snapshot();
                frame.you = Some(frame.snakes[0].id);
                if let Some(fault) = program.check(&frame).await?
                    && let Some(file) = &entrant.file
                {
                    snake_cli::warn(format_args!(
                        "warning: {file} will slow the contest: it {}",
                        fault.what
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn is_battlesnake(&self) -> bool {
        matches!(self, Self::Battlesnake(_))
    }

    /// Whether the time for its next answer will include starting up.
    pub fn is_starting(&self) -> bool {
        matches!(self, Self::Program(program) if program.is_starting())
    }

    /// The frame must have its snake in it, and a Battlesnake must have observed it.
    pub async fn ask(
        &mut self,
        frame: &Snapshot,
        profiles: &Profiles,
        timeout: Duration,
    ) -> Answer {
        match self {
            Self::BuiltIn(built_in) => built_in.choose_from_frame(frame).into(),
            Self::Program(program) => program.ask(frame, timeout).await,
            Self::Battlesnake(battlesnake) => battlesnake.ask(frame, profiles, timeout).await,
            Self::Absent(fault) => Err(fault.clone()).into(),
        }
    }

    /// Returns what a program wrote to stderr, if that was kept.
    pub async fn stop(self) -> Option<Vec<u8>> {
        match self {
            Self::Program(program) => Some(program.stop().await),
            Self::BuiltIn(_) | Self::Battlesnake(_) | Self::Absent(_) => None,
        }
    }
}
