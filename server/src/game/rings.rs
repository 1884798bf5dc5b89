//! Royale mode: the walls close in, a ring of cells at a time.

use std::time::Duration;

use snake_protocol::{Cause, Cell, Tick};

use super::{Crash, Game, Tile};

const FIRST_AFTER: Duration = Duration::from_secs(20);
const THEN_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, Default)]
pub struct Rings {
    pub closed: u8,
    /// The tick whose step closes the next.
    pub next: Option<Tick>,
}

impl Game {
    pub fn rings(&self) -> Rings {
        self.rings
    }

    pub fn start_rings(&mut self) {
        self.schedule_ring(FIRST_AFTER);
    }

    pub fn stop_rings(&mut self) {
        self.rings.next = None;
    }

    /// Rings stop when the short side is down to 2 or 3.
    fn schedule_ring(&mut self, after: Duration) {
        let size = self.board().size;
        let short_side = size.rows().min(size.cols()) - 2 * i16::from(self.rings.closed);
        self.rings.next = (short_side > 3).then(|| self.tick + Tick::from(self.ticks_in(after)));
    }

    pub(super) fn close_ring(&mut self) -> Vec<Crash> {
        if self.rings.next != Some(self.tick) {
            return Vec::new();
        }
        let (size, near) = (self.board().size, i16::from(self.rings.closed));
        let (right, bottom) = (size.cols() - 1 - near, size.rows() - 1 - near);
        let across = (near..=right).flat_map(|x| [Cell::new(x, near), Cell::new(x, bottom)]);
        let down = (near..=bottom).flat_map(|y| [Cell::new(near, y), Cell::new(right, y)]);
        across
            .chain(down)
            .for_each(|cell| self.grid.set(cell, Tile::Wall));
        self.forget_lost_fruit();
        self.rings.closed += 1;
        self.schedule_ring(THEN_EVERY);
        self.remove_where(|game, _, snake| {
            (game.grid.get(snake.head()) == Tile::Wall).then_some((Cause::Wall, None))
        })
    }
}
