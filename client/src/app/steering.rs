//! Hiding lag. Your snake is drawn where it will be by the time a key pressed now reaches the
//! server, and each turn is stamped for that tick. This is geometry only: the server decides.

use std::collections::VecDeque;

use snake_protocol::{Cell, Direction, Tick, Turn, limits::TYPE_AHEAD};

use crate::snapshot::Snapshot;

#[derive(Default)]
pub struct Steering {
    /// Sent, and not yet taken or dropped by the server.
    pending: VecDeque<Turn>,
    /// Modulo 256.
    sent: u8,
}

/// Your snake as it is drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Projection {
    pub body: Vec<Cell>,
    /// The way it will go next, which answers a key before any frame does.
    pub facing: Direction,
    /// Fruit under its path.
    pub eaten: Vec<Cell>,
}

impl Steering {
    /// Forgets the turns that a snapshot accounts for.
    pub fn confirm(&mut self, now: &Snapshot) {
        let open = now
            .your_snake()
            .map_or(0, |snake| self.sent.wrapping_sub(snake.turns_done));
        self.pending
            .drain(..self.pending.len().saturating_sub(open.into()));
    }

    /// The turn to send for a key, unless the server would only discard it.
    pub fn turn(&mut self, now: &Snapshot, direction: Direction) -> Option<Turn> {
        let snake = now.your_snake().filter(|_| !now.paused)?;
        let after = |ticks: Tick| now.tick.saturating_add(ticks);
        let drawn = after(snake.lead.into());
        let last = self
            .pending
            .back()
            .copied()
            .unwrap_or(Turn::next_tick(snake.heading));
        let tick = drawn.max(last.tick).saturating_add(1);
        // A waiting snake can be aimed again and again without its neck moving.
        let reverses = match tick <= after(Tick::from(snake.wait) + 1) {
            true => snake.body.get(1) == Some(&now.board().step(snake.body[0], direction)),
            false => direction == last.direction.opposite(),
        };
        if direction == last.direction || reverses || tick - drawn > TYPE_AHEAD {
            return None;
        }
        self.sent = self.sent.wrapping_add(1);
        Some(*self.pending.push_back_mut(Turn { direction, tick }))
    }

    /// Worked out afresh from each snapshot, so a wrong guess lasts one frame.
    pub fn project(&self, now: &Snapshot) -> Option<Projection> {
        let snake = now.your_snake()?;
        let (board, mut body) = (now.board(), snake.body.clone());
        let (mut facing, mut eaten, mut turns) =
            (snake.heading, Vec::new(), self.pending.iter().peekable());
        for ahead in 1..=u16::from(snake.lead) {
            let tick = now.tick.saturating_add(ahead.into());
            facing = turns
                .next_if(|turn| turn.tick <= tick)
                .map_or(facing, |turn| turn.direction);
            if ahead <= snake.wait {
                continue;
            }
            let head = board.step(body[0], facing);
            body.rotate_right(1);
            body[0] = head;
            if now.fruit.contains(&head) && !eaten.contains(&head) {
                eaten.push(head);
                body.push(body[body.len() - 1]);
            }
            if board.size.depth(head) < now.inset() || now.stones.contains(&head) {
                return Some(Projection {
                    body,
                    facing,
                    eaten,
                });
            }
        }
        Some(Projection {
            body,
            facing: turns.next().map_or(facing, |turn| turn.direction),
            eaten,
        })
    }
}
