//! `join`: one bot in a live room. The room does not wait for it, so it is given only the newest frame.

use std::{cell::Cell, time::Duration};

use anyhow::{Context, bail};
use snake_cli::{Signals, warn};
use snake_client::link::{Endpoint, Event, Link, LinkStatus, Route, snapshot::Snapshot};
use snake_protocol::{Direction, Intent, Join, MAIN_ROOM, Phase, Role, Target, Turn};
use tokio::{
    sync::{Notify, mpsc},
    time::Instant,
};

use crate::{
    arguments::JoinArguments,
    bot::{Bot, BotOptions, FaultKind, Profile, Profiles, START_TIMEOUT},
    entrant::{Entrant, Wrapper, cannot_start},
    launch::Stderr,
    terms::Terms,
};

/// Between two requests for a snake.
const RESPAWN_INTERVAL: Duration = Duration::from_millis(250);
/// The part of a tick that a Battlesnake is told that it has. The rest is for the network.
const THINKING_SHARE: f64 = 0.7;
/// The most that are carried over from frames that the bot was not given.
const MAX_UNSEEN_EVENTS: usize = 1000;

pub async fn run(arguments: JoinArguments, wrapper: Option<&Wrapper>) -> anyhow::Result<()> {
    let mut entrant = arguments.bot.wrapped(wrapper);
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    tokio::pin!(stop);
    let data_dir = snake_cli::data_dir(arguments.data_dir)?;
    let mut endpoint = Endpoint::new(Route::tls(
        arguments.host,
        &data_dir,
        arguments.fingerprint,
    )?);
    endpoint.password = arguments.password;
    let room = match arguments.room {
        Some(name) => Target::public(name.as_str()),
        None => Target::public(MAIN_ROOM),
    };
    let open = async {
        let checked = Bot::check(&mut entrant, &Terms::default(), 0).await;
        checked.with_context(|| cannot_start(&entrant))?;
        Link::open(
            endpoint.clone(),
            Join::new(entrant.name.clone(), Role::Script, room),
        )
        .await
    };
    let mut link = tokio::select! {
        link = open => link?,
        () = &mut stop => return Ok(()),
    };

    let newest = NewestFrame::default();
    let (turn_sender, turns) = mpsc::channel(1);
    let result = tokio::select! {
        result = relay(&mut link, &newest, turns) => result,
        result = think(&entrant, &newest, turn_sender) => result,
        () = stop => Ok(()),
    };
    link.leave().await;
    result
}

/// The frame that the bot will be given next, with what happened in any that it replaced.
#[derive(Default)]
struct NewestFrame {
    frame: Cell<Option<Snapshot>>,
    arrived: Notify,
}

impl NewestFrame {
    fn put(&self, mut frame: Snapshot) {
        if let Some(replaced) = self.frame.take() {
            carry_over(replaced, &mut frame);
        }
        self.frame.set(Some(frame));
        self.arrived.notify_one();
    }

    async fn take(&self) -> Snapshot {
        loop {
            if let Some(frame) = self.frame.take() {
                return frame;
            }
            self.arrived.notified().await;
        }
    }
}

fn carry_over(unseen: Snapshot, next: &mut Snapshot) {
    if unseen.deaths.len() + unseen.bites.len() + unseen.chat.len() < MAX_UNSEEN_EVENTS {
        next.deaths.splice(..0, unseen.deaths);
        next.bites.splice(..0, unseen.bites);
        next.chat.splice(..0, unseen.chat);
    }
}

/// Keeps up with the server, however long the bot takes.
async fn relay(
    link: &mut Link,
    newest: &NewestFrame,
    mut turns: mpsc::Receiver<Direction>,
) -> anyhow::Result<()> {
    let mut next_respawn = Instant::now();
    loop {
        let event = tokio::select! {
            event = link.next() => event,
            Some(direction) = turns.recv() => {
                link.send(Intent::Turn(Turn::next_tick(direction)));
                continue;
            }
        };
        match event {
            Event::Snapshot(frame) => {
                if wants_to_play(&frame) && Instant::now() >= next_respawn {
                    next_respawn = Instant::now() + RESPAWN_INTERVAL;
                    link.send(Intent::Respawn);
                }
                if let Some(death) = frame.your_death() {
                    warn(format_args!(
                        "Crashed at tick {}, with a score of {}.",
                        frame.tick, death.score
                    ));
                }
                newest.put(*frame);
            }
            Event::NotJoined(error) | Event::Failed(error) => return Err(error),
            Event::Joined(room) => {
                let mode = room.settings.mode;
                warn(format_args!(
                    "Playing {mode} in room {}; watch with snake-client --spectate. Ctrl-C leaves.",
                    room.name
                ));
            }
            Event::Status(LinkStatus::Reconnecting(why)) => {
                warn(format_args!("{why}; reconnecting"));
            }
            Event::Notice(why) => warn(why),
            Event::Status(_)
            | Event::Address(_)
            | Event::WebPage(_)
            | Event::SshPort(_)
            | Event::MoveOn(_) => {}
        }
    }
}

/// A request to respawn also says, between matches, that the bot is ready.
fn wants_to_play(frame: &Snapshot) -> bool {
    frame.your_snake().is_none() && !frame.your_player().is_some_and(|player| player.ready)
}

async fn think(
    entrant: &Entrant,
    newest: &NewestFrame,
    turns: mpsc::Sender<Direction>,
) -> anyhow::Result<()> {
    let name = &entrant.name;
    let mut frame = newest.take().await;
    let mut bot =
        Bot::start(entrant, options_for(&frame)).with_context(|| cannot_start(entrant))?;
    let mut profile = Profile::of(entrant);
    let mut complaints = Complaints::default();
    loop {
        let is_over = frame.your_snake().is_none() || frame.phase() == Some(Phase::Over);
        let profiles = Profiles::from_iter(frame.you.map(|you| (you, profile.clone())));
        if let Bot::Battlesnake(battlesnake) = &mut bot
            && (is_over || frame.your_death().is_some())
        {
            battlesnake.end_life(&frame, None, &profiles).await;
        }
        let will_move = frame.your_snake().is_some_and(|snake| snake.wait == 0);
        if is_over || !will_move || frame.paused {
            let mut next = newest.take().await;
            carry_over(frame, &mut next);
            frame = next;
            continue;
        }

        if let (Bot::Battlesnake(battlesnake), Some(you)) = (&mut bot, frame.you) {
            battlesnake.start_life(&frame, you, &profiles).await;
        }
        let asked_at = Instant::now();
        let answer = bot.ask(&frame, &profiles, START_TIMEOUT).await;
        profile.latency = asked_at.elapsed();
        profile.shout = answer.shout;
        if let Some(direction) = answer.direction {
            turns.send(direction).await?;
            complaints.of_slowness(entrant, profile.latency, frame.period);
        }
        match answer.fault {
            Some(fault) if fault.kind == FaultKind::Exit => bail!("{name} {}", fault.what),
            Some(fault) => complaints.of_fault(format_args!("{name} {}", fault.what)),
            None => {}
        }
        frame = newest.take().await;
    }
}

fn options_for(frame: &Snapshot) -> BotOptions {
    let seed: u32 = rand::random();
    BotOptions {
        seed: seed.into(),
        seat: 0,
        game_id: uuid::Uuid::new_v4(),
        timeout: frame.period.mul_f64(THINKING_SHARE),
        stderr: Stderr::Shown,
    }
}

/// Each kind is made once.
#[derive(Default)]
struct Complaints {
    has_had_fault: bool,
    slow_moves: u32,
}

impl Complaints {
    /// The first may be only the bot starting up.
    const SLOW_MOVES: u32 = 2;

    fn of_fault(&mut self, what: impl std::fmt::Display) {
        if !std::mem::replace(&mut self.has_had_fault, true) {
            warn(format_args!("warning: {what}"));
        }
    }

    fn of_slowness(&mut self, entrant: &Entrant, took: Duration, period: Duration) {
        if took <= period {
            return;
        }
        self.slow_moves += 1;
        if self.slow_moves == Self::SLOW_MOVES {
            warn(format_args!(
                "warning: {} took {} ms for a move and a tick is {} ms, so its turns come late",
                entrant.name,
                took.as_millis(),
                period.as_millis()
            ));
        }
    }
}
