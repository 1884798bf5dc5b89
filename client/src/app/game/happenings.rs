//! What has changed from one tick to the next, as it is drawn: which ends of each snake have moved,
//! and who has eaten, bitten, killed or won.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use snake_protocol::{Bite, Cell, Colour, PlayerId, Tick};

use super::prediction::Prediction;
use crate::link::snapshot::Snapshot;

/// The oldest are forgotten.
const MAX_HAPPENINGS: usize = 32;
const WOUND_LIFETIME: Duration = Duration::from_millis(900);

#[derive(Default)]
pub struct Happenings {
    steps: BTreeMap<PlayerId, Step>,
    /// Newest first.
    pub recent: VecDeque<Happening>,
    pub wounds: Vec<Wound>,
}

/// A wound is what is shown of a bite for a moment afterwards.
pub struct Wound {
    pub at: Cell,
    /// The part that was cut off lay on these cells.
    pub lost: Vec<Cell>,
    pub colour: Colour,
    pub tick: Tick,
}

impl Wound {
    fn of(bite: &Bite, before: &Snapshot, tick: Tick) -> Option<Self> {
        let victim = before.snake(bite.id)?;
        let lost = victim.body.iter().skip_while(|&&cell| cell != bite.at);
        Some(Self {
            at: bite.at,
            lost: lost.copied().collect(),
            colour: victim.colour,
            tick,
        })
    }
}

/// Where a snake's ends are, and where they were a tick ago.
#[derive(Clone, Copy)]
pub struct Step {
    tick: Tick,
    head: Cell,
    tail: Cell,
    /// None if it has stayed, or has jumped.
    pub head_from: Option<Cell>,
    pub tail_from: Option<Cell>,
}

#[derive(Clone, Copy)]
pub struct Happening {
    pub kind: HappeningKind,
    pub player: PlayerId,
    /// Where their head was.
    pub cell: Cell,
    pub tick: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HappeningKind {
    Meal,
    Fang,
    Kill,
    Win,
}

impl Happenings {
    pub fn step(&self, id: PlayerId) -> Option<Step> {
        self.steps.get(&id).copied()
    }

    /// `yours` are your snakes as they are drawn now.
    pub fn update(&mut self, before: &Snapshot, now: &Snapshot, yours: &[Prediction]) {
        self.update_steps(before, now, yours);
        if now.tick == before.tick {
            return;
        }
        for killer in now.deaths.iter().filter_map(|death| death.by) {
            self.add(HappeningKind::Kill, killer, now.tick);
        }
        if let Some(winner) = now.winner().filter(|_| before.outcome.is_none()) {
            self.add(HappeningKind::Win, winner, now.tick);
        }
        self.recent.truncate(MAX_HAPPENINGS);

        let age = |wound: &Wound| now.period * now.tick.abs_diff(wound.tick);
        self.wounds.retain(|wound| age(wound) < WOUND_LIFETIME);
        self.wounds.extend(
            now.bites
                .iter()
                .filter_map(|bite| Wound::of(bite, before, now.tick)),
        );
        self.wounds.truncate(MAX_HAPPENINGS);
    }

    /// Your snakes take their steps between frames, and then `before` is the same as `now`.
    pub fn update_steps(&mut self, before: &Snapshot, now: &Snapshot, yours: &[Prediction]) {
        let earlier_steps = std::mem::take(&mut self.steps);
        for snake in &now.snakes {
            let prediction = Prediction::find(yours, snake.id);
            let body = prediction.map_or(&snake.body, |prediction| &prediction.body);
            let tick = prediction.map_or(now.tick, |prediction| prediction.tick);
            let earlier = earlier_steps.get(&snake.id);
            if let Some(&same) = earlier.filter(|step| step.tick == tick && step.head == body[0]) {
                self.steps.insert(snake.id, same);
                continue;
            }
            let step = Step::new(earlier, body, tick, now);
            self.steps.insert(snake.id, step);
            for (kind, cells) in [
                (HappeningKind::Meal, &before.fruit),
                (HappeningKind::Fang, &before.gold),
            ] {
                if step.head_from.is_some() && cells.contains(&step.head) {
                    self.add(kind, snake.id, now.tick);
                }
            }
        }
    }

    /// Nothing happens to a player who has no snake.
    fn add(&mut self, kind: HappeningKind, player: PlayerId, tick: Tick) {
        if let Some(step) = self.step(player) {
            self.recent.push_front(Happening {
                kind,
                player,
                cell: step.head,
                tick,
            });
        }
    }
}

impl Step {
    fn new(earlier: Option<&Self>, body: &[Cell], tick: Tick, now: &Snapshot) -> Self {
        let head = body[0];
        let tail = body[body.len() - 1];
        let one_cell_from = |to: Cell| move |&from: &Cell| now.board.distance(from, to) == 1;
        let head_from = earlier.map(|step| step.head).filter(one_cell_from(head));
        let tail_from = earlier.map(|step| step.tail).filter(one_cell_from(tail));
        Self {
            tick,
            head,
            tail,
            head_from,
            tail_from: head_from.and(tail_from),
        }
    }
}
