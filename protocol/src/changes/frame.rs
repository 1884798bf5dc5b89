//! A frame as the moves that lead to it from the frame of the tick before.

use std::{collections::BTreeSet, slice};

use serde::{Deserialize, Serialize};

use super::splice::{self, Pairing, Splice, Splicer};
use crate::{
    geometry::{Board, Cell, Direction},
    invalid::{Invalid, require},
    seat::{PlayerId, Seat},
    steps::Steps,
    tick::Tick,
    update::{Cause, Death, Frame, PlayerInfo, SnakeFrame},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameChanges {
    pub tick: Tick,
    /// A snake that is kept goes on by one tick. Any other change to one replaces it.
    pub snakes: Vec<Splice<SnakeFrame>>,
    /// One for each snake that is kept.
    pub headings: Steps,
    /// The kept snakes that have eaten.
    pub eaters: Vec<Seat>,
    /// Every snake that moves leaves its tail where it is.
    pub tails_stay: bool,
    pub fruit: Vec<Splice<Cell>>,
    /// In place of this tick's `Death`s.
    pub deaths: Vec<NamelessDeath>,
}

/// The death of a player who is in the roster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamelessDeath {
    pub id: PlayerId,
    pub cause: Cause,
    pub by: Option<PlayerId>,
    pub at: Cell,
    pub score: u32,
}

impl FrameChanges {
    /// The result has no deaths. There is none unless the frames are one tick apart.
    pub fn between(old: &Frame, new: &Frame, board: Board, tails_stay: bool) -> Option<Self> {
        if new.tick != old.tick.wrapping_add(1) {
            return None;
        }
        let mut snakes = Splicer::new();
        let mut headings = Vec::with_capacity(new.snakes.len());
        let mut eaters = Vec::new();
        for pairing in splice::pair_up(&old.snakes, &new.snakes, |snake| snake.seat) {
            match pairing {
                Pairing::OnlyOld(_) => snakes.replace(1, &[]),
                Pairing::OnlyNew(snake) => snakes.replace(0, slice::from_ref(snake)),
                Pairing::Both(before, after) => {
                    let eaten = u8::from(after.score != before.score);
                    if go_on(before, after.heading, eaten, tails_stay, board) != *after {
                        snakes.replace(1, slice::from_ref(after));
                        continue;
                    }
                    snakes.keep(1);
                    headings.push(after.heading);
                    eaters.extend((eaten > 0).then_some(after.seat));
                }
            }
        }
        Some(Self {
            tick: new.tick,
            snakes: snakes.finish(),
            headings: headings.into_iter().collect(),
            eaters,
            tails_stay,
            fruit: splice::between(&old.fruit, &new.fruit),
            deaths: Vec::new(),
        })
    }

    pub fn apply(&self, old: &Frame, board: Board) -> Result<Frame, Invalid> {
        require!(
            self.tick == old.tick.wrapping_add(1),
            "changes came without the frame before them"
        );
        let eaters = BTreeSet::from_iter(&self.eaters);
        let mut headings = self.headings.iter();
        let snakes = splice::apply(&old.snakes, &self.snakes, |snake| {
            let heading = headings.next().unwrap_or(snake.heading);
            let eaten = u8::from(eaters.contains(&snake.seat));
            go_on(snake, heading, eaten, self.tails_stay, board)
        })?;
        Ok(Frame {
            tick: self.tick,
            snakes,
            fruit: splice::apply(&old.fruit, &self.fruit, Clone::clone)?,
        })
    }
}

/// What a snake nearly always is one tick later.
fn go_on(
    snake: &SnakeFrame,
    heading: Direction,
    eaten: u8,
    tail_stays: bool,
    board: Board,
) -> SnakeFrame {
    let mut body = match snake.wait {
        0 => snake.body.moved(heading, tail_stays, board),
        _ => snake.body.clone(),
    };
    body.stacked = body.stacked.saturating_add(eaten.into());
    // The server's bots have no connection, so their count stays at 0.
    let has_counted_turn = heading != snake.heading && snake.turns_done != 0;
    SnakeFrame {
        seat: snake.seat,
        body,
        heading,
        score: snake.score.saturating_add(eaten.into()),
        wait: snake.wait.saturating_sub(1),
        lead: snake.lead,
        turns_done: snake.turns_done.wrapping_add(has_counted_turn.into()),
    }
}

impl NamelessDeath {
    /// None if the roster would not give its name back.
    pub fn of(death: &Death, roster: &[PlayerInfo]) -> Option<Self> {
        let nameless = Self {
            id: death.id,
            cause: death.cause,
            by: death.by,
            at: death.at,
            score: death.score,
        };
        (nameless.named(roster).as_ref() == Some(death)).then_some(nameless)
    }

    pub fn named(&self, roster: &[PlayerInfo]) -> Option<Death> {
        let player = roster.iter().find(|player| player.id == self.id)?;
        Some(Death {
            id: self.id,
            name: player.name.clone(),
            cause: self.cause,
            by: self.by,
            at: self.at,
            score: self.score,
        })
    }
}
