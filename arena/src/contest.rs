//! What all the games of a contest have in common, and the check that its bots can start.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use futures_util::{StreamExt, stream};
use snake_protocol::Text;

use crate::{
    bot::Bot,
    entrant::{Entrant, cannot_start},
    schedule::Schedule,
    terms::Terms,
};

pub struct Contest {
    pub entrants: Vec<Entrant>,
    pub terms: Terms,
    pub schedule: Schedule,
    pub timeout: Duration,
    pub record_in: Option<PathBuf>,
}

/// An entry from a folder that cannot start.
pub struct NonStarter {
    pub entrant: Entrant,
    pub reason: Text,
}

/// Starts each bot once, so many at a time. One from the command line that cannot start is an error.
pub async fn check_all(
    entrants: Vec<Entrant>,
    terms: &Terms,
    seed: u64,
    at_once: usize,
) -> anyhow::Result<(Vec<Entrant>, Vec<NonStarter>)> {
    let check = async |mut entrant: Entrant| {
        let outcome = Bot::check(&mut entrant, terms, seed).await;
        (entrant, outcome)
    };
    let mut checks = stream::iter(entrants).map(check).buffered(at_once);
    let mut starters = Vec::new();
    let mut non_starters = Vec::new();
    while let Some((entrant, outcome)) = checks.next().await {
        match outcome {
            Ok(()) => starters.push(entrant),
            Err(error) if entrant.file.is_some() => {
                let reason = Text::new(format_args!("{error:#}"));
                snake_cli::warn(format_args!("{}: {reason}", cannot_start(&entrant)));
                non_starters.push(NonStarter { entrant, reason });
            }
            Err(error) => return Err(error).context(cannot_start(&entrant)),
        }
    }
    let has_an_entry = starters.iter().any(|one| one.file.is_some());
    ensure!(
        has_an_entry || non_starters.is_empty(),
        "none of the entries can start; if they all have one reason, check any --wrapper"
    );
    Ok((starters, non_starters))
}
