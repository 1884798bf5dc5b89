//! `ask`: what a bot answers to a position from a file.

mod danger;
mod position;

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use snake_cli::{Signals, print};
use snake_client::{json::recording::Recording, link::snapshot::Snapshot};
use snake_protocol::{Cell, Direction, Name, Text};
use uuid::Uuid;

use crate::{
    arguments::AskArguments,
    bot::{self, Answer, Battlesnake, Bot, BotOptions, Profile, Profiles, START_TIMEOUT},
    bout::seed_of,
    entrant::{Entrant, Wrapper, cannot_start},
    launch::Stderr,
    terms::Terms,
};
use danger::{certain_death, destination};
use position::Subject;

pub async fn run(arguments: AskArguments, wrapper: Option<&Wrapper>) -> anyhow::Result<()> {
    let entrant = arguments.bot.wrapped(wrapper);
    let recording = Recording::open(&arguments.file)?;
    let asked = arguments.name.as_deref().map(Name::sanitized);
    let mut subject = Subject::find(recording, arguments.tick, asked, &entrant.name)?;
    let first = subject.frame(*subject.indices.start())?;
    let options = BotOptions {
        seed: seed_of(&first).unwrap_or(0),
        seat: first.your_snake().map_or(0, |snake| snake.seat.0),
        game_id: Uuid::new_v4(),
        timeout: Duration::from_millis(arguments.timeout_ms),
        stderr: Stderr::Kept,
    };
    if arguments.request {
        return print_requests(&mut subject, &entrant, options);
    }
    // Until now there has been no bot to stop, so a signal has ended the program by itself.
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    tokio::select! {
        result = ask(&mut subject, entrant, options) => result,
        () = stop => bail!("stopped before the bot had answered"),
    }
}

fn print_requests(
    subject: &mut Subject,
    entrant: &Entrant,
    options: BotOptions,
) -> anyhow::Result<()> {
    let mut unconnected = Battlesnake::new(&"http://localhost".parse()?, options);
    catch_up(&mut unconnected, subject)?;
    for index in subject.indices.clone() {
        let frame = show(&mut unconnected, subject, index)?;
        let body = unconnected.body(&frame, &profiles(subject, index, entrant)?);
        print(String::from_utf8_lossy(&body.unwrap_or_default()))?;
    }
    Ok(())
}

async fn ask(
    subject: &mut Subject,
    mut entrant: Entrant,
    options: BotOptions,
) -> anyhow::Result<()> {
    let allowed = options.timeout;
    let started = start(&mut entrant, options).await;
    let mut bot = started.with_context(|| cannot_start(&entrant))?;
    if let Bot::Battlesnake(battlesnake) = &mut bot {
        catch_up(battlesnake, subject)?;
    }
    let mut outcome = Ok(());
    for index in subject.indices.clone() {
        let answer = ask_once(&mut bot, subject, index, &entrant, allowed).await?;
        match answer.fault {
            Some(fault) if answer.direction.is_none() => {
                outcome = outcome.and(Err(anyhow::anyhow!("{} {}", entrant.name, fault.what)));
            }
            Some(fault) => {
                snake_cli::warn(format_args!("warning: {} {}", entrant.name, fault.what));
            }
            None => {}
        }
    }
    if let Some(stderr) = bot.stop().await {
        print(describe_stderr(&stderr))?;
    }
    outcome
}

/// A program is started only this once.
async fn start(entrant: &mut Entrant, options: BotOptions) -> anyhow::Result<Bot> {
    entrant.prepare().await?;
    if entrant.url().is_some() {
        Bot::check(entrant, &Terms::default(), options.seed).await?;
    }
    Bot::start(entrant, options)
}

async fn ask_once(
    bot: &mut Bot,
    subject: &mut Subject,
    index: usize,
    entrant: &Entrant,
    allowed: Duration,
) -> anyhow::Result<Answer> {
    let frame = subject.frame(index)?;
    let profiles = profiles(subject, index, entrant)?;
    if let Bot::Battlesnake(battlesnake) = bot {
        show(battlesnake, subject, index)?;
        if index == *subject.indices.start() {
            battlesnake.announce_start(&frame, &profiles).await;
        }
    }
    let start_up = if bot.is_starting() {
        ", with its start-up"
    } else {
        ""
    };
    let asked_at = Instant::now();
    let answer = bot.ask(&frame, &profiles, allowed.max(START_TIMEOUT)).await;
    let millis = 1000.0 * asked_at.elapsed().as_secs_f64();
    if let Bot::Battlesnake(battlesnake) = bot
        && index == *subject.indices.end()
    {
        battlesnake.end_life(&frame, None, &profiles).await;
    }

    print(describe(&answer, &frame, bot.is_battlesnake()))?;
    print(format!(
        "time: {millis:.1} ms{start_up}; a game allows {} ms",
        allowed.as_millis()
    ))?;
    Ok(answer)
}

/// In our modes, a request's turn and health follow from the frames before it.
fn catch_up(battlesnake: &mut Battlesnake, subject: &mut Subject) -> anyhow::Result<()> {
    for earlier in subject.first_of_life()?..*subject.indices.start() {
        battlesnake.observe(&subject.frame(earlier)?, subject.you);
    }
    Ok(())
}

fn show(
    battlesnake: &mut Battlesnake,
    subject: &mut Subject,
    index: usize,
) -> anyhow::Result<Snapshot> {
    let frame = subject.frame(index)?;
    battlesnake.observe(&frame, subject.you);
    battlesnake.saved_request = subject.saved_request(index, &frame);
    Ok(frame)
}

/// A request has the latencies and shouts of the answers to the frame before.
fn profiles(subject: &mut Subject, index: usize, entrant: &Entrant) -> anyhow::Result<Profiles> {
    let mut profiles = Profiles::from([(subject.you, Profile::of(entrant))]);
    if let Some(before) = index.checked_sub(1) {
        for snake in subject.recording.frame(before)?.snakes {
            let profile = profiles.entry(snake.id).or_default();
            profile.latency = Duration::from_millis(snake.think_ms.unwrap_or(0).into());
            profile.shout = snake.shout.unwrap_or_default();
        }
    }
    Ok(profiles)
}

/// A Battlesnake is told of cells in its own coordinates.
fn describe(answer: &Answer, frame: &Snapshot, is_battlesnake: bool) -> String {
    let Some(snake) = frame.your_snake() else {
        return "answer: none".into();
    };
    let place = |cell: Cell| {
        let point = bot::point(cell, frame);
        if is_battlesnake {
            format!("({}, {})", point.x, point.y)
        } else {
            cell.to_string()
        }
    };
    let mut text = match answer.direction {
        Some(direction) => format!(
            "answer: {direction}, which takes {} from {} to {} at tick {}",
            snake.name,
            place(snake.head()),
            place(destination(snake, direction, frame)),
            frame.tick
        ),
        None => "answer: none".into(),
    };
    let death = |direction| certain_death(snake, direction, frame);
    if answer.direction.and_then(death).is_some() {
        text += ", and is fatal";
    }
    let explain = |direction: Direction| Some(format!("{direction} ({})", death(direction)?));
    let fatal = Vec::from_iter(Direction::ALL.into_iter().filter_map(explain)).join(", ");
    text += &format!(
        "\nfatal: {}",
        if fatal.is_empty() { "none" } else { &fatal }
    );
    if !answer.shout.is_empty() {
        text += &format!("\nshout: {}", Text::new(&answer.shout));
    }
    text
}

/// Without anything that would act on the terminal.
fn describe_stderr(stderr: &[u8]) -> String {
    let stderr = String::from_utf8_lossy(stderr);
    if stderr.trim().is_empty() {
        return "stderr: nothing".into();
    }
    let is_command = |character: char| character.is_control() && character != '\t';
    let lines: Vec<String> = stderr
        .lines()
        .map(|line| line.replace(is_command, "\u{fffd}"))
        .collect();
    format!("stderr:\n{}", lines.join("\n"))
}
