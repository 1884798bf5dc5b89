//! What every theme points out on a board, in its own way.

use snake_protocol::{Cell, Direction, Phase};

use super::viewport::Viewport;
use crate::link::snapshot::{Snake, Snapshot};

/// For how long before it closes a ring is shown.
const RING_WARNING_SECONDS: u32 = 3;
/// In cells, of the arrows that show which way a waiting snake will go.
pub const AIM_LENGTH: usize = 2;

/// Where a snake lies alongside itself. Without a line there, a coil would be one slab.
pub struct Seam {
    pub cell: Cell,
    pub is_left: bool,
    pub is_below: bool,
}

pub fn is_waiting_to_start(snake: &Snake, snapshot: &Snapshot) -> bool {
    snake.wait > snake.lead.into() && snapshot.phase() != Some(Phase::Over)
}

/// How far in from the edge the ring is that is about to close, if one is.
pub fn closing_ring_depth(snapshot: &Snapshot) -> Option<i16> {
    snapshot.ticks_to_ring()?;
    let is_soon = snapshot.seconds_left()? <= RING_WARNING_SECONDS;
    is_soon.then_some(snapshot.inset())
}

/// If no fruit is in sight, this finds the nearest, and the side of the view that it is beyond.
pub fn fruit_out_of_sight(snapshot: &Snapshot, viewport: Viewport) -> Option<(Cell, Direction)> {
    if snapshot.fruit.iter().any(|&cell| viewport.contains(cell)) {
        return None;
    }
    let distance = |&cell: &Cell| snapshot.board.distance(viewport.centre(), cell);
    let nearest = snapshot.fruit.iter().copied().min_by_key(distance)?;
    let side = if nearest.x < viewport.first.x {
        Direction::Left
    } else if nearest.x > viewport.last.x {
        Direction::Right
    } else if nearest.y < viewport.first.y {
        Direction::Up
    } else {
        Direction::Down
    };
    Some((nearest, side))
}

/// Only the seams that are in sight are listed.
pub fn seams(body: &[Cell], viewport: Viewport) -> Vec<Seam> {
    let mut path = body.to_vec();
    path.dedup();
    let mut visible = path.clone();
    visible.retain(|&cell| viewport.contains(cell));
    visible.sort_unstable();

    let mut seams = Vec::new();
    for (index, &cell) in path.iter().enumerate() {
        // This cell, and those just before and after it along the body.
        let joined = &path[index.saturating_sub(1)..path.len().min(index + 2)];
        let needs_seam =
            |other: Cell| !joined.contains(&other) && visible.binary_search(&other).is_ok();
        let is_left = needs_seam(Cell::new(cell.x - 1, cell.y));
        let is_below = needs_seam(Cell::new(cell.x, cell.y + 1));
        if (is_left || is_below) && viewport.contains(cell) {
            seams.push(Seam {
                cell,
                is_left,
                is_below,
            });
        }
    }
    seams
}
