//! A seat in one game, with a bot in it: what the bot is shown, and the count of what it does wrong.

use std::{fmt, time::Duration};

use anyhow::Context;
use snake_client::link::snapshot::Snapshot;
use snake_protocol::{Cause, Death, Direction, Seat, Text, Tick};
use tokio::time::Instant;
use uuid::Uuid;

use crate::{
    bot::{Answer, Bot, BotOptions, Profiles, ServerLost},
    bout::{Bout, id_of},
    contest::Contest,
    entrant::{Entrant, cannot_start},
    launch::Stderr,
};

/// A bot that has missed so many moves in a row, over this long, is not waited for again in its game.
const HUNG_AFTER_MOVES: u32 = 3;
const HUNG_AFTER: Duration = Duration::from_secs(2);

/// How one bot did in one game.
#[derive(Default)]
pub struct SeatResult {
    pub entrant: usize,
    /// Places count from 1. Equals share one.
    pub place: u32,
    pub score: u32,
    /// The ticks that it had lasted when it last died, or when the game ended.
    pub lasted: Tick,
    /// What killed it, unless it was alive at the end.
    pub cause: Option<Cause>,
    /// In a timed round there can be several.
    pub deaths: Vec<Cause>,
    pub thinking: ThinkingTime,
    pub timeouts: u64,
    pub errors: u64,
    pub first_fault: Option<FirstFault>,
}

#[derive(Clone)]
pub struct FirstFault {
    pub seed: u64,
    /// The tick of the frame that the bot was given.
    pub tick: Tick,
    pub what: Text,
}

/// These words follow the bot's name.
impl fmt::Display for FirstFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, tick, what } = self;
        write!(
            f,
            "first went wrong at tick {tick} of seed {seed}: it {what}"
        )
    }
}

#[derive(Clone, Copy, Default)]
pub struct ThinkingTime {
    pub moves: u64,
    pub total: Duration,
    pub longest: Duration,
}

impl ThinkingTime {
    pub fn add(&mut self, other: Self) {
        self.moves += other.moves;
        self.total += other.total;
        self.longest = self.longest.max(other.longest);
    }
}

/// What the bots are asked about in one tick.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub bout: &'a Bout,
    pub frame: &'a Snapshot,
    pub profiles: &'a Profiles,
}

pub struct Choice {
    pub seat: Seat,
    /// The move, if the bot gave one.
    pub direction: Option<Direction>,
    /// A built-in bot is not timed, and only a Battlesnake has a shout.
    pub latency: Option<Duration>,
    pub shout: Option<String>,
}

pub struct BotSeat {
    pub seat: Seat,
    /// It is a Battlesnake in one of its own games. Those ask all servers at once, never give up on
    /// a bot, and end for all of them together.
    pub is_under_its_own_rules: bool,
    bot: Bot,
    seed: u64,
    timeout: Duration,
    result: SeatResult,
    /// The deaths since the last frame that the bot was given.
    unseen_deaths: Vec<Death>,
    timeouts_in_a_row: u32,
    time_wasted: Duration,
}

impl BotSeat {
    pub fn start(
        contest: &Contest,
        seed: u64,
        game_id: Uuid,
        seat: Seat,
        index: usize,
    ) -> anyhow::Result<Self> {
        let entrant = &contest.entrants[index];
        let options = BotOptions {
            seed,
            seat: seat.0,
            game_id,
            timeout: contest.timeout,
            stderr: Stderr::Kept,
        };
        let bot = Bot::start(entrant, options).with_context(|| cannot_start(entrant))?;
        Ok(Self {
            seat,
            is_under_its_own_rules: bot.is_battlesnake() && contest.terms.rules.is_some(),
            bot,
            seed,
            timeout: contest.timeout,
            result: SeatResult {
                entrant: index,
                ..SeatResult::default()
            },
            unseen_deaths: Vec::new(),
            timeouts_in_a_row: 0,
            time_wasted: Duration::ZERO,
        })
    }

    pub fn is_battlesnake(&self) -> bool {
        self.bot.is_battlesnake()
    }

    /// Takes note of the deaths of one tick.
    pub fn note_deaths(&mut self, deaths: &[Death]) {
        self.unseen_deaths.extend_from_slice(deaths);
        let own = deaths.iter().filter(|death| death.id == id_of(self.seat));
        self.result.deaths.extend(own.map(|death| death.cause));
    }

    /// Tells a Battlesnake if a life has started, or ended.
    pub async fn announce(&mut self, position: Position<'_>) {
        let Position {
            bout,
            frame,
            profiles,
        } = position;
        let Bot::Battlesnake(battlesnake) = &mut self.bot else {
            return;
        };
        let you = id_of(self.seat);
        if frame.snake(you).is_some() && !bout.is_over() {
            battlesnake.start_life(frame, you, profiles).await;
        } else if !self.is_under_its_own_rules {
            battlesnake.end_life(frame, None, profiles).await;
        }
    }

    pub fn has_a_move(&self, frame: &Snapshot) -> bool {
        frame
            .snake(id_of(self.seat))
            .is_some_and(|snake| snake.wait == 0)
    }

    /// One frame serves all the bots, and each puts in it what is its own. A Battlesnake needs neither.
    pub fn make_own(&mut self, frame: &mut Snapshot) {
        frame.you = Some(id_of(self.seat));
        frame.deaths = std::mem::take(&mut self.unseen_deaths);
    }

    /// Asks the bot, which must have a move to make.
    pub async fn choose(&mut self, position: Position<'_>) -> Choice {
        let Position {
            bout,
            frame,
            profiles,
        } = position;
        let mut choice = Choice {
            seat: self.seat,
            direction: None,
            latency: None,
            shout: None,
        };
        if let Bot::BuiltIn(built_in) = &mut self.bot {
            choice.direction = Some(built_in.choose(bout.game(), self.seat));
            return choice;
        }
        if self.is_hung() {
            self.result.timeouts += 1;
            return choice;
        }
        let is_starting = self.bot.is_starting();
        let asked_at = Instant::now();
        let answer = self.bot.ask(frame, profiles, self.timeout).await;
        let time = asked_at.elapsed();

        if !is_starting && (answer.direction.is_some() || answer.is_late()) {
            self.result.thinking.add(ThinkingTime {
                moves: 1,
                total: time,
                longest: time,
            });
        }
        self.count(&answer, frame.tick, time);
        choice.direction = answer.direction;
        choice.latency = Some(time.min(self.timeout));
        choice.shout = self.is_battlesnake().then_some(answer.shout);
        choice
    }

    /// What it did, if its first fault came of the frame of this tick.
    pub fn first_fault_at(&self, tick: Tick) -> Option<&Text> {
        let fault = self.result.first_fault.as_ref()?;
        (fault.tick == tick).then_some(&fault.what)
    }

    fn is_hung(&self) -> bool {
        !self.is_under_its_own_rules
            && self.timeouts_in_a_row >= HUNG_AFTER_MOVES
            && self.time_wasted >= HUNG_AFTER
    }

    fn count(&mut self, answer: &Answer, tick: Tick, time: Duration) {
        if answer.is_late() {
            self.result.timeouts += 1;
            self.timeouts_in_a_row += 1;
            self.time_wasted += time;
        } else {
            self.result.errors += u64::from(answer.fault.is_some());
            self.timeouts_in_a_row = 0;
            self.time_wasted = Duration::ZERO;
        }
        if let Some(fault) = &answer.fault {
            self.result.first_fault.get_or_insert_with(|| FirstFault {
                seed: self.seed,
                tick,
                what: fault.what.clone(),
            });
        }
    }

    pub fn entrant<'a>(&self, contest: &'a Contest) -> &'a Entrant {
        &contest.entrants[self.result.entrant]
    }

    /// After a game in which a Battlesnake went wrong, checks that its server is still there.
    pub async fn check_still_running(&mut self, contest: &Contest) -> Result<(), ServerLost> {
        let name = &self.entrant(contest).name;
        match &mut self.bot {
            Bot::Battlesnake(battlesnake) if self.result.first_fault.is_some() => {
                battlesnake.check_still_running(name).await
            }
            _ => Ok(()),
        }
    }

    /// Returns the result, and what a program wrote to stderr.
    pub async fn stop(mut self, position: Position<'_>) -> (SeatResult, Option<Vec<u8>>) {
        let bout = position.bout;
        let remains = bout.remains(self.seat);
        if let Bot::Battlesnake(battlesnake) = &mut self.bot {
            battlesnake
                .end_life(position.frame, remains, position.profiles)
                .await;
        }
        let result = SeatResult {
            place: bout.place(self.seat),
            score: bout.score(self.seat),
            lasted: bout.lasted(self.seat),
            cause: self
                .result
                .deaths
                .last()
                .copied()
                .filter(|_| remains.is_some()),
            ..self.result
        };
        (result, self.bot.stop().await)
    }
}
