//! Plays one game: asks each bot for its move, steps the round, and keeps count of what went wrong.
//!
//! The bots are asked one after another, so that with a game to a core each has that core to itself.

use std::{path::PathBuf, time::Duration};

use futures_util::future::join_all;
use snake_client::snapshot::Snapshot;
use snake_protocol::{Death, Direction, Seat, Text, Tick};
use tokio::{task::coop::consume_budget, time::Instant};

use crate::{
    bot::{Bot, BotOptions, Fault, FaultKind, Stderr},
    entrant::Entrant,
    recorder::Recorder,
    round::{Round, id_of},
    schedule::Schedule,
    terms::Terms,
};

/// A bot that has missed so many moves in a row, over this long, is not waited for again in its game.
const HUNG_AFTER_MOVES: u32 = 3;
const HUNG_AFTER: Duration = Duration::from_secs(2);

pub struct Contest {
    pub entrants: Vec<Entrant>,
    pub terms: Terms,
    pub schedule: Schedule,
    pub timeout: Duration,
    pub record_in: Option<PathBuf>,
    /// Tells this contest's games from those of any other with the same seeds.
    pub id: u32,
}

pub struct GameResult {
    pub seed: u64,
    pub ticks: Tick,
    /// An index of the entrants.
    pub winner: Option<usize>,
    pub seats: Vec<SeatResult>,
}

#[derive(Default)]
pub struct SeatResult {
    pub entrant: usize,
    pub score: u32,
    pub timeouts: u64,
    pub errors: u64,
    /// With the tick of the frame that it was given.
    pub first_fault: Option<(Tick, Text)>,
}

/// A bot in its seat.
struct Competitor {
    seat: Seat,
    bot: Bot,
    result: SeatResult,
    /// Since the last frame that it was given.
    unseen_deaths: Vec<Death>,
    timeouts_in_a_row: u32,
    time_wasted: Duration,
}

pub async fn play(contest: &Contest, seed: u64) -> anyhow::Result<GameResult> {
    let line_up = contest.schedule.line_up(seed);
    let name_of = |entrant: usize| contest.entrants[entrant].name.clone();
    let names = line_up.iter().copied().map(name_of).collect();
    let mut round = Round::new(&contest.terms, seed, names)?;
    let mut recorder = Recorder::create(contest.record_in.as_deref(), seed)?;
    let mut competitors = Vec::new();
    for (seat, &entrant) in (0..).map(Seat).zip(&line_up) {
        competitors.push(Competitor::start(contest, seed, seat, entrant)?);
    }

    loop {
        let mut frame = round.snapshot();
        recorder.record(&frame)?;
        let deaths = std::mem::take(&mut frame.deaths);
        for competitor in &mut competitors {
            competitor.unseen_deaths.extend_from_slice(&deaths);
            competitor
                .take_turn(&mut round, &mut frame, contest.timeout)
                .await;
        }
        if round.is_over() {
            break;
        }
        round.step();
        // Built-in bots never wait for anything, and their game must still be able to be stopped.
        consume_budget().await;
    }

    let mut seats = Vec::new();
    for (result, stderr) in join_all(competitors.into_iter().map(Competitor::stop)).await {
        if let Some(stderr) = stderr {
            recorder.keep_stderr(&name_of(result.entrant), &stderr)?;
        }
        seats.push(result);
    }
    recorder.finish()?;
    Ok(GameResult {
        seed,
        ticks: round.ticks(),
        winner: round.winner().map(|seat| line_up[usize::from(seat.0)]),
        seats,
    })
}

impl Competitor {
    fn start(contest: &Contest, seed: u64, seat: Seat, entrant: usize) -> anyhow::Result<Self> {
        let options = BotOptions {
            seed,
            seat: seat.0,
            game_id: format!("{:08x}-{seed}", contest.id),
            timeout: contest.timeout,
            stderr: Stderr::Kept,
        };
        Ok(Self {
            seat,
            bot: Bot::start(&contest.entrants[entrant], options)?,
            result: SeatResult {
                entrant,
                ..SeatResult::default()
            },
            unseen_deaths: Vec::new(),
            timeouts_in_a_row: 0,
            time_wasted: Duration::ZERO,
        })
    }

    /// One frame serves all the bots, and each puts in it what is its own.
    async fn take_turn(&mut self, round: &mut Round, frame: &mut Snapshot, timeout: Duration) {
        self.result.score = round.score(self.seat);
        frame.you = Some(id_of(self.seat));
        match frame.your_snake() {
            Some(snake) if snake.wait == 0 => {
                frame.deaths = std::mem::take(&mut self.unseen_deaths);
                if let Some(direction) = self.choose(round, frame, timeout).await {
                    round.steer(self.seat, direction);
                }
            }
            Some(_) if !round.is_over() => {}
            _ => self.bot.end_run(frame).await,
        }
    }

    async fn choose(
        &mut self,
        round: &Round,
        frame: &Snapshot,
        timeout: Duration,
    ) -> Option<Direction> {
        if let Bot::BuiltIn(built_in) = &mut self.bot {
            return Some(built_in.choose(round.game(), self.seat));
        }
        if self.timeouts_in_a_row >= HUNG_AFTER_MOVES && self.time_wasted >= HUNG_AFTER {
            self.result.timeouts += 1;
            return None;
        }
        let asked_at = Instant::now();
        let answer = self.bot.ask(frame, timeout).await;
        if matches!(&answer.fault, Some(fault) if fault.kind == FaultKind::Timeout) {
            self.timeouts_in_a_row += 1;
            self.time_wasted += asked_at.elapsed();
        } else {
            self.timeouts_in_a_row = 0;
            self.time_wasted = Duration::ZERO;
        }
        if let Some(fault) = answer.fault {
            self.count(fault, frame.tick);
        }
        answer.direction
    }

    fn count(&mut self, fault: Fault, tick: Tick) {
        match fault.kind {
            FaultKind::Timeout => self.result.timeouts += 1,
            FaultKind::Error | FaultKind::Exit => self.result.errors += 1,
        }
        self.result.first_fault.get_or_insert((tick, fault.what));
    }

    async fn stop(self) -> (SeatResult, Option<Vec<u8>>) {
        (self.result, self.bot.stop().await)
    }
}
