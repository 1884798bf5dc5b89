//! The `smooth` theme's pictures, read back from a terminal as pixels.

use vt100::Color;

use super::*;
use crate::view::look::best_theme;

const WHITE: Color = Color::Idx(231);
const TICK_MS: u64 = 100;
/// Windows that give the test's board of 8x12 cells of these many pixels.
const WINDOWS: [(usize, WindowSize); 3] = [
    (2, WindowSize { cols: 52, rows: 15 }),
    (3, WindowSize { cols: 60, rows: 17 }),
    (4, WindowSize { cols: 70, rows: 20 }),
];

/// What a terminal with true colour shows of the board, inside its border.
#[derive(PartialEq)]
struct Picture {
    cell_size: usize,
    /// Row by row.
    pixels: Vec<Vec<Color>>,
    /// For each pixel, a character that is written over it.
    marks: Vec<Vec<Option<char>>>,
    changes_after: Option<Duration>,
}

impl Picture {
    fn of(app: &App, window: WindowSize, since_tick_ms: u64) -> Self {
        let mut renderer = Renderer::new(window, ColourDepth::Rgb);
        let since_tick = Duration::from_millis(since_tick_ms);
        let [rows, cols] = [window.rows, window.cols].map(|side| side.try_into().unwrap());
        let mut terminal = vt100::Parser::new(rows, cols, 0);
        terminal.process(&renderer.render(|canvas| draw(canvas, app, since_tick, since_tick)));

        let snapshot = &game_of(app).snapshot;
        let area = ratatui::layout::Rect::new(0, 0, window.cols, window.rows);
        let look = Look::of(Theme::Smooth, ColourDepth::Rgb);
        let layout = screens::game::layout::GameLayout::new(area, snapshot, look);
        let inside = layout.board.inner(ratatui::layout::Margin::new(1, 1));
        let mut picture = Self {
            cell_size: layout.cell_columns.into(),
            pixels: Vec::new(),
            marks: Vec::new(),
            changes_after: renderer.changes_after(),
        };
        for row in inside.rows() {
            let screen = terminal.screen();
            let cells = row.positions().map(|at| screen.cell(at.y, at.x).unwrap());
            picture.add_row(&cells.collect::<Vec<_>>());
        }
        picture
    }

    fn add_row(&mut self, cells: &[&vt100::Cell]) {
        let lower = |cell: &&vt100::Cell| match cell.contents() {
            "▄" => cell.fgcolor(),
            _ => cell.bgcolor(),
        };
        let mark = |cell: &&vt100::Cell| cell.contents().chars().find(|&one| !" ▄".contains(one));
        let upper = cells.iter().map(|cell| cell.bgcolor());
        self.pixels.push(upper.collect());
        self.pixels.push(cells.iter().map(lower).collect());
        let marks: Vec<Option<char>> = cells.iter().map(mark).collect();
        self.marks.extend([marks.clone(), marks]);
    }

    fn points(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let width = self.pixels[0].len();
        (0..self.pixels.len()).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    fn points_of(&self, colour: Color) -> Vec<(usize, usize)> {
        let points = self.points();
        points
            .filter(|&(x, y)| self.pixels[y][x] == colour)
            .collect()
    }

    fn is_ground(&self, (x, y): (usize, usize)) -> bool {
        let is_dark = |level| level < 0x60;
        matches!(self.pixels[y][x], Color::Rgb(red, green, blue) if [red, green, blue].into_iter().all(is_dark))
    }

    /// A dot for the ground, and a letter for each other colour in the order that they come.
    fn as_text(&self) -> String {
        let mut colours = Vec::new();
        let mut text = String::new();
        for (x, y) in self.points() {
            let colour = self.pixels[y][x];
            if !self.is_ground((x, y)) && !colours.contains(&colour) {
                colours.push(colour);
            }
            let index = colours.iter().position(|&known| known == colour);
            let letter = index.map_or('.', |index| char::from(b'A' + index as u8));
            text.push(self.marks[y][x].unwrap_or(letter));
            if x + 1 == self.pixels[y].len() {
                text.push('\n');
            }
        }
        for (letter, colour) in ('A'..).zip(colours) {
            text += &format!("\n{letter} {colour:?}");
        }
        text
    }
}

/// Your snake has just gone right, from (3, 2) to (4, 2), and the rival's from (7, 5) to (8, 5).
fn moving(changes: Value) -> App {
    let yours = snake(1, "ada", json!([[3, 2], [3, 3], [3, 4]]), 1);
    let rivals = snake(2, "bob", json!([[7, 5], [6, 5], [5, 5]]), 0);
    let before = json!({"tick": 8, "snakes": [yours, rivals], "fruit": [[9, 1], [8, 5]]});
    app(Theme::Smooth, &[before, changes])
}

/// The rival has eaten, and has killed a third snake.
fn eventful() -> App {
    let victim = snake(3, "cy", json!([[6, 4], [6, 3], [6, 2], [6, 1]]), 0);
    let yours = snake(1, "ada", json!([[4, 2], [3, 2], [3, 3]]), 1);
    let rivals = snake(2, "bob", json!([[7, 5], [6, 5], [5, 5]]), 0);
    let before = json!({"tick": 8, "snakes": [yours, rivals, victim], "fruit": [[9, 1], [8, 5]]});
    let death = json!({"id": 3, "name": "cy", "cause": "body", "by": 2, "at": [6, 5], "score": 0});
    app(Theme::Smooth, &[before, json!({"deaths": [death]})])
}

fn without_motion(mut app: App) -> App {
    app.menu.appearance.has_motion = false;
    app
}

#[test]
fn a_cell_has_as_many_pixels_as_the_window_allows() {
    for (cell_size, window) in WINDOWS {
        let picture = Picture::of(&without_motion(moving(json!({}))), window, 0);
        assert_eq!(picture.cell_size, cell_size);
        insta::assert_snapshot!(format!("{cell_size}_pixels"), picture.as_text());
    }
    let default_board = moving(json!({"rows": 20, "cols": 30}));
    for (cols, rows, cell_size) in [(80, 24, 2), (120, 36, 3), (200, 50, 4)] {
        let picture = Picture::of(&default_board, WindowSize { cols, rows }, 0);
        assert_eq!(picture.cell_size, cell_size);
    }
}

#[test]
fn a_crash_and_a_meal_part_way_through() {
    let picture = Picture::of(&eventful(), WINDOWS[2].1, 140);
    insta::assert_snapshot!("effects", picture.as_text());
}

#[test]
fn your_head_glides_a_pixel_at_a_time_with_its_tip_in_the_cell_where_a_turn_would_land() {
    let app = moving(json!({}));
    for (cell_size, window) in WINDOWS {
        let mut tips = Vec::new();
        for since_tick_ms in 0..2 * TICK_MS {
            let picture = Picture::of(&app, window, since_tick_ms);
            let head = picture.points_of(WHITE).into_iter();
            let in_your_row = head.filter(|&(_, y)| y / cell_size == 2);
            tips.push(in_your_row.map(|(x, _)| x).max().unwrap());
        }
        tips.dedup();
        assert_eq!(tips, Vec::from_iter(4 * cell_size..5 * cell_size));
    }
}

#[test]
fn whichever_way_a_head_faces_its_tip_stays_in_its_cell() {
    for (heading, body) in [
        ("up", json!([[4, 2], [4, 3]])),
        ("down", json!([[4, 2], [4, 1]])),
        ("left", json!([[4, 2], [5, 2]])),
    ] {
        let mut yours = snake(1, "ada", body, 0);
        yours["heading"] = json!(heading);
        let app = app(Theme::Smooth, &[json!({"snakes": [yours]})]);
        for (cell_size, window) in WINDOWS {
            for (x, y) in Picture::of(&app, window, 0).points_of(WHITE) {
                let (pixel, cell) = if heading == "left" { (x, 4) } else { (y, 2) };
                assert_eq!(pixel / cell_size, cell, "{heading}");
            }
        }
    }
}

#[test]
fn a_key_turns_the_head_in_the_very_next_picture() {
    for (_, window) in WINDOWS {
        let mut app = moving(json!({}));
        let before = Picture::of(&app, window, 1);
        app.handle_key(Key::Arrow(Direction::Up));
        let after = Picture::of(&app, window, 1);
        assert_ne!(after.as_text(), before.as_text());
        let at_end_of_tick = Picture::of(&app, window, TICK_MS);
        let yours = |picture: &Picture| {
            let mut points = picture.points_of(WHITE);
            points.retain(|&(_, y)| y / picture.cell_size < 4);
            points
        };
        assert_eq!(yours(&after), yours(&at_end_of_tick));
    }
}

/// The specks of cy's wreck have this colour.
const WRECK: Color = Color::Rgb(102, 54, 86);

#[test]
fn an_effect_hides_no_obstacle_and_fills_no_cell_and_is_over_in_a_second() {
    for (cell_size, window) in WINDOWS {
        let plain = Picture::of(&without_motion(eventful()), window, 0);
        let mut sparks_seen = 0;
        for since_tick_ms in (TICK_MS..1000).step_by(10) {
            let picture = Picture::of(&eventful(), window, since_tick_ms);
            let mut sparks_by_cell = std::collections::HashMap::new();
            for (x, y) in plain.points() {
                if picture.pixels[y][x] == plain.pixels[y][x] || picture.marks[y][x].is_some() {
                    continue;
                }
                let is_harmless = plain.is_ground((x, y)) || plain.pixels[y][x] == WRECK;
                assert!(is_harmless, "{}", picture.as_text());
                let cell = (x / cell_size, y / cell_size);
                *sparks_by_cell.entry(cell).or_insert(0) += 1;
                sparks_seen += 1;
            }
            let is_full = |&sparks: &usize| sparks == cell_size * cell_size;
            assert!(
                !sparks_by_cell.values().any(is_full),
                "{}",
                picture.as_text()
            );
            let hides_mark = |(x, y): (usize, usize)| plain.marks[y][x] != picture.marks[y][x];
            assert!(!plain.points().any(hides_mark), "{}", picture.as_text());
        }
        assert!(sparks_seen > 100);
        assert!(Picture::of(&eventful(), window, 1000) == plain);
    }
}

#[test]
fn pictures_come_only_while_something_moves() {
    for (cell_size, window) in WINDOWS {
        let wait = |app: &App, since_tick_ms| Picture::of(app, window, since_tick_ms).changes_after;
        let gliding = wait(&moving(json!({"fruit": []})), 0).unwrap();
        assert_eq!(gliding.as_millis(), u128::from(TICK_MS) / cell_size as u128);
        assert_eq!(wait(&app(Theme::Smooth, &[json!({})]), 0), None);
        assert_eq!(wait(&without_motion(eventful()), 0), None);
        assert_eq!(wait(&eventful(), 1000), None);
    }
}

#[test]
fn without_motion_the_time_changes_nothing() {
    let app = without_motion(eventful());
    let window = WINDOWS[1].1;
    for since_tick_ms in [30, 60, 250] {
        assert!(Picture::of(&app, window, since_tick_ms) == Picture::of(&app, window, 0));
    }
}

#[test]
fn where_there_is_room_a_coil_does_not_touch_itself() {
    let coil = json!([
        [1, 1],
        [2, 1],
        [3, 1],
        [4, 1],
        [4, 2],
        [3, 2],
        [2, 2],
        [1, 2]
    ]);
    let app = app(
        Theme::Smooth,
        &[json!({"snakes": [snake(2, "bob", coil, 1)]})],
    );
    for (cell_size, window) in &WINDOWS[1..] {
        let picture = Picture::of(&app, *window, 0);
        let between = 2 * cell_size - 1;
        assert!((2 * cell_size..4 * cell_size).all(|x| picture.is_ground((x, between))));
        assert!(!picture.is_ground((4 * cell_size, between)));
    }
}

#[test]
fn the_box_after_a_death_keeps_clear_of_the_crash() {
    let gold = Color::Rgb(0xff, 0xd7, 0x5f);
    for (cols, rows) in [(80, 24), (120, 36), (200, 50)] {
        let crash_pixels = |y: u16| {
            let body = json!([[14, y], [13, y], [12, y]]);
            let board = json!({"rows": 20, "cols": 30, "snakes": [snake(1, "ada", body, 1)]});
            let mut died = board.clone();
            died["snakes"] = json!([]);
            died["deaths"] =
                json!([{"id": 1, "name": "ada", "cause": "stone", "at": [15, y], "score": 1}]);
            let app = without_motion(app(Theme::Smooth, &[board, died]));
            Picture::of(&app, WindowSize { cols, rows }, 0)
                .points_of(gold)
                .len()
        };
        let whole = crash_pixels(0);
        assert!(whole > 0);
        assert!(
            (1..20).all(|y| crash_pixels(y) == whole),
            "at {cols}x{rows}"
        );
    }
}

#[test]
fn no_part_of_any_screen_is_left_to_the_terminals_own_colours() {
    for mut app in every_screen() {
        app.menu.appearance.theme = Theme::Smooth;
        let screen = terminal(&[app], true);
        for (row, col) in (0..24).flat_map(|row| (0..80).map(move |col| (row, col))) {
            let cell = screen.cell(row, col).unwrap();
            let is_blank = cell.contents().trim().is_empty();
            assert!(cell.bgcolor() != Color::Default || cell.is_wide_continuation());
            assert!(cell.fgcolor() != Color::Default || is_blank);
        }
    }
}

#[test]
fn it_is_the_default_only_with_utf8_and_256_colours() {
    use ColourDepth::{Indexed, None, Rgb, Sixteen};
    let best = |has_utf8| [None, Sixteen, Indexed, Rgb].map(|one| best_theme(one, has_utf8));
    let [blocks, smooth] = [Theme::Blocks, Theme::Smooth];
    assert_eq!(best(true), [blocks, blocks, smooth, smooth]);
    assert_eq!(best(false), [blocks; 4]);
    assert!(!Look::of(Theme::Smooth, Sixteen).is_smooth);
}
