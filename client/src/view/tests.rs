//! Screens as a terminal shows them, from the bytes that the painter sends.

use serde_json::{Value, json};
use snake_protocol::{Direction, Name, Target, Wishes};
use strum::VariantArray;

use super::*;
use crate::{
    app::Key, flags::PlayFlags, link::Event, preferences::Preferences, snapshot::Snapshot,
};

/// Two snakes, with any fields replaced by those in `changes`.
fn frame(changes: Value) -> Snapshot {
    let snake = |id: u32, name, body: Value, score: u32| json!({"id": id, "seat": id, "name": name, "bot": false, "body": body, "heading": "right", "moving": true, "score": score});
    let player = |id: u32, name| json!({"id": id, "seat": id, "name": name, "bot": false, "away": false, "ping_ms": 12 * id, "wins": 0});
    let mut frame = json!({
        "tick": 9, "room": "main", "mode": "stone", "rows": 8, "cols": 12, "period_ms": 100, "you": 1,
        "snakes": [snake(1, "ada", json!([[4, 2], [3, 2], [3, 3]]), 1), snake(2, "bob", json!([[8, 5], [7, 5], [6, 5]]), 0)],
        "fruit": [[9, 1]], "stones": [[1, 6], [11, 0]], "wrap": false, "winner": null, "round": null, "deaths": [],
        "players": [player(1, "ada"), player(2, "bob"), player(3, "蛇の子供たちだよ"), player(4, "Zoe\u{332}\u{331}")], "spectators": 2,
    });
    frame
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    serde_json::from_value(frame).unwrap()
}

fn death() -> Value {
    let rival = serde_json::to_value(&frame(json!({})).snakes[1..]).unwrap();
    json!({"snakes": rival, "deaths": [{"id": 1, "name": "ada", "cause": "body", "by": 2, "at": [5, 2], "score": 1}]})
}

fn round(phase: &str, ticks_left: u32, inset: u8) -> Value {
    json!({"mode": "royale", "round": {"phase": phase, "ticks_left": ticks_left, "inset": inset, "wins": {}}})
}

fn app(theme: Theme, colour: bool, frames: &[Value]) -> App {
    let flags = PlayFlags {
        theme: Some(theme),
        ..PlayFlags::default()
    };
    let mut app = App::new(
        Name::fitted("ada"),
        &flags,
        Preferences::default(),
        false,
        colour,
    );
    if !frames.is_empty() {
        app.join(Target::Solo, Wishes::default(), false);
    }
    for changes in frames {
        app.event(Event::Snapshot(Box::new(frame(changes.clone()))));
    }
    app
}

fn terminal(apps: &[App], cols: u16, rows: u16) -> vt100::Screen {
    let mut painter = Painter::new(cols, rows, apps[0].style().colour);
    let mut terminal = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
    apps.iter()
        .for_each(|app| terminal.process(&painter.paint(|screen| draw(app, screen))));
    terminal.screen().clone()
}

fn text(app: App) -> String {
    let screen = terminal(&[app], 80, 24);
    let rows: Vec<String> = screen
        .rows(0, 80)
        .map(|row| row.trim_end().into())
        .collect();
    rows.join("\n").trim_matches('\n').into()
}

fn every_screen(theme: Theme) -> Vec<App> {
    let games = [
        json!({}),
        death(),
        round("playing", 20, 1),
        round("over", 5, 3),
        json!({"rows": 250, "cols": 250, "you": null}),
    ];
    let mut apps = vec![app(theme, true, &[])];
    for (changes, key) in games
        .iter()
        .flat_map(|changes| ['x', 'z', '?'].map(|key| (changes, key)))
    {
        apps.push_mut(app(theme, true, &[json!({}), changes.clone()]))
            .key(Key::Char(key));
    }
    apps
}

#[test]
fn each_theme() {
    for &theme in Theme::VARIANTS {
        insta::assert_snapshot!(theme.to_string(), text(app(theme, false, &[json!({})])));
    }
}

#[test]
fn each_screen() {
    insta::assert_snapshot!("menu", text(app(Theme::Blocks, false, &[])));
    insta::assert_snapshot!(
        "death",
        text(app(Theme::Ascii, false, &[json!({}), death()]))
    );
    insta::assert_snapshot!(
        "ring",
        text(app(Theme::Ascii, false, &[round("playing", 20, 1)]))
    );
}

#[test]
fn in_colour_you_are_green_and_a_rival_is_not() {
    let screen = terminal(
        &[app(Theme::Blocks, true, &[json!({"rows": 20, "cols": 30})])],
        80,
        24,
    );
    let paper = |x: u16, y: u16| screen.cell(y + 2, 2 * x + 1).unwrap().bgcolor();
    assert_eq!(
        [paper(3, 3), paper(7, 5), paper(9, 1), paper(1, 6)],
        [35, 135, 196, 244].map(vt100::Color::Idx)
    );
}

#[test]
fn a_coiled_snake_has_a_seam_only_where_it_touches_itself() {
    let mut snakes = serde_json::to_value(&frame(json!({})).snakes).unwrap();
    snakes[0]["body"] = json!([[1, 1], [2, 1], [3, 1], [3, 2], [2, 2], [2, 2]]);
    let screen = terminal(
        &[app(
            Theme::Blocks,
            true,
            &[json!({"rows": 20, "cols": 30, "snakes": snakes})],
        )],
        80,
        24,
    );
    assert_eq!(
        screen.rows(3, 6).skip(3).take(2).collect::<Vec<_>>(),
        [" :    ", "  ▔▔  "]
    );
}

#[test]
fn wide_and_combining_names_keep_the_scoreboard_aligned() {
    let screen = terminal(
        &[app(Theme::Blocks, true, &[json!({"rows": 20, "cols": 30})])],
        80,
        24,
    );
    let pings: Vec<String> = screen.rows(78, 2).skip(2).take(4).collect();
    assert_eq!(pings, ["12", "24", "36", "48"]);
}

#[test]
fn sending_only_changes_gives_the_same_screen_as_drawing_afresh() {
    let cells = |screen: vt100::Screen| {
        let look = |cell: &vt100::Cell| (cell.contents().trim().to_owned(), cell.bgcolor());
        (0..24 * 80)
            .map(|at| look(screen.cell(at / 80, at % 80).unwrap()))
            .collect::<Vec<_>>()
    };
    let apps = every_screen(Theme::Blocks);
    for last in 0..apps.len() {
        assert!(
            cells(terminal(&apps[..=last], 80, 24)) == cells(terminal(&apps[last..=last], 80, 24)),
            "screen {last}"
        );
    }
    let mut painter = Painter::new(80, 24, true);
    let [_, unchanged] = [(); 2].map(|()| painter.paint(|screen| draw(&apps[1], screen)));
    assert_eq!(unchanged, b"");
}

#[test]
fn every_screen_draws_at_any_size() {
    let apps = every_screen(Theme::Blocks);
    for (cols, rows) in [1, 2, 3, 5, 20, 49, 50, 79]
        .into_iter()
        .flat_map(|cols| [1, 2, 3, 4, 9, 23].map(|rows| (cols, rows)))
    {
        for app in &apps {
            let painted = Painter::new(cols, rows, true).paint(|screen| draw(app, screen));
            assert!(painted.starts_with(b"\x1b[2J"));
        }
    }
}

#[test]
fn a_spectators_view_follows_the_leader_and_tab_the_next() {
    let watch = |tabs| {
        let mut app = app(
            Theme::Ascii,
            false,
            &[json!({"rows": 250, "cols": 250, "you": null})],
        );
        (0..tabs).for_each(|_| _ = app.key(Key::Tab));
        text(app)
    };
    assert!(
        watch(0).contains("Watching ada")
            && watch(1).contains("Watching bob")
            && watch(2).contains("Watching ada")
    );
}

#[test]
fn your_snake_is_drawn_ahead_through_its_turns_over_fruit_and_no_further_than_a_wall() {
    let mut now = frame(json!({"fruit": [[5, 2]]}));
    now.snakes[0].lead = 2;
    let mut steering = crate::app::Steering::default();
    let keys = [
        Direction::Right,
        Direction::Left,
        Direction::Up,
        Direction::Up,
        Direction::Right,
        Direction::Up,
        Direction::Left,
    ];
    assert_eq!(
        keys.map(|key| steering.turn(&now, key).map(|turn| turn.tick)),
        [None, None, Some(12), None, Some(13), Some(14), None]
    );
    let drawn = steering.project(&now).unwrap();
    assert_eq!(
        (drawn.body[0], drawn.facing, drawn.eaten),
        (Cell::new(6, 2), Direction::Up, vec![Cell::new(5, 2)])
    );

    now.snakes[0].lead = 6;
    assert_eq!(steering.project(&now).unwrap().body[0], Cell::new(7, -1));
    now.snakes[0].turns_done = 3;
    steering.confirm(&now);
    assert_eq!(steering.project(&now).unwrap().body[0], Cell::new(10, 2));
}
