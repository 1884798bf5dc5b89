//! `play`: the games are shared out among threads, and their results gathered here.

use std::{
    io::{self, BufWriter, ErrorKind},
    num::NonZeroUsize,
    ops::Range,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use snake_cli::{Signals, warn};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    arguments::PlayArguments,
    bot::ServerLost,
    contest::{self, Contest},
    entrant::{self, Entrant, Wrapper},
    entries, recorder,
    referee::{self, GameResult},
    results::{
        Standings, Summary, json,
        report::{self, Report},
        text,
    },
    schedule::Schedule,
    terms::Terms,
};

const PROGRESS_TEMPLATE: &str = "[{bar:24}] {pos}/{len} games, {eta} left  {msg}";

pub async fn run(arguments: PlayArguments, wrapper: Option<&Wrapper>) -> anyhow::Result<()> {
    let stop = stop_at_signal()?;
    let mut scratch = Vec::new();
    let entrants = entrant::name_all(entries::gather(&arguments, wrapper, &mut scratch)?)?;
    let mut terms = Terms::new(arguments.game.clone(), &entrants, 0)?;
    if let Some(folder) = &arguments.report {
        report::check_folder(folder)?;
    }
    let seeds = arguments.seed..arguments.seed + arguments.games;
    let jobs = arguments
        .jobs
        .map_or_else(|| default_jobs(&entrants), usize::from);

    // No more are started at once than the games themselves will start.
    let check = contest::check_all(entrants, &terms, seeds.start, jobs * terms.seats);
    let checked = stop.run_until_cancelled(check).await;
    let (entrants, non_starters) = checked.context("stopped before any game")??;
    terms.seats = terms.seats.min(entrants.len());

    let record = arguments.record.as_deref();
    if let Some(folder) = record {
        recorder::prepare(folder, seeds.clone())?;
    }
    let prepare = |folder| Report::prepare(folder, record);
    let mut report = arguments.report.as_deref().map(prepare).transpose()?;
    let record_in = report
        .as_ref()
        .map(Report::record_in)
        .or(record)
        .map(Into::into);
    let contest = Arc::new(Contest {
        schedule: Schedule::new(entrants.len(), terms.seats, seeds.clone()),
        entrants,
        terms,
        timeout: Duration::from_millis(arguments.timeout_ms),
        record_in,
    });

    let mut standings = Standings::new(&contest);
    let results = start_workers(&contest, seeds, jobs, &stop);
    let gathered = gather(
        results,
        &mut standings,
        report.as_mut(),
        arguments.games,
        &stop,
    )
    .await;
    if let Err(error) = &gathered
        && (standings.games.is_empty() || error.is::<ServerLost>())
    {
        return gathered;
    }
    let summary = Summary::new(&standings, &non_starters);
    let mut reported = Ok(());
    if let Some(report) = report {
        reported = report
            .write(&summary)
            .and(report.write_final(&summary, &stop).await);
    }
    print(&summary, &arguments)?;
    gathered.and(reported)
}

fn stop_at_signal() -> io::Result<CancellationToken> {
    let stop = CancellationToken::new();
    let signal = snake_cli::stop_signal(Signals::Usual)?;
    let guard = stop.clone().drop_guard();
    tokio::spawn(async move {
        signal.await;
        drop(guard);
    });
    Ok(stop)
}

/// A server may take one request at a time, and two games would then make its bot late.
fn default_jobs(entrants: &[Entrant]) -> usize {
    if entrants.iter().any(|one| one.url().is_some()) {
        return 1;
    }
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

fn print(summary: &Summary, arguments: &PlayArguments) -> anyhow::Result<()> {
    let played = summary.standings.games.len() as u64;
    if played < arguments.games {
        warn(format_args!(
            "Stopped after {played} of {} games.",
            arguments.games
        ));
    }
    if arguments.json {
        for fault in text::faults(summary) {
            warn(fault);
        }
        return match json::write(summary, BufWriter::new(io::stdout().lock())) {
            // A reader that has gone, as `head` does, is no error.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        };
    }
    if played == 0 {
        return Ok(());
    }
    let PlayArguments { record, report, .. } = arguments;
    snake_cli::print(text::text(summary, record.as_deref(), report.as_deref()))
}

#[derive(Clone)]
struct Worker {
    contest: Arc<Contest>,
    seeds_left: Arc<Mutex<Range<u64>>>,
    results: mpsc::Sender<anyhow::Result<GameResult>>,
    stop: CancellationToken,
}

/// The channel closes when every worker has ended, and with it every process.
fn start_workers(
    contest: &Arc<Contest>,
    seeds: Range<u64>,
    jobs: usize,
    stop: &CancellationToken,
) -> mpsc::Receiver<anyhow::Result<GameResult>> {
    let (results, receiver) = mpsc::channel(jobs);
    let worker = Worker {
        contest: contest.clone(),
        seeds_left: Arc::new(Mutex::new(seeds)),
        results,
        stop: stop.clone(),
    };
    for _ in 0..jobs {
        let worker = worker.clone();
        thread::spawn(move || {
            let results = worker.results.clone();
            // As a task, it is woken by a connection's task without a call to the system between.
            let games = async { tokio::spawn(worker.play_games()).await? };
            if let Err(error) = snake_cli::block_on(games) {
                // Nobody is listening only if the program is ending.
                let _ = results.blocking_send(Err(error));
            }
        });
    }
    receiver
}

impl Worker {
    async fn play_games(self) -> anyhow::Result<()> {
        while let Some(seed) = self.next_seed() {
            let game = referee::play(&self.contest, seed);
            let Some(result) = self.stop.run_until_cancelled(game).await else {
                break;
            };
            let _ = self.results.send(Ok(result?)).await;
        }
        Ok(())
    }

    fn next_seed(&self) -> Option<u64> {
        self.seeds_left.lock().ok()?.next()
    }
}

/// The first error stops all the games.
async fn gather(
    mut results: mpsc::Receiver<anyhow::Result<GameResult>>,
    standings: &mut Standings<'_>,
    mut report: Option<&mut Report>,
    games: u64,
    stop: &CancellationToken,
) -> anyhow::Result<()> {
    let style = ProgressStyle::with_template(PROGRESS_TEMPLATE)?.progress_chars("=> ");
    let progress = ProgressBar::new(games).with_style(style);
    progress.tick();
    let mut outcome = Ok(());
    while let Some(result) = results.recv().await {
        let added = result.and_then(|game| {
            standings.add(&game);
            let leader = &standings.contest.entrants[standings.by_wins()[0]];
            progress.set_message(format!("{} leads", leader.name));
            progress.inc(1);
            match &mut report {
                Some(report) => Ok(report.drop_unwanted(standings, game.seed)?),
                None => Ok(()),
            }
        });
        if added.is_err() {
            stop.cancel();
        }
        outcome = outcome.and(added);
    }
    progress.finish_and_clear();
    outcome
}
