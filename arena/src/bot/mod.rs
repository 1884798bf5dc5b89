//! A bot of any kind, started and ready to be asked for moves.

mod battlesnake;
mod built_in;
mod fault;
mod options;
mod profile;
mod program;

use std::time::Duration;

use anyhow::{bail, ensure};
use snake_client::link::snapshot::Snapshot;

use crate::{
    bout::Bout,
    entrant::{Entrant, Kind},
    launch::{Launch, Stderr},
    terms::Terms,
};
pub use battlesnake::{Battlesnake, ServerLost, point};
use built_in::BuiltIn;
pub use fault::{Answer, FaultKind};
pub use options::{BotOptions, START_TIMEOUT, game_id};
pub use profile::{Profile, Profiles};
use program::Program;

/// A program may have a fault that only some openings bring out, so it is tried on this many.
const OPENINGS_TRIED: u64 = 3;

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
            Kind::Program(launch) => Self::Program(Program::start(launch, &options)?.into()),
            Kind::Unfit(why) => bail!("{why}"),
            Kind::Submitted(_) => unreachable!("it is made ready when it is checked"),
        })
    }

    /// Finds out before any game whether it can start, and how a Battlesnake looks.
    pub async fn check(entrant: &mut Entrant, terms: &Terms, seed: u64) -> anyhow::Result<()> {
        entrant.prepare().await?;
        match &entrant.kind {
            Kind::BuiltIn(_) | Kind::Submitted(_) => {}
            Kind::Battlesnake(url) => {
                entrant.customizations = Battlesnake::new(url, trial_options(seed)).check().await?;
            }
            Kind::Program(launch) => check_program(entrant, launch, terms, seed).await?,
            Kind::Unfit(why) => bail!("{why}"),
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

fn trial_options(seed: u64) -> BotOptions {
    BotOptions {
        seed,
        seat: 0,
        game_id: Default::default(),
        timeout: Duration::ZERO,
        stderr: Stderr::Kept,
    }
}

/// A program that always exits before it has answered cannot start. Whatever else it does wrong is
/// for the games to show.
async fn check_program(
    entrant: &Entrant,
    launch: &Launch,
    terms: &Terms,
    first_seed: u64,
) -> anyhow::Result<()> {
    let mut last_exit = String::new();
    for seed in first_seed..first_seed + OPENINGS_TRIED {
        let names = vec![entrant.name.clone(); terms.seats.max(1)];
        let mut frame = Bout::new(terms, seed, None, names)?.snapshot();
        frame.you = Some(frame.snakes[0].id);
        let mut program = Program::start(launch, &trial_options(seed))?;
        let answer = program.ask(&frame, START_TIMEOUT).await;
        program.stop().await;
        let is_silent = answer.direction.is_none();
        ensure!(
            !(is_silent && launch.looks_like_a_server),
            "it is a web server, so it needs a URL: start it yourself, and enter it as NAME=http://localhost:PORT"
        );
        match (answer.fault, &entrant.file) {
            (Some(fault), _) if fault.kind == FaultKind::Exit => {
                last_exit = fault.what.to_string();
                continue;
            }
            (Some(fault), Some(file)) if fault.kind == FaultKind::Timeout => {
                let what = fault.what;
                snake_cli::warn(format_args!(
                    "warning: {file} will slow the contest: it {what}"
                ));
            }
            _ => {}
        }
        return Ok(());
    }
    bail!("it gave no answer, and {last_exit}; it was run as {launch}")
}
