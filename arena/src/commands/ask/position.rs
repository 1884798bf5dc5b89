//! Finds the positions that a bot is to be asked about, in a file.

use std::ops::RangeInclusive;

use anyhow::{bail, ensure};
use bytes::Bytes;
use serde_json::Value;
use snake_client::{
    json::recording::Recording,
    link::snapshot::{Snake, Snapshot},
};
use snake_protocol::{Name, PlayerId, Tick};

/// A snake in a file, and the frames that it is asked about.
pub struct Subject {
    pub recording: Recording,
    pub you: PlayerId,
    pub indices: RangeInclusive<usize>,
}

impl Subject {
    /// With no ticks, the frame is the last in which the snake had a move to make.
    pub fn find(
        mut recording: Recording,
        ticks: Option<RangeInclusive<Tick>>,
        asked: Option<Name>,
        bot: &Name,
    ) -> anyhow::Result<Self> {
        let first = match &ticks {
            Some(ticks) => find_tick(&mut recording, *ticks.start())?,
            None => first_with_snakes(&mut recording)?,
        };
        let mut frame = recording.frame(first)?;
        frame.you = frame
            .you
            .or_else(|| addressee(recording.request(first)?, &frame));
        let is_one_request = recording.last() == 0 && asked.is_none();
        let you = match frame.you {
            Some(you) if is_one_request => you,
            _ => find_snake(&frame, asked.as_ref(), bot)?,
        };
        let mut last = first;
        for index in first + 1..=recording.last() {
            let frame = recording.frame(index)?;
            let has_a_move = frame.snake(you).is_some() && frame.outcome.is_none();
            match &ticks {
                Some(ticks) if frame.tick > *ticks.end() || !has_a_move => break,
                // A paused game has many frames for one tick.
                Some(ticks) if ticks.start() == ticks.end() => break,
                _ if has_a_move => last = index,
                _ => {}
            }
        }
        let indices = ticks.map_or(last, |_| first)..=last;
        Ok(Self {
            recording,
            you,
            indices,
        })
    }

    /// Gives a frame as the bot had it, before any answer was known.
    pub fn frame(&mut self, index: usize) -> anyhow::Result<Snapshot> {
        let mut frame = self.recording.frame(index)?;
        frame.you = Some(self.you);
        for snake in &mut frame.snakes {
            snake.think_ms = None;
            snake.shout = None;
        }
        Ok(frame)
    }

    /// Gives the request that is in a file of Battlesnake's. A log has it for only one of its snakes.
    pub fn saved_request(&self, index: usize, frame: &Snapshot) -> Option<Bytes> {
        let mut request: Value = self.recording.request(index)?.clone();
        let place = frame.snakes.iter().position(|snake| snake.id == self.you)?;
        let own = request["board"]["snakes"][place].clone();
        if !is_you(&own, &request) {
            request["you"] = own;
        }
        Some(request.to_string().into())
    }

    /// Finds the frame from which the snake made its first move. Until then it lay on one cell.
    pub fn first_of_life(&mut self) -> anyhow::Result<usize> {
        let has_moved = |snake: &Snake| snake.body.iter().any(|&cell| cell != snake.head());
        let mut index = *self.indices.start();
        while index > 0
            && self
                .recording
                .frame(index)?
                .snake(self.you)
                .is_some_and(has_moved)
        {
            index -= 1;
        }
        Ok(index)
    }
}

/// Finds the snake that a request was sent to.
fn addressee(request: &Value, frame: &Snapshot) -> Option<PlayerId> {
    let snakes = request["board"]["snakes"].as_array()?;
    let place = snakes.iter().position(|snake| is_you(snake, request))?;
    Some(frame.snakes[place].id)
}

/// A request that was written by hand may have no ids.
fn is_you(snake: &Value, request: &Value) -> bool {
    let field = if snake["id"].is_null() { "body" } else { "id" };
    snake[field] == request["you"][field]
}

fn first_with_snakes(recording: &mut Recording) -> anyhow::Result<usize> {
    let mut index = 0;
    while index < recording.last() && recording.frame(index)?.snakes.is_empty() {
        index += 1;
    }
    Ok(index)
}

/// Gives the index of the first frame that has the tick.
fn find_tick(recording: &mut Recording, tick: Tick) -> anyhow::Result<usize> {
    for index in 0..=recording.last() {
        if recording.frame(index)?.tick == tick {
            return Ok(index);
        }
    }
    let first = recording.frame(0)?.tick;
    let last = recording.frame(recording.last())?.tick;
    bail!("that game has no tick {tick}; it goes from {first} to {last}")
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
