//! Screens as a terminal shows them, from the bytes that the renderer sends.

mod front_door;
mod game_night;
mod party;
mod smooth;

use std::sync::Arc;

use serde_json::{Value, json};
use snake_protocol::{Direction, Name, Role, RoomOptions, Target};
use strum::VariantArray;

use super::*;
use crate::{
    app::{AppOptions, Predictor, preferences::Preferences},
    input::key::Key,
    json::parse_frame,
    link::{Event, LinkId, snapshot::Snapshot},
};

fn snake(id: u32, name: &str, body: Value, score: u32) -> Value {
    json!({
        "id": id, "seat": id, "name": name, "bot": false, "body": body,
        "heading": "right", "moving": true, "score": score,
    })
}

fn rival() -> Value {
    snake(2, "bob", json!([[8, 5], [7, 5], [6, 5]]), 0)
}

fn player(id: u32, name: &str) -> Value {
    json!({
        "id": id, "seat": id, "name": name, "bot": false,
        "away": false, "ping_ms": 12 * id, "wins": 0,
    })
}

/// Two snakes, with any fields replaced by those in `changes`.
fn frame(changes: Value) -> Snapshot {
    let mut frame = json!({
        "tick": 9, "room": "main", "mode": "stone", "rows": 8, "cols": 12, "period_ms": 100,
        "you": 1, "snakes": [snake(1, "ada", json!([[4, 2], [3, 2], [3, 3]]), 1), rival()],
        "fruit": [[9, 1]], "stones": [[1, 6], [11, 0]], "wrap": false,
        "winner": null, "round": null, "deaths": [], "spectators": 2,
        "players": [
            player(1, "ada"),
            player(2, "bob"),
            player(3, "蛇の子供たちだよ"),
            player(4, "Zoe\u{332}\u{331}"),
        ],
    });
    for (field, value) in changes.as_object().unwrap() {
        frame[field] = value.clone();
    }
    parse_frame(&frame.to_string()).unwrap()
}

fn death() -> Value {
    let death = json!({"id": 1, "name": "ada", "cause": "body", "by": 2, "at": [5, 2], "score": 1});
    json!({"snakes": [rival()], "deaths": [death]})
}

fn round(phase: &str, ticks_left: u32, inset: u8) -> Value {
    let round = json!({"phase": phase, "ticks_left": ticks_left, "inset": inset, "wins": {}});
    json!({"mode": "royale", "round": round})
}

fn watching_a_huge_board() -> Value {
    json!({"rows": 250, "cols": 250, "you": null})
}

/// An app that has been shown these frames, or with none, its menu.
fn app(theme: Theme, frames: &[Value]) -> App {
    let options = AppOptions {
        theme: Some(theme),
        ..AppOptions::default()
    };
    let mut app = App::new(Name::sanitized("ada"), options, Preferences::default());
    if !frames.is_empty() {
        app.join(Target::Solo, RoomOptions::default(), Role::Person);
    }
    for changes in frames {
        app.handle_event(
            LinkId::default(),
            Event::Snapshot(Box::new(frame(changes.clone()))),
        );
    }
    app
}

fn game_of(app: &App) -> &GameView {
    app.screen.playing().unwrap().game.as_ref().unwrap()
}

/// A terminal of 80×24 that has been sent each of these screens in turn.
fn terminal(apps: &[App], has_colour: bool) -> vt100::Screen {
    let mut renderer = Renderer::new(WindowSize::STANDARD, depth(has_colour));
    let mut terminal = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
    for app in apps {
        terminal
            .process(&renderer.render(|canvas| draw(canvas, app, Duration::ZERO, Duration::ZERO)));
    }
    terminal.screen().clone()
}

/// In colour, with the board at the size that puts its cells in known places.
fn default_board(mut changes: Value) -> vt100::Screen {
    changes["rows"] = json!(20);
    changes["cols"] = json!(30);
    terminal(&[app(Theme::Blocks, &[changes])], true)
}

/// Without colour.
fn text(app: App) -> String {
    let screen = terminal(&[app], false);
    let rows: Vec<String> = screen
        .rows(0, 80)
        .map(|row| row.trim_end().into())
        .collect();
    rows.join("\n").trim_matches('\n').into()
}

fn every_screen() -> Vec<App> {
    let mut apps = vec![app(Theme::Blocks, &[])];
    for changes in [
        json!({}),
        death(),
        round("playing", 20, 1),
        round("over", 5, 3),
        watching_a_huge_board(),
    ] {
        for key in ['x', 'z', '?'] {
            let mut app = app(Theme::Blocks, &[json!({}), changes.clone()]);
            app.handle_key(Key::Char(key));
            apps.push(app);
        }
    }
    apps.extend(game_night::every_screen());
    apps.extend(front_door::every_screen());
    apps
}

fn every_screen_in_symbols_and_pixels() -> Vec<App> {
    let mut apps = every_screen();
    for mut app in every_screen() {
        app.menu.appearance.theme = Theme::Smooth;
        apps.push(app);
    }
    apps
}

#[test]
fn each_theme() {
    // Without colour, `smooth` is `blocks`.
    for &theme in Theme::VARIANTS.iter().filter(|&&one| one != Theme::Smooth) {
        insta::assert_snapshot!(theme.to_string(), text(app(theme, &[json!({})])));
    }
}

#[test]
fn each_screen() {
    insta::assert_snapshot!("menu", text(app(Theme::Blocks, &[])));
    insta::assert_snapshot!("death", text(app(Theme::Ascii, &[json!({}), death()])));
    insta::assert_snapshot!("ring", text(app(Theme::Ascii, &[round("playing", 20, 1)])));
}

#[test]
fn a_snake_has_the_same_colour_on_every_screen() {
    for you in [json!(1), json!(2), json!(null)] {
        let screen = default_board(json!({"you": you}));
        let background = |x: u16, y: u16| screen.cell(y + 2, 2 * x + 1).unwrap().bgcolor();
        assert_eq!(
            [
                background(3, 3),
                background(7, 5),
                background(9, 1),
                background(1, 6)
            ],
            [27, 208, 196, 244].map(vt100::Color::Idx)
        );
    }
}

#[test]
fn a_coiled_snake_has_a_seam_only_where_it_touches_itself() {
    let coil = json!([[1, 1], [2, 1], [3, 1], [3, 2], [2, 2], [2, 2]]);
    let screen = default_board(json!({"snakes": [snake(1, "ada", coil, 1), rival()]}));
    let rows: Vec<String> = screen.rows(3, 6).skip(3).take(2).collect();
    assert_eq!(rows, [" :__<>", "  <><>"]);
}

#[test]
fn wide_and_combining_names_keep_the_scoreboard_aligned() {
    let screen = default_board(round("playing", 200, 0));
    let wins: Vec<String> = screen.rows(78, 2).skip(2).take(4).collect();
    assert_eq!(wins, [" 0"; 4]);
}

fn contents_and_backgrounds(screen: &vt100::Screen) -> Vec<(String, vt100::Color)> {
    let mut cells = Vec::new();
    for row in 0..24 {
        for col in 0..80 {
            let cell = screen.cell(row, col).unwrap();
            cells.push((cell.contents().trim().to_owned(), cell.bgcolor()));
        }
    }
    cells
}

#[test]
fn sending_only_changes_gives_the_same_screen_as_drawing_afresh() {
    let apps = every_screen_in_symbols_and_pixels();
    for last in 0..apps.len() {
        let by_changes = contents_and_backgrounds(&terminal(&apps[..=last], true));
        let afresh = contents_and_backgrounds(&terminal(&apps[last..=last], true));
        assert!(by_changes == afresh, "screen {last}");
    }
    let mut renderer = Renderer::new(WindowSize::STANDARD, ColourDepth::Indexed);
    renderer.render(|canvas| draw(canvas, &apps[1], Duration::ZERO, Duration::ZERO));
    assert_eq!(
        renderer.render(|canvas| draw(canvas, &apps[1], Duration::ZERO, Duration::ZERO)),
        b""
    );
}

#[test]
fn every_screen_draws_at_any_size() {
    let apps = every_screen_in_symbols_and_pixels();
    for cols in [1, 2, 3, 5, 20, 49, 50, 68, 79, 140] {
        for rows in [1, 2, 3, 4, 9, 23, 36] {
            for app in &apps {
                let mut renderer = Renderer::new(WindowSize { cols, rows }, ColourDepth::Indexed);
                let bytes =
                    renderer.render(|canvas| draw(canvas, app, Duration::ZERO, Duration::ZERO));
                assert!(bytes.starts_with(b"\x1b[2J"));
            }
        }
    }
}

#[test]
fn a_spectators_view_follows_the_leader_and_tab_the_next() {
    for (tabs, expected) in [
        (0, "Watching ada"),
        (1, "Watching bob"),
        (2, "Watching ada"),
    ] {
        let mut app = app(Theme::Ascii, &[watching_a_huge_board()]);
        for _ in 0..tabs {
            app.handle_key(Key::Tab);
        }
        assert!(text(app).contains(expected), "after {tabs} tabs");
    }
}

#[test]
fn the_arrows_of_a_waiting_snake_hide_nothing() {
    for (changes, expected) in [
        (json!({}), "* @ > > "),
        (json!({"fruit": [[5, 2]]}), "* @ o > "),
        (json!({"stones": [[6, 2]]}), "* @ > # "),
    ] {
        let mut snapshot = frame(changes);
        snapshot.snakes[0].wait = 5;
        let mut app = app(Theme::Ascii, &[json!({})]);
        app.handle_event(LinkId::default(), Event::Snapshot(Box::new(snapshot)));
        let screen = text(app);
        assert!(screen.contains(expected), "{screen}");
    }
}

#[test]
fn your_snake_is_drawn_ahead_through_its_turns_over_fruit_and_no_further_than_a_wall() {
    let mut snapshot = frame(json!({"fruit": [[5, 2]]}));
    snapshot.snakes[0].lead = 2;
    let mut predictor = Predictor::default();
    for (key, stamp) in [
        (Direction::Right, None),
        (Direction::Left, None),
        (Direction::Up, Some(12)),
        (Direction::Up, None),
        (Direction::Right, Some(13)),
        (Direction::Up, Some(14)),
        (Direction::Left, None),
    ] {
        assert_eq!(
            predictor
                .stamp_turn(&snapshot, &snapshot.snakes[0], key)
                .map(|turn| turn.tick),
            stamp
        );
    }
    let drawn = predictor.predict(&snapshot, &snapshot.snakes[0]);
    assert_eq!(drawn.head(), Cell::new(6, 2));
    assert_eq!(drawn.facing, Direction::Up);
    assert_eq!(drawn.eaten, [Cell::new(5, 2)]);

    snapshot.snakes[0].lead = 6;
    assert_eq!(
        predictor.predict(&snapshot, &snapshot.snakes[0]).head(),
        Cell::new(7, -1)
    );
    snapshot.snakes[0].turns_done = 3;
    predictor.reconcile(snapshot.your_snake());
    assert_eq!(
        predictor.predict(&snapshot, &snapshot.snakes[0]).head(),
        Cell::new(10, 2)
    );
}

/// Its rows, without colour, in a window of this width.
fn narrow(app: &App, cols: u16) -> Vec<String> {
    let mut canvas = Canvas::new(WindowSize { cols, rows: 24 }, ColourDepth::None);
    draw(&mut canvas, app, Duration::ZERO, Duration::ZERO);
    canvas
        .plain_lines()
        .iter()
        .map(|line| line.trim().to_owned())
        .collect()
}

#[test]
fn blocks_sends_nothing_but_ascii() {
    let mut apps = every_screen();
    for app in &mut apps {
        if let Some(game) = app.screen.playing_mut().and_then(|play| play.game.as_mut()) {
            game.snapshot.players = game.snapshot.players[..2].into();
        }
        for has_colour in [true, false] {
            let bytes = Renderer::new(WindowSize::STANDARD, depth(has_colour))
                .render(|canvas| draw(canvas, app, Duration::ZERO, Duration::ZERO));
            assert!(bytes.is_ascii(), "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn a_narrow_window_keeps_the_scores_the_way_out_and_whole_words() {
    for cols in [40, 45] {
        let mut playing = app(Theme::Ascii, &[json!({"rows": 20, "cols": 30})]);
        let rows = narrow(&playing, cols);
        assert!(
            rows[0].ends_with("top ada 1   you 1/4   score 1"),
            "{}",
            rows[0]
        );
        assert!(rows[23].starts_with("arrows/wasd steer"), "{}", rows[23]);
        assert!(rows[23].ends_with("q menu   ? help"), "{}", rows[23]);

        playing.handle_key(Key::Char('?'));
        let help = narrow(&playing, cols).join("\n");
        assert!(
            help.contains("arrows  steer, as do wasd and hjkl"),
            "{help}"
        );
        assert!(
            help.contains("Head-on, only a longer snake lives."),
            "{help}"
        );
    }
    let mut playing = app(Theme::Ascii, &[json!({"rows": 20, "cols": 30})]);
    playing.show_notice("den keeps its settings: stone, 10x12, seats 1, bots 0".into());
    assert_eq!(
        narrow(&playing, 40)[23],
        "den keeps its settings: stone, 10x12..."
    );
    let menu = narrow(&app(Theme::Ascii, &[]), 40).join("\n");
    assert!(
        menu.contains(
            "Play     < Brawl >
"
        ),
        "{menu}"
    );
    assert!(menu.contains("1-8 play that one   q quit"), "{menu}");
}

#[test]
fn names_that_start_alike_can_be_told_apart() {
    let names = [
        "Christopher.Lee",
        "Christopher.Ng",
        "Christopher",
        "Christopher 2",
        "Christopher 21",
        "Bartholomew",
    ];
    let players: Vec<Value> = (1..)
        .zip(names)
        .map(|(id, name)| player(id, name))
        .collect();
    let screen = default_board(json!({"players": players}));
    let shown: Vec<String> = screen.rows(63, 9).skip(2).take(6).collect();
    assert_eq!(
        shown,
        [
            "Chris~Lee",
            "Christ~Ng",
            "Christop~",
            "Christo~2",
            "Christ~21",
            "Bartholo~"
        ]
    );
}

#[test]
fn a_death_keeps_its_score_on_the_scoreboard_beside_the_total() {
    let mut died = death();
    died["players"] = json!([player(1, "ada"), player(2, "bob")]);
    died["players"][0]["last_score"] = json!(7);
    died["players"][0]["total"] = json!(19);
    let screen = default_board(died);
    let rows: Vec<String> = screen.rows(63, 17).skip(1).take(3).collect();
    let words: Vec<&str> = rows.iter().flat_map(|row| row.split_whitespace()).collect();
    assert_eq!(words, ["now", "all", "ada", "7", "19", "bob", "0", "0"]);
}

#[test]
fn the_top_line_has_the_games_title_and_nothing_of_a_network_when_offline() {
    let mut arena = frame(json!({"mode": "classic", "rows": 20, "cols": 30}));
    arena.solo = true;
    Arc::make_mut(&mut arena.players)[1].bot = true;
    let top_line = |invitation| {
        let options = AppOptions {
            invitation,
            ..AppOptions::default()
        };
        let mut app = App::new(Name::sanitized("ada"), options, Default::default());
        app.menu.appearance.theme = Theme::Blocks;
        app.join(Target::Solo, RoomOptions::default(), Role::Person);
        app.handle_event(LinkId::default(), Event::Snapshot(Box::new(arena.clone())));
        narrow(&app, 80).remove(0)
    };
    assert_eq!(top_line(None), "Brawl   score 1");
    let remote = crate::app::Invitation::Client("host".parse().unwrap());
    assert_eq!(top_line(Some(remote)), "Brawl   score 1    12 ms");
}

#[test]
fn a_lone_death_leaves_the_stones_that_were_there() {
    let death = json!({"id": 1, "name": "ada", "cause": "stone", "at": [5, 2], "score": 1});
    let gone = json!({"snakes": [], "stones": []});
    let mut died = gone.clone();
    died["deaths"] = json!([death]);
    let stones_after = |frames: &[Value]| game_of(&app(Theme::Ascii, frames)).snapshot.stones.len();
    assert_eq!(stones_after(&[json!({}), died.clone(), gone.clone()]), 2);
    assert_eq!(
        stones_after(&[json!({}), died, gone, json!({"stones": []})]),
        0
    );
}

fn depth(has_colour: bool) -> ColourDepth {
    if has_colour {
        ColourDepth::Indexed
    } else {
        ColourDepth::None
    }
}
