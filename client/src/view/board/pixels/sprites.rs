//! The board's colours, and the things on it that keep still.

use snake_protocol::Cell;

use super::bitmap::{Grid, Pixels, Point, Region};
use crate::view::{terminal::paint::Paint, theme};

pub const PAPER: Paint = Paint::of(theme::PAPER);
pub const GROUND: Paint = Paint::rgb(0x151b2b);
pub const WALL: Paint = Paint::rgb(0x566094);
pub const STONE: Paint = Paint::rgb(0x98a0b3);
pub const FRUIT: Paint = Paint::rgb(0xff4040);
pub const WHITE: Paint = Paint::of(theme::WHITE);
pub const BLACK: Paint = Paint::of(theme::BLACK);
pub const GOLD: Paint = Paint::rgb(0xffd75f);
const LEAF: Paint = Paint::rgb(0x5fd75f);

/// The corners are left off, if the region is large enough to spare them.
pub fn fill_rounded(pixels: &mut Pixels, region: Region, paint: Paint) {
    let size = region.end - region.start;
    let corner = i32::from(size.x.min(size.y) >= 3);
    pixels.fill_solid(region.inset(corner, 0), paint);
    pixels.fill_solid(region.inset(0, corner), paint);
}

pub fn draw_fruit(pixels: &mut Pixels, grid: Grid, cell: Cell) {
    let corner = grid.corner(cell);
    if grid.is_coarse() {
        return pixels.write_on_ground(corner, "◖◗", FRUIT);
    }
    let size = grid.size;
    // With bare corners it would be a cross. With dim ones it looks round.
    if size == 3 {
        pixels.fill_solid(grid.square(cell), FRUIT.mix(BLACK, 35));
    }
    for point in Region::square(Point::default(), size).points() {
        // In half pixels.
        let from_centre = point * 2 - Point::new(size - 1, size - 1);
        if from_centre.x.pow(2) + from_centre.y.pow(2) > size * (size - 1) + size / 2 {
            continue;
        }
        let is_shaded = size > 3 && from_centre.x + from_centre.y >= size - 1;
        let paint = FRUIT.mix(PAPER, if is_shaded { 25 } else { 0 });
        pixels.fill_solid(Region::square(corner + point, 1), paint);
    }
    let detail = (size / 4).max(1);
    let leaf = corner + Point::new(size / 2, 0);
    pixels.fill_solid(Region::square(leaf, detail), LEAF);
    if size > 3 {
        let shine = corner + Point::new(size / 4, size / 3);
        pixels.fill_solid(Region::square(shine, detail), FRUIT.mix(WHITE, 60));
    }
}

/// Gold is a diamond with a dollar sign on it.
pub fn draw_gold(pixels: &mut Pixels, grid: Grid, cell: Cell) {
    let square = grid.square(cell);
    if grid.is_coarse() {
        pixels.fill_solid(square, GOLD);
        return pixels.write_on_solid(square.start, "$$", PAPER);
    }
    let size = grid.size;
    for point in square.inset(-1, -1).points() {
        // This is in half pixels.
        let from_centre = (point - square.start) * 2 - Point::new(size - 1, size - 1);
        match from_centre.x.abs() + from_centre.y.abs() - size {
            ..=0 => pixels.fill_solid(Region::square(point, 1), GOLD),
            1..=2 => pixels.glow(Region::square(point, 1), GOLD.mix(GROUND, 65)),
            _ => {}
        }
    }
    let sign = if size % 2 == 0 { "$$" } else { "$" };
    pixels.write_on_solid(
        square.start + Point::new((size - 1) / 2, size / 2),
        sign,
        PAPER,
    );
}

/// Lit from the top left.
pub fn draw_stone(pixels: &mut Pixels, grid: Grid, cell: Cell) {
    let corner = grid.corner(cell);
    pixels.fill_solid(grid.square(cell), STONE.mix(PAPER, 35));
    pixels.fill_solid(Region::square(corner, grid.size - 1), STONE);
    let shine = Region::square(corner, grid.size / 3);
    pixels.fill_solid(shine, STONE.mix(WHITE, 50));
}

pub fn draw_wall(pixels: &mut Pixels, grid: Grid, cell: Cell) {
    pixels.fill_solid(grid.square(cell), WALL);
}

/// A cross, which may lie on whatever was hit.
pub fn draw_crash(pixels: &mut Pixels, square: Region) {
    let size = square.end.x - square.start.x;
    if size == 2 {
        pixels.fill_solid(square, GOLD);
        return pixels.write_on_solid(square.start, "><", PAPER);
    }
    for step in 0..size {
        for x in [step, size - 1 - step] {
            let point = square.start + Point::new(x, step);
            pixels.fill_solid(Region::square(point, 1), GOLD);
        }
    }
}

/// A small one, which hides nothing.
pub fn draw_faint_crash(pixels: &mut Pixels, grid: Grid, cell: Cell) {
    pixels.write_on_ground(grid.centre(cell) - Point::new(1, 1), "><", GOLD);
}
