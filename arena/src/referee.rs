//! Plays one game: has each bot choose its move, and steps the round.
//!
//! Programs are asked one after another, so that with a game to a core each has that core to itself.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use snake_client::link::snapshot::Snapshot;
use snake_protocol::{Name, Seat, Text, Tick};
use tokio::task::coop::consume_budget;

use crate::{
    bot::{Profile, Profiles, game_id},
    bot_seat::{BotSeat, Choice, Position, SeatResult},
    bout::{Bout, id_of},
    contest::Contest,
    recorder::Recorder,
};

pub struct GameResult {
    pub seed: u64,
    pub ticks: Tick,
    /// An index of the entrants.
    pub winner: Option<usize>,
    pub seats: Vec<SeatResult>,
}

pub struct Referee<'a> {
    pub bout: Bout,
    contest: &'a Contest,
    seed: u64,
    recorder: Recorder,
    bot_seats: Vec<BotSeat>,
    profiles: Profiles,
}

pub async fn play(contest: &Contest, seed: u64) -> anyhow::Result<GameResult> {
    let mut referee = Referee::start(contest, seed, None)?;
    referee.consult_bots().await?;
    while !referee.bout.is_over() {
        referee.bout.step();
        referee.consult_bots().await?;
        // Built-in bots never wait for anything, and their game must still be able to be stopped.
        consume_budget().await;
    }
    referee.finish().await
}

impl<'a> Referee<'a> {
    /// A person has the first seat, and is steered by the caller.
    pub fn start(contest: &'a Contest, seed: u64, person: Option<Name>) -> anyhow::Result<Self> {
        let line_up = contest.schedule.line_up(seed);
        let first_seat = u16::from(person.is_some());
        let bots = line_up
            .iter()
            .map(|&entrant| contest.entrants[entrant].name.clone());
        let bout = Bout::new(&contest.terms, seed, person, bots.collect())?;
        let recorder = Recorder::create(contest.record_in.as_deref(), seed)?;
        let game_id = game_id(seed);
        let mut bot_seats = Vec::new();
        let mut profiles = Profiles::new();
        for (seat, entrant) in (first_seat..).map(Seat).zip(line_up) {
            let bot_seat = BotSeat::start(contest, seed, game_id, seat, entrant)?;
            profiles.insert(id_of(seat), Profile::of(&contest.entrants[entrant]));
            bot_seats.push(bot_seat);
        }
        Ok(Self {
            bout,
            contest,
            seed,
            recorder,
            bot_seats,
            profiles,
        })
    }

    /// Shows them the position, and steers their snakes as they say. Once for each tick.
    pub async fn consult_bots(&mut self) -> anyhow::Result<()> {
        let choices = self.ask_all(self.bout.snapshot()).await;
        self.recorder.record(&self.bout, &choices)?;
        for choice in choices {
            if let Some(direction) = choice.direction {
                self.bout.steer(choice.seat, direction);
            }
            let profile = self.profiles.entry(id_of(choice.seat)).or_default();
            profile.latency = choice.latency.unwrap_or_default();
            profile.shout = choice.shout.unwrap_or_default();
        }
        Ok(())
    }

    async fn ask_all(&mut self, mut frame: Snapshot) -> Vec<Choice> {
        let Self {
            bout,
            contest,
            profiles,
            bot_seats,
            ..
        } = self;
        for bot_seat in bot_seats.iter_mut() {
            bot_seat.note_deaths(&frame.deaths);
        }
        let position = Position {
            bout,
            frame: &frame,
            profiles,
        };
        let battlesnakes = bot_seats.iter_mut().filter(|one| one.is_battlesnake());
        join_all(battlesnakes.map(|one| one.announce(position))).await;

        let mut by_server = BTreeMap::<_, Vec<_>>::new();
        let mut in_turn = Vec::new();
        for mover in bot_seats.iter_mut().filter(|one| one.has_a_move(&frame)) {
            match mover.entrant(contest).url() {
                Some(url) if mover.is_under_its_own_rules => {
                    by_server.entry(url.server()).or_default().push(mover);
                }
                _ => in_turn.push(mover),
            }
        }
        let at_once = by_server
            .into_values()
            .map(|bots| ask_one_server(bots, position));
        let mut choices = Vec::from_iter(join_all(at_once).await.into_iter().flatten());
        for bot_seat in in_turn {
            bot_seat.make_own(&mut frame);
            let position = Position {
                bout,
                frame: &frame,
                profiles,
            };
            choices.push(bot_seat.choose(position).await);
        }
        choices
    }

    /// The bots that have just gone wrong for the first time in this game, and how.
    pub fn new_faults(&self) -> Vec<(Seat, Text)> {
        let tick = self.bout.game().tick();
        let fault = |one: &BotSeat| Some((one.seat, one.first_fault_at(tick)?.clone()));
        self.bot_seats.iter().filter_map(fault).collect()
    }

    /// It need not be over.
    pub async fn finish(mut self) -> anyhow::Result<GameResult> {
        for bot_seat in &mut self.bot_seats {
            bot_seat.check_still_running(self.contest).await?;
        }
        let bout = &self.bout;
        let position = Position {
            bout,
            frame: &bout.snapshot(),
            profiles: &self.profiles,
        };
        let mut seats = Vec::new();
        let stopping = self.bot_seats.into_iter().map(|one| one.stop(position));
        for (result, stderr) in join_all(stopping).await {
            if let Some(stderr) = stderr {
                let name = &self.contest.entrants[result.entrant].name;
                self.recorder.keep_stderr(name, &stderr)?;
            }
            seats.push(result);
        }
        self.recorder.finish()?;
        let winner = seats.iter().find(|seat| seat.place == 1);
        Ok(GameResult {
            seed: self.seed,
            ticks: bout.ticks(),
            winner: winner
                .filter(|_| bout.winner().is_some())
                .map(|seat| seat.entrant),
            seats,
        })
    }
}

/// A server may take one request at a time, and then a bot would be charged for its twin's thinking.
async fn ask_one_server(bots: Vec<&mut BotSeat>, position: Position<'_>) -> Vec<Choice> {
    let mut choices = Vec::new();
    for bot in bots {
        choices.push(bot.choose(position).await);
    }
    choices
}
