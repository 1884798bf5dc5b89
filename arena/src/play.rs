//! `play`: the games are shared out among threads, and their results gathered here.

use std::{
    num::NonZeroUsize,
    ops::Range,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use anyhow::Context;
use futures_util::future::try_join_all;
use indicatif::{ProgressBar, ProgressStyle};
use snake_cli::Signals;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    arguments::PlayArguments,
    bot::Bot,
    entrant, recorder,
    referee::{self, Contest, GameResult},
    report,
    schedule::Schedule,
    standings::Standings,
    terms::Terms,
};

const PROGRESS_TEMPLATE: &str = "[{bar:24}] {pos}/{len} games, {eta} left  {msg}";

pub async fn run(arguments: PlayArguments) -> anyhow::Result<()> {
    let entrants = entrant::name_all(arguments.bots)?;
    let terms = Terms::new(arguments.game, entrants.len())?;
    let seeds = arguments.seed..arguments.seed + arguments.games;
    let contest = Arc::new(Contest {
        schedule: Schedule::new(entrants.len(), terms.seats),
        entrants,
        terms,
        timeout: Duration::from_millis(arguments.timeout_ms),
        record_in: arguments.record,
        id: rand::random(),
    });
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = arguments.jobs.map_or(cores, usize::from);

    let stop = CancellationToken::new();
    let signal = snake_cli::stop_signal(Signals::Usual)?;
    let stop_at_signal = stop.clone().drop_guard();
    tokio::spawn(async move {
        signal.await;
        drop(stop_at_signal);
    });
    let checked = stop.run_until_cancelled(check_bots(&contest, seeds.start, jobs));
    checked.await.context("stopped before any game")??;
    if let Some(folder) = &contest.record_in {
        recorder::prepare(folder, seeds.clone())?;
    }

    let mut standings = Standings::new(&contest.entrants);
    let results = start_workers(&contest, seeds, jobs, &stop);
    let gathered = gather(results, &mut standings, arguments.games, &stop).await;
    let played = standings.games.len() as u64;
    if played == 0 && gathered.is_err() {
        return gathered;
    }
    if played < arguments.games {
        snake_cli::warn(format_args!(
            "Stopped after {played} of {} games.",
            arguments.games
        ));
    }
    if arguments.json {
        for fault in report::faults(&standings) {
            snake_cli::warn(fault);
        }
        snake_cli::print(report::json(&standings))?;
    } else if played > 0 {
        let record_in = contest.record_in.as_deref();
        snake_cli::print(report::text(&standings, &contest.terms, record_in))?;
    }
    gathered
}

/// No more are started at once than the games themselves will start.
async fn check_bots(contest: &Contest, seed: u64, jobs: usize) -> anyhow::Result<()> {
    for entrants in contest.entrants.chunks(jobs * contest.terms.seats) {
        let check = |entrant| Bot::check(entrant, &contest.terms, seed);
        try_join_all(entrants.iter().map(check)).await?;
    }
    Ok(())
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
            if let Err(error) = snake_cli::block_on(worker.play_games()) {
                // Nobody is listening only if the program is ending.
                let _ = worker.results.blocking_send(Err(error));
            }
        });
    }
    receiver
}

impl Worker {
    async fn play_games(&self) -> anyhow::Result<()> {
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
    standings: &mut Standings,
    games: u64,
    stop: &CancellationToken,
) -> anyhow::Result<()> {
    let style = ProgressStyle::with_template(PROGRESS_TEMPLATE)?.progress_chars("=> ");
    let progress = ProgressBar::new(games).with_style(style);
    progress.tick();
    let mut outcome = Ok(());
    while let Some(result) = results.recv().await {
        match result {
            Ok(game) => {
                standings.add(&game);
                progress.set_message(format!("{} leads", standings.best_first()[0].name));
                progress.inc(1);
            }
            Err(error) => {
                stop.cancel();
                outcome = outcome.and(Err(error));
            }
        }
    }
    progress.finish_and_clear();
    outcome
}
