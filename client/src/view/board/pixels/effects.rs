//! All that celebrates a meal, a bite, a kill, a crash or a win. An effect is a function of its age. It is
//! drawn only on bare ground, and in specks that are smaller than anything a snake could hit.

use std::{
    f32::consts::TAU,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    ops::Range,
    time::Duration,
};

use ratatui::{layout::Position, style::Style};
use snake_protocol::{Cell, Colour, Tick};

use super::{
    bitmap::{Grid, Pixels, Point, Region},
    moment::{Moment, Timing},
    sprites::{GOLD, GROUND, STONE, WHITE},
};
use crate::{
    app::{
        GameView, Wreck,
        game::happenings::{Happening, HappeningKind, Wound},
    },
    view::{
        board::viewport::CELL_COLUMNS,
        look::Look,
        terminal::{canvas::Canvas, paint::Paint},
        theme::shade,
    },
};

const MEAL: Burst = Burst::new(5, 2.0, 300);
const KILL: Burst = Burst::new(10, 2.4, 450);
const CRASH: Burst = Burst::new(16, 3.5, 600);
const BITE: Burst = Burst::new(36, 6.0, 800);
/// For each cell of a body that has crashed, or has been bitten off.
const CRUMB: Burst = Burst::new(2, 0.9, 500);
const MAX_CRUMBLING_CELLS: usize = 24;
const FIREWORK: Burst = Burst::new(18, 4.5, 700);
/// In cells from the winner's head.
const FIREWORK_PLACES: [Point; 4] = [
    Point::new(0, 0),
    Point::new(-5, -3),
    Point::new(5, -2),
    Point::new(0, 4),
];
const FIREWORK_INTERVAL: Duration = Duration::from_millis(350);
const CAPTION_LIFETIME: Duration = Duration::from_millis(600);
/// A spark fades to the ground in this many steps.
const STAGES: i32 = 4;

/// About one character in so many.
const CONFETTI_SPACING: u32 = 23;
const CONFETTI_FALL: Duration = Duration::from_secs(6);
const CONFETTI_ROW_TIME: Duration = Duration::from_millis(200);

/// Sparks that fly out from a point, slow down and fade.
#[derive(Clone, Copy)]
struct Burst {
    sparks: u32,
    /// In cells.
    reach: f32,
    lifetime: Duration,
}

impl Burst {
    const fn new(sparks: u32, reach: f32, millis: u64) -> Self {
        Self {
            sparks,
            reach,
            lifetime: Duration::from_millis(millis),
        }
    }
}

struct Painter<'a> {
    pixels: &'a mut Pixels,
    grid: Grid,
    is_playing: bool,
}

/// Returns whether any effect is still going on.
pub fn draw(pixels: &mut Pixels, grid: Grid, game: &GameView, moment: Moment) -> bool {
    let mut painter = Painter {
        pixels,
        grid,
        is_playing: false,
    };
    for wreck in &game.wrecks {
        if let Some(age) = moment.age_of(wreck.tick) {
            painter.draw_crash(wreck, age);
        }
    }
    for wound in &game.happenings.wounds {
        if let Some(age) = moment.age_of(wound.tick) {
            painter.draw_wound(wound, age);
        }
    }
    for happening in game.happenings.recent.iter().rev() {
        if let Some(age) = moment.age_of(happening.tick) {
            painter.draw_happening(happening, game.snapshot.is_you(happening.player), age);
        }
    }
    painter.is_playing
}

impl Painter<'_> {
    fn draw_crash(&mut self, wreck: &Wreck, age: Duration) {
        let paint = wreck.colour.map_or(STONE, |one| Paint::of(shade(one)));
        self.draw_crumbs(&wreck.body, paint, age);
        let centre = self.grid.centre(wreck.crashed_at);
        self.draw_burst(CRASH, centre, &[paint, paint, WHITE], age);
    }

    fn draw_wound(&mut self, wound: &Wound, age: Duration) {
        let paint = Paint::of(shade(wound.colour));
        self.draw_crumbs(&wound.lost, paint, age);
        self.draw_burst(BITE, self.grid.centre(wound.at), &[GOLD, paint, WHITE], age);
    }

    fn draw_crumbs(&mut self, body: &[Cell], paint: Paint, age: Duration) {
        let spacing = body.len().div_ceil(MAX_CRUMBLING_CELLS).max(1);
        for &cell in body.iter().step_by(spacing) {
            self.draw_burst(CRUMB, self.grid.centre(cell), &[paint], age);
        }
    }

    fn draw_happening(&mut self, happening: &Happening, is_yours: bool, age: Duration) {
        let centre = self.grid.centre(happening.cell);
        let (burst, caption) = match happening.kind {
            HappeningKind::Meal => (MEAL, "+1"),
            HappeningKind::Fang => (KILL, "FANG!"),
            HappeningKind::Kill => (KILL, "KO!"),
            HappeningKind::Win => return self.draw_fireworks(centre, age),
        };
        self.draw_burst(burst, centre, &[GOLD], age);
        if is_yours && age < CAPTION_LIFETIME {
            self.is_playing = true;
            let rise = 2 * i32::from(age >= CAPTION_LIFETIME / 2);
            let above = centre - Point::new(1, self.grid.size + rise);
            self.pixels.write_on_ground(above, caption, GOLD);
        }
    }

    fn draw_fireworks(&mut self, centre: Point, age: Duration) {
        for (index, place) in (0..).zip(FIREWORK_PLACES) {
            if let Some(age) = age.checked_sub(FIREWORK_INTERVAL * index) {
                let paint = Paint::of(shade(Colour::ALL[index as usize + 2]));
                let centre = centre + place * self.grid.size;
                self.draw_burst(FIREWORK, centre, &[paint, GOLD], age);
            }
        }
    }

    fn draw_burst(&mut self, burst: Burst, centre: Point, paints: &[Paint], age: Duration) {
        if age >= burst.lifetime {
            return;
        }
        self.is_playing = true;
        let share = age.div_duration_f32(burst.lifetime);
        let eased = 1.0 - 0.5 * (1.0 - share).powi(2);
        let stage = (share * STAGES as f32) as i32;
        let on_board = centre - self.grid.origin;
        for (index, paint) in (0..burst.sparks).zip(paints.iter().cycle()) {
            let noise = scramble((on_board.x, on_board.y, index));
            let [turn, speed, ..] = noise.to_le_bytes().map(|byte| f32::from(byte) / 256.0);
            let angle = TAU * (index as f32 + turn) / burst.sparks as f32;
            let distance = burst.reach * self.grid.size as f32 * eased * (0.55 + 0.45 * speed);
            let x = (distance * angle.cos()).round() as i32;
            let y = (distance * angle.sin()).round() as i32;
            self.draw_spark(centre + Point::new(x, y), paint.mix(GROUND, 20 * stage));
        }
    }

    /// Sparks keep to one colour of a chequer, so they never join into something that looks solid.
    fn draw_spark(&mut self, mut point: Point, paint: Paint) {
        point.x += (point.x + point.y) & 1;
        self.pixels.glow(Region::square(point, 1), paint);
    }
}

/// For the champion. It falls for a while, and then keeps still for photographs and slow links.
pub struct Confetti {
    shapes: [char; 5],
    rows_fallen: u16,
}

impl Confetti {
    /// `decided_at` is when the match was won, if that was seen.
    pub fn new(game: &GameView, look: &Look, timing: Timing) -> Self {
        let moment = Moment::new(timing, &game.snapshot, CELL_COLUMNS);
        let age_of = |tick: Tick| moment.age_of(tick).filter(|_| look.is_smooth);
        let age = game.decided_at.and_then(age_of).unwrap_or_default();
        let shapes = if look.is_smooth {
            ['▘', '▝', '•', '▗', '▖']
        } else {
            ['*', '+', 'o', '~', '*']
        };
        Self {
            shapes,
            rows_fallen: age.min(CONFETTI_FALL).div_duration_f32(CONFETTI_ROW_TIME) as u16,
        }
    }

    /// On both sides of a clear column.
    pub fn draw(&self, canvas: &mut Canvas, rows: Range<u16>, clear_width: u16) {
        let window = canvas.area;
        let margin = window.width.saturating_sub(clear_width) / 2;
        for y in rows {
            for x in (0..margin).chain(window.width - margin..window.width) {
                let row = y.wrapping_sub(self.rows_fallen);
                let noise = scramble(u32::from(x) << 16 | u32::from(row));
                if noise.is_multiple_of(CONFETTI_SPACING) {
                    let choice = (noise / CONFETTI_SPACING) as usize;
                    let colour = shade(Colour::ALL[choice % Colour::ALL.len()]);
                    let shape = self.shapes[choice % self.shapes.len()];
                    let style = Style::new().fg(colour).bold();
                    canvas.put(Position::new(x, y), shape, style.into());
                }
            }
        }
    }
}

/// Neighbouring values give numbers that look unrelated.
fn scramble(value: impl Hash) -> u32 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value) as u32
}
