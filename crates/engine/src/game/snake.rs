//! One snake: its body, and the turns that wait for their tick.

use std::collections::VecDeque;

use snake_protocol::{
    Board, Body, Cell, Direction, FULL_HEALTH, Seat, SnakeFrame, Tick, Turn,
    limits::{MAX_LEAD, TURN_QUEUE, TYPE_AHEAD},
};

/// The furthest ahead that an honest client stamps a turn.
const MAX_EARLY: Tick = MAX_LEAD as Tick + 1 + TYPE_AHEAD;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snake {
    /// Head first, and never empty. Only the last segment may be repeated.
    pub body: VecDeque<Cell>,
    pub heading: Direction,
    pub score: u32,
    pub health: u8,
    pub has_fang: bool,
    /// Ticks for which it stays still.
    pub wait: u16,
    pub turns: VecDeque<Turn>,
}

impl Snake {
    pub fn new(body: impl IntoIterator<Item = Cell>, heading: Direction, score: u32) -> Self {
        Self {
            body: body.into_iter().collect(),
            heading,
            score,
            health: FULL_HEALTH,
            has_fang: false,
            wait: 0,
            turns: VecDeque::new(),
        }
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    pub fn tail(&self) -> Cell {
        self.body[self.body.len() - 1]
    }

    pub fn length(&self) -> usize {
        self.body.len()
    }

    pub fn is_moving(&self) -> bool {
        self.wait == 0
    }

    /// Whether this direction leads back into its neck. A snake on one cell has none.
    pub fn would_reverse(&self, board: Board, direction: Direction) -> bool {
        self.body.get(1) == Some(&board.step(self.head(), direction))
    }

    pub(super) fn queue(&mut self, turn: Turn, now: Tick) {
        // A repeat could only ever be discarded. Doing so now keeps a held key from filling the queue.
        let last_direction = self.turns.back().map(|last| last.direction);
        if last_direction == Some(turn.direction) || self.turns.len() >= TURN_QUEUE {
            return;
        }
        let tick = turn.tick.min(now + MAX_EARLY);
        self.turns.push_back(Turn { tick, ..turn });
    }

    /// Takes the first valid turn that is due. The invalid ones before it cost no tick.
    pub(super) fn take_turn(&mut self, board: Board, now: Tick, may_reverse: bool) {
        while let Some(Turn { direction, .. }) = self.turns.pop_front_if(|turn| turn.tick <= now) {
            let is_allowed = may_reverse || !self.would_reverse(board, direction);
            if direction != self.heading && is_allowed {
                self.heading = direction;
                return;
            }
        }
    }

    /// Moves one cell, and returns the cell that the tail left, if it left one.
    pub(super) fn advance(&mut self, board: Board) -> Option<Cell> {
        let vacated = self.cell_to_be_vacated();
        self.body.push_front(board.step(self.head(), self.heading));
        self.body.pop_back();
        vacated
    }

    /// The tail's cell, unless another segment is stacked there and will stay.
    pub(super) fn cell_to_be_vacated(&self) -> Option<Cell> {
        let is_stacked = self.body.iter().nth_back(1) == Some(&self.tail());
        (!is_stacked).then_some(self.tail())
    }

    pub(super) fn grow(&mut self) {
        self.body.push_back(self.tail());
        self.score += 1;
    }

    /// The frame is for an owner with no lead.
    pub fn frame(&self, seat: Seat, board: Board) -> SnakeFrame {
        let behind_head = self.body.iter().skip(1).copied();
        SnakeFrame {
            seat,
            body: Body::pack(board, self.head(), behind_head),
            heading: self.heading,
            score: self.score,
            wait: self.wait,
            lead: 0,
            turns_done: 0,
        }
    }
}
