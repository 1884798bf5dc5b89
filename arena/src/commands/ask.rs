//! `ask`: what a bot answers to one frame of a recording.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use snake_cli::{Signals, print};
use snake_client::{
    json::recording::Recording,
    link::snapshot::{Snake, Snapshot},
};
use snake_protocol::{Name, PlayerId, Text, Tick};

use crate::{
    arguments::AskArguments,
    bot::{Answer, Bot, BotOptions, Profile, Profiles, START_TIMEOUT, Stderr},
    bout::seed_of,
    entrant::{Entrant, Kind, Wrapper, cannot_start},
    terms::Terms,
};

pub async fn run(arguments: AskArguments, wrapper: Option<&Wrapper>) -> anyhow::Result<()> {
    let stop = snake_cli::stop_signal(Signals::Usual)?;
    tokio::select! {
        result = ask(arguments, wrapper) => result,
        () = stop => bail!("stopped before the bot had answered"),
    }
}

async fn ask(arguments: AskArguments, wrapper: Option<&Wrapper>) -> anyhow::Result<()> {
    let mut entrant = arguments.bot.wrapped(wrapper);
    let mut recording = Recording::open(&arguments.recording)?;
    let index = find_tick(&mut recording, arguments.tick, &arguments.recording)?;
    let mut frame = recording.frame(index)?;
    let you = find_snake(&frame, arguments.name.as_ref(), &entrant.name)?;
    frame.you = Some(you);

    let timeout = Duration::from_millis(arguments.timeout_ms);
    let mut bot = start(&mut entrant, &frame, timeout)
        .await
        .with_context(|| cannot_start(&entrant))?;
    let profiles = Profiles::from([(you, Profile::of(&entrant))]);
    if let Bot::Battlesnake(battlesnake) = &mut bot {
        for earlier in first_of_life(&mut recording, index, you)?..=index {
            battlesnake.observe(&recording.frame(earlier)?, you);
        }
        battlesnake.announce_start(&frame, &profiles).await;
    }
    let is_starting = bot.is_starting();
    let asked_at = Instant::now();
    let answer = bot.ask(&frame, &profiles, timeout.max(START_TIMEOUT)).await;
    let time = asked_at.elapsed();
    if let Bot::Battlesnake(battlesnake) = &mut bot {
        battlesnake.end_life(&frame, None, &profiles).await;
    }

    print(describe(&answer, &frame))?;
    let start_up = if is_starting {
        ", with its start-up"
    } else {
        ""
    };
    print(format!(
        "time: {:.1} ms{start_up}; a game allows {} ms",
        1000.0 * time.as_secs_f64(),
        arguments.timeout_ms
    ))?;
    if let Some(stderr) = bot.stop().await {
        print(describe_stderr(&stderr))?;
    }
    match answer.fault {
        Some(fault) if answer.direction.is_none() => bail!("{} {}", entrant.name, fault.what),
        Some(fault) => snake_cli::warn(format_args!("warning: {} {}", entrant.name, fault.what)),
        None => {}
    }
    Ok(())
}

/// A program is started only this once.
async fn start(entrant: &mut Entrant, frame: &Snapshot, timeout: Duration) -> anyhow::Result<Bot> {
    let seed = seed_of(frame).unwrap_or(0);
    if matches!(entrant.kind, Kind::Battlesnake(_)) {
        Bot::check(entrant, &Terms::default(), seed).await?;
    }
    let options = BotOptions {
        seed,
        seat: frame.your_snake().map_or(0, |snake| snake.seat.0),
        game_id: format!("{:08x}-{seed}", rand::random::<u32>()),
        timeout,
        stderr: Stderr::Kept,
    };
    Bot::start(entrant, options)
}

/// The index of the first frame that has it.
fn find_tick(recording: &mut Recording, tick: Tick, path: &Path) -> anyhow::Result<usize> {
    for index in 0..=recording.last() {
        if recording.frame(index)?.tick == tick {
            return Ok(index);
        }
    }
    let first = recording.frame(0)?.tick;
    let last = recording.frame(recording.last())?.tick;
    bail!(
        "{} has no tick {tick}; it goes from {first} to {last}",
        path.display()
    )
}

/// The one that is named, or else the bot's namesake, the recording's own, or the only one.
fn find_snake(frame: &Snapshot, asked: Option<&Name>, bot: &Name) -> anyhow::Result<PlayerId> {
    let tick = frame.tick;
    ensure!(!frame.snakes.is_empty(), "no snake is alive at tick {tick}");
    let name = asked.unwrap_or(bot);
    let has_name = |other: &Name| other.key() == name.key();
    let namesake = frame.snakes.iter().find(|snake| has_name(&snake.name));
    let is_player = frame.players.iter().any(|player| has_name(&player.name));
    let names: Vec<&str> = frame
        .snakes
        .iter()
        .map(|snake| snake.name.as_str())
        .collect();
    let names = names.join(", ");
    match (namesake, frame.your_snake(), &frame.snakes[..]) {
        (Some(snake), ..) => Ok(snake.id),
        _ if is_player => bail!(
            "{name} has no snake at tick {tick}; give an earlier --tick, or --as one of: {names}"
        ),
        _ if asked.is_some() => {
            bail!("nobody is called {name} in that game; give --as one of: {names}")
        }
        (None, Some(snake), _) | (None, None, [snake]) => Ok(snake.id),
        _ => bail!("say whose snake it is to steer, with --as and one of: {names}"),
    }
}

/// The index of the frame from which a snake made its first move. Until then it lay on one cell.
fn first_of_life(
    recording: &mut Recording,
    mut index: usize,
    id: PlayerId,
) -> anyhow::Result<usize> {
    let has_moved = |snake: &Snake| snake.body.iter().any(|&cell| cell != snake.head());
    while index > 0 && recording.frame(index)?.snake(id).is_some_and(has_moved) {
        index -= 1;
    }
    Ok(index)
}

fn describe(answer: &Answer, frame: &Snapshot) -> String {
    let (Some(direction), Some(snake)) = (answer.direction, frame.your_snake()) else {
        return "answer: none".into();
    };
    let from = snake.head();
    let to = frame.board.step(from, direction);
    let mut text = format!(
        "answer: {direction}, which takes {} from {from} to {to}",
        snake.name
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
