//! What lies under the snakes: the floor, the edges, the closing ring, hazards and the countdown.

use snake_protocol::{Board, Cell, Phase};

use super::{
    bitmap::{Grid, Pixels, Point, Region},
    sprites::{self, FRUIT, GROUND, PAPER, WALL},
};
use crate::{
    link::snapshot::Snapshot,
    view::{
        board::{cues::closing_ring_depth, viewport::Viewport},
        terminal::paint::Paint,
        widgets::large_text::{LargeText, Pixel},
    },
};

const CHEQUER: Paint = Paint::rgb(0x1b2236);
/// Not the red of a ring, since food lies on it.
const HAZARD: Paint = Paint::rgb(0xa040c0);
const COUNTDOWN: Paint = Paint::rgb(0x107a48);
/// In cells, between the dots on a floor that scrolls.
const DOT_SPACING: i16 = 4;
/// The height of the countdown's digit is this part of the view's.
const COUNTDOWN_PARTS: i32 = 2;

/// Round the view. It is broken where the board wraps, or goes on out of sight.
pub fn draw_edges(pixels: &mut Pixels, view: Region, viewport: Viewport, board: Board) {
    let Viewport { first, last, .. } = viewport;
    let frame = view.inset(-1, -1);
    let size = frame.end - frame.start;
    let top = Region::new(frame.start, size.x, 1);
    let left = Region::new(frame.start, 1, size.y);
    let bottom = Region::new(frame.end - Point::new(size.x, 1), size.x, 1);
    let right = Region::new(frame.end - Point::new(1, size.y), 1, size.y);
    let sides = [
        (top, first.y == 0),
        (left, first.x == 0),
        (bottom, last.y == board.size.rows() - 1),
        (right, last.x == board.size.cols() - 1),
    ];
    for (side, is_end_of_board) in sides {
        if is_end_of_board && !board.wrap {
            pixels.fill_solid(side, WALL);
            continue;
        }
        for point in side.points() {
            if (point.x + point.y) % 4 < 2 {
                pixels.glow(Region::square(point, 1), WALL.mix(PAPER, 55));
            }
        }
    }
}

pub fn draw_floor(pixels: &mut Pixels, grid: Grid, viewport: Viewport) {
    let Viewport { first, last, .. } = viewport;
    // A chequer that scrolled would change every character of every picture.
    let has_chequer = viewport.is_whole_board();
    let pattern_rows = DOT_SPACING * grid.size as i16;
    let size = pixels.clip.end - pixels.clip.start;
    pixels.fill_ground(
        Region::new(pixels.clip.start, size.x, pattern_rows.into()),
        GROUND,
    );
    // A view that is gliding shows part of one more cell.
    for y in first.y - 1..=first.y + DOT_SPACING {
        for x in first.x - 1..=last.x + 1 {
            let is_dot = x % DOT_SPACING == 0 && y % DOT_SPACING == 0;
            if is_dot || (has_chequer && (x + y) % 2 == 0) {
                pixels.fill_ground(grid.square(Cell::new(x, y)), CHEQUER);
            }
        }
    }
    pixels.repeat_ground(pattern_rows.into());
}

/// The rings that have closed are drawn, and so is one that is about to.
pub fn draw_rings(pixels: &mut Pixels, grid: Grid, viewport: Viewport, snapshot: &Snapshot) {
    let Viewport { first, last, .. } = viewport;
    let closed = snapshot.inset();
    let closing = closing_ring_depth(snapshot);
    if closed == 0 && closing.is_none() {
        return;
    }
    for y in first.y - 1..=last.y + 1 {
        for x in first.x - 1..=last.x + 1 {
            let cell = Cell::new(x, y);
            let depth = viewport.board.depth(cell);
            if depth < closed {
                sprites::draw_wall(pixels, grid, cell);
            } else if closing == Some(depth) {
                tint(pixels, grid, cell, FRUIT);
            }
        }
    }
}

pub fn draw_hazards(pixels: &mut Pixels, grid: Grid, snapshot: &Snapshot) {
    for &cell in &snapshot.hazards {
        tint(pixels, grid, cell, HAZARD);
    }
}

/// The floor's chequer shows through.
fn tint(pixels: &mut Pixels, grid: Grid, cell: Cell, paint: Paint) {
    let percent = if (cell.x + cell.y) % 2 == 0 { 42 } else { 30 };
    pixels.fill_ground(grid.square(cell), GROUND.mix(paint, percent));
}

/// The seconds until play starts or goes on, painted large on the floor.
pub fn draw_countdown(pixels: &mut Pixels, snapshot: &Snapshot) {
    let is_counting = snapshot.phase() == Some(Phase::Countdown) && !snapshot.paused;
    let to_start = snapshot.seconds_left().filter(|_| is_counting);
    let to_resume = snapshot.resumes_in.map(u32::from);
    let Some(seconds) = to_resume.or(to_start) else {
        return;
    };
    let Some(digits) = LargeText::new(&seconds.to_string(), Pixel::SMALL) else {
        return;
    };
    let view = pixels.clip;
    let view_size = view.end - view.start;
    let scale = (view_size.y / COUNTDOWN_PARTS / i32::from(LargeText::HEIGHT)).max(1);
    let size = Point::new(digits.width().into(), LargeText::HEIGHT.into()) * scale;
    let margin = view_size - size;
    let corner = view.start + Point::new(margin.x / 2, margin.y / 2);
    for position in digits.pixels() {
        let offset = Point::new(position.x.into(), position.y.into()) * scale;
        pixels.speckle(Region::square(corner + offset, scale), COUNTDOWN);
    }
}
