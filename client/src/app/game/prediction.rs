//! Client-side prediction, which hides lag. Your snake is drawn where it will be by the time a key
//! pressed now reaches the server, and each turn is stamped for that tick. This is geometry only:
//! the server decides.

use std::collections::VecDeque;

use snake_protocol::{Cell, Direction, PlayerId, Tick, Turn, limits::TYPE_AHEAD};

use crate::link::snapshot::{Snake, Snapshot};

#[derive(Default)]
pub struct Predictor {
    /// The turns that the server has yet to take or drop, oldest first.
    pending: VecDeque<Turn>,
    /// Turns are counted modulo 256.
    turns_sent: u8,
    pub turns_before_connection: u8,
    /// The snake has moved on to this tick, since the frame or before it.
    pub moved_on_to: Tick,
}

/// Your snake as it is drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prediction {
    pub id: PlayerId,
    pub tick: Tick,
    pub body: Vec<Cell>,
    /// The way it will go next, which answers a key before any frame does.
    pub facing: Direction,
    /// The fruit and the gold under its path.
    pub eaten: Vec<Cell>,
}

impl Predictor {
    /// Forgets the turns that the latest news of the snake accounts for.
    pub fn reconcile(&mut self, snake: Option<&Snake>) {
        let done = snake.map(|snake| snake.turns_done_after(self.turns_before_connection));
        let still_pending = done.map_or(0, |done| self.turns_sent.wrapping_sub(done));
        let done = self.pending.len().saturating_sub(still_pending.into());
        self.pending.drain(..done);
    }

    pub fn drawn_tick(&self, snapshot: &Snapshot, snake: &Snake) -> Tick {
        let lead = snapshot.lead_of(snake);
        let ahead = |ticks: u8| snapshot.tick.saturating_add(ticks.into());
        self.moved_on_to
            .clamp(ahead(lead.at_frame), ahead(lead.after_delay))
    }

    /// The turn to send for a key, unless the server would only discard it.
    pub fn stamp_turn(
        &mut self,
        snapshot: &Snapshot,
        snake: &Snake,
        direction: Direction,
    ) -> Option<Turn> {
        if snapshot.paused {
            return None;
        }
        let drawn_tick = self.drawn_tick(snapshot, snake);
        let previous = self
            .pending
            .back()
            .copied()
            .unwrap_or(Turn::next_tick(snake.heading));
        let turn = Turn {
            direction,
            tick: drawn_tick.max(previous.tick).saturating_add(1),
        };

        let is_repeat = direction == previous.direction;
        let is_too_far_ahead = turn.tick - drawn_tick > TYPE_AHEAD;
        if is_repeat || is_too_far_ahead || is_reversal(turn, previous, snake, snapshot) {
            return None;
        }
        self.turns_sent = self.turns_sent.wrapping_add(1);
        self.pending.push_back(turn);
        Some(turn)
    }

    /// A prediction is worked out afresh from each snapshot, so a wrong guess lasts one frame.
    pub fn predict(&self, snapshot: &Snapshot, snake: &Snake) -> Prediction {
        let mut prediction = Prediction {
            id: snake.id,
            tick: self.drawn_tick(snapshot, snake),
            body: snake.body.clone(),
            facing: snake.heading,
            eaten: Vec::new(),
        };
        let mut turns = self.pending.iter().peekable();
        for ticks_ahead in 1..=(prediction.tick - snapshot.tick) as u16 {
            let tick = snapshot.tick.saturating_add(ticks_ahead.into());
            if let Some(turn) = turns.next_if(|turn| turn.tick <= tick) {
                prediction.facing = turn.direction;
            }
            if ticks_ahead <= snake.wait {
                continue;
            }
            prediction.advance(snapshot);
            let head = prediction.head();
            if snapshot.is_wall(head) || snapshot.stones.contains(&head) {
                return prediction;
            }
        }
        if let Some(turn) = turns.next() {
            prediction.facing = turn.direction;
        }
        prediction
    }
}

fn is_reversal(turn: Turn, previous: Turn, snake: &Snake, snapshot: &Snapshot) -> bool {
    let first_move = snapshot.tick.saturating_add(Tick::from(snake.wait) + 1);
    if turn.tick > first_move {
        return turn.direction == previous.direction.opposite();
    }
    // Until it moves, a snake can be aimed again and again, and its neck stays where it is.
    let neck = snake.body.get(1);
    neck == Some(&snapshot.board.step(snake.head(), turn.direction))
}

impl Prediction {
    pub fn find(predictions: &[Self], id: PlayerId) -> Option<&Self> {
        predictions.iter().find(|prediction| prediction.id == id)
    }

    pub fn has_eaten(predictions: &[Self], fruit: Cell) -> bool {
        predictions.iter().any(|one| one.eaten.contains(&fruit))
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    fn advance(&mut self, snapshot: &Snapshot) {
        let head = snapshot.board.step(self.head(), self.facing);
        self.body.pop();
        self.body.insert(0, head);
        if snapshot.gold.contains(&head) {
            self.eaten.push(head);
        }
        if snapshot.fruit.contains(&head) && !self.eaten.contains(&head) {
            self.eaten.push(head);
            let tail = self.body[self.body.len() - 1];
            self.body.push(tail);
        }
    }
}
