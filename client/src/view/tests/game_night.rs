//! The screens of a match, and the keys that work them.

use snake_protocol::{Intent, Mode, RoomInfo, Settings, Text};

use super::*;
use crate::{
    app::{Effect, Invitation},
    view::terminal::canvas,
};

const NAMES: [&str; 12] = [
    "ada",
    "bob",
    "Cynthia",
    "dev",
    "Eleanor Rigby",
    "finn",
    "gus",
    "hal",
    "ivy",
    "jo",
    "kenji",
    "liv",
];
const WALL: WindowSize = WindowSize {
    cols: 200,
    rows: 50,
};
const NARROW: WindowSize = WindowSize { cols: 45, rows: 28 };

/// Twelve players in a match, which ada owns. They are in teams if the mode is stone.
fn evening(mode: &str, state: &str, phase: &str) -> Value {
    let mut players = Vec::new();
    let mut snakes = Vec::new();
    for (id, name) in (1..).zip(NAMES) {
        let mut player = player(id, name);
        player["owner"] = json!(id == 1);
        player["ready"] = json!(id % 3 == 0);
        player["kills"] = json!(id % 4);
        player["fruit"] = json!(3 * id);
        player["wins"] = json!(if id == 2 { 3 } else { id % 2 });
        if mode == "stone" {
            player["team"] = json!(1 + id % 2);
            player["colour"] = json!(["blue", "orange"][id as usize % 2]);
            player["wins"] = json!(3 - 2 * (id % 2));
        }
        players.push(player);
        snakes.push(snake(
            id,
            name,
            json!([[4 + id % 4 * 7, 3 + (id - 1) / 4 * 6]]),
            0,
        ));
    }
    let champion = (state == "done").then_some(["bob"]);
    json!({
        "room": "friday", "mode": mode, "rows": 20, "cols": 30, "players": players,
        "snakes": if state == "lobby" { Vec::new() } else { snakes },
        "round": {"phase": phase, "ticks_left": 25, "inset": 0, "wins": {}},
        "match": {"first_to": 3, "state": state, "champion": champion},
    })
}

fn seen_by(you: Option<u32>, mut changes: Value) -> App {
    changes["you"] = json!(you);
    let options = AppOptions {
        invitation: Some(Invitation::Client("10.0.0.7:7000".parse().unwrap())),
        ..AppOptions::default()
    };
    let mut app = App::new(Name::sanitized("ada"), options, Preferences::default());
    app.join(
        Target::public("friday"),
        RoomOptions::default(),
        Role::Person,
    );
    app.handle_event(
        LinkId::default(),
        Event::Joined(RoomInfo {
            name: Name::sanitized("friday"),
            settings: Settings {
                mode: Mode::Royale,
                seats: 12,
                first_to: 3,
                round_secs: 90,
                ..Settings::default()
            },
            has_chat: true,
        }),
    );
    app.handle_event(LinkId::default(), Event::Snapshot(Box::new(frame(changes))));
    app
}

fn owner(state: &str, phase: &str) -> App {
    seen_by(Some(1), evening("royale", state, phase))
}

/// What the keys make the app send. An arrow is `^`, `v`, `<` or `>`.
pub fn press(app: &mut App, keys: &str) -> Vec<Intent> {
    let mut sent = Vec::new();
    for character in keys.chars() {
        let key = match character {
            '^' => Key::Arrow(Direction::Up),
            'v' => Key::Arrow(Direction::Down),
            '<' => Key::Arrow(Direction::Left),
            '>' => Key::Arrow(Direction::Right),
            '\n' => Key::Enter,
            '\x1b' => Key::Esc,
            letter => Key::Char(letter),
        };
        if let Some(Effect::Send(_, intent)) = app.handle_key(key).pop() {
            sent.push(intent);
        }
    }
    sent
}

/// Without colour. A reversed space, of which large letters are made, is a full block.
fn picture(app: &App, size: WindowSize) -> String {
    let mut canvas = Canvas::new(size, ColourDepth::None);
    draw(&mut canvas, app, Duration::ZERO, Duration::ZERO);
    let symbol = |cell: &canvas::ScreenCell| match cell.character() {
        Some(' ') if cell.style.reversed => '█',
        other => other.unwrap_or('?'),
    };
    let rows = canvas.cells().chunks(size.cols.into());
    let rows = rows.map(|row| {
        row.iter()
            .map(symbol)
            .collect::<String>()
            .trim_end()
            .to_owned()
    });
    rows.collect::<Vec<_>>().join("\n")
}

pub fn every_screen() -> Vec<App> {
    let mut apps = Vec::new();
    for (state, phase) in [
        ("lobby", "waiting"),
        ("playing", "countdown"),
        ("playing", "over"),
        ("done", "over"),
    ] {
        apps.push(seen_by(None, evening("royale", state, phase)));
        apps.push(seen_by(None, evening("stone", state, phase)));
        apps.push(owner(state, phase));
    }
    for keys in ["ov\n", "q", "thello"] {
        let mut app = owner("playing", "playing");
        press(&mut app, keys);
        apps.push(app);
    }
    for keys in ["qn\n", "qm"] {
        let mut app = owner("lobby", "waiting");
        press(&mut app, keys);
        apps.push(app);
    }
    apps
}

#[test]
fn each_screen_of_a_match() {
    let standard = WindowSize::STANDARD;
    let wall_of = |mode, state, phase| picture(&seen_by(None, evening(mode, state, phase)), WALL);
    insta::assert_snapshot!("lobby", picture(&owner("lobby", "waiting"), standard));
    insta::assert_snapshot!("narrow_lobby", picture(&owner("lobby", "waiting"), NARROW));
    insta::assert_snapshot!(
        "countdown",
        picture(&owner("playing", "countdown"), standard)
    );
    insta::assert_snapshot!("standings", picture(&owner("playing", "over"), standard));
    insta::assert_snapshot!("champion", picture(&owner("done", "over"), standard));
    insta::assert_snapshot!("wall_lobby", wall_of("royale", "lobby", "waiting"));
    insta::assert_snapshot!("wall_teams", wall_of("stone", "playing", "playing"));
}

#[test]
fn a_wall_leaves_nobody_out_of_a_lobby_and_tells_long_names_and_numbers_apart() {
    let mut lobby = evening("royale", "lobby", "waiting");
    lobby["players"] = (1..=40)
        .map(|id| player(id, &format!("guest-{id:02}")))
        .collect();
    let screen = picture(&seen_by(None, lobby), WALL);
    assert_eq!(screen.matches("guest-").count(), 40);

    let mut game = evening("royale", "playing", "playing");
    for (index, name) in ["Christopher Wood", "Christopher West"].iter().enumerate() {
        game["players"][index]["name"] = json!(name);
        game["players"][index]["wins"] = json!(6);
        game["players"][index]["points"] = json!(102);
    }
    insta::assert_snapshot!("wall_long_names", picture(&seen_by(None, game), WALL));
}

#[test]
fn all_that_the_host_says_is_shown_in_turn_for_twenty_seconds() {
    let mut frame_json = evening("royale", "playing", "playing");
    let mut app = seen_by(Some(1), frame_json.clone());
    let text = format!("first {} last", "and so on ".repeat(9));
    let mut footer_at = |tick: u32, chat: Value| {
        frame_json["tick"] = json!(tick);
        frame_json["chat"] = chat;
        app.handle_event(
            LinkId::default(),
            Event::Snapshot(Box::new(frame(frame_json.clone()))),
        );
        let screen = picture(&app, WindowSize::STANDARD);
        screen.lines().last().unwrap().to_owned()
    };
    let said = json!([{"name": "host", "text": text, "host": true}]);
    assert!(footer_at(1000, said).contains("The host says: first"));
    assert!(footer_at(1035, json!([])).ends_with("last"));
    assert!(footer_at(1201, json!([])).contains("help"));
}

#[test]
fn the_menu_shows_the_map_that_is_being_chosen() {
    let mut app = app(Theme::Ascii, &[]);
    press(&mut app, "^^^^^>>>");
    insta::assert_snapshot!("map", picture(&app, WindowSize::STANDARD));
    insta::assert_snapshot!("narrow_map", picture(&app, NARROW));
}

#[test]
fn every_player_is_named_in_the_lobby_and_at_the_end_in_any_of_the_usual_windows() {
    for size in [WindowSize::STANDARD, WALL, NARROW] {
        for you in [None, Some(1)] {
            for (state, phase) in [("lobby", "waiting"), ("done", "over")] {
                let screen = picture(&seen_by(you, evening("royale", state, phase)), size);
                for words in ["bob", "Cynthia", "kenji", "liv", "10.0.0.7:7000"] {
                    assert!(screen.contains(words), "no {words} in\n{screen}");
                }
            }
        }
    }
}

#[test]
fn names_are_beside_the_heads_in_a_countdown_and_always_for_a_spectator() {
    for (you, phase, is_named) in [
        (Some(1), "countdown", true),
        (Some(1), "playing", false),
        (None, "playing", true),
    ] {
        let app = seen_by(you, evening("royale", "playing", phase));
        let board: String = terminal(&[app], true).rows(0, 62).collect();
        assert_eq!(board.contains("kenji"), is_named, "{you:?} {phase}");
    }
}

#[test]
fn cells_grow_by_whole_steps_and_stay_square() {
    let app = owner("playing", "playing");
    for (cols, rows, scale) in [
        (80, 24, 1),
        (139, 60, 1),
        (200, 43, 1),
        (140, 44, 2),
        (200, 50, 2),
        (240, 80, 3),
    ] {
        let screen = picture(&app, WindowSize { cols, rows });
        let walls: Vec<&str> = screen
            .lines()
            .filter(|row| row.trim_start().starts_with('#'))
            .collect();
        let top: String = walls[0]
            .trim()
            .chars()
            .take_while(|&character| character == '#')
            .collect();
        assert_eq!(
            (top.len(), walls.len()),
            (60 * scale + 2, 20 * scale + 2),
            "{cols}x{rows}"
        );
        assert!(screen.contains("wins"), "{cols}x{rows}");
    }
}

#[test]
fn a_narrow_window_keeps_the_score_of_a_round() {
    for (mode, score) in [
        ("royale", "top bob 3"),
        ("stone", "blue 3 +0   orange 1 +0"),
    ] {
        let screen = picture(
            &seen_by(Some(1), evening(mode, "playing", "playing")),
            NARROW,
        );
        assert!(screen.lines().next().unwrap().contains(score), "{screen}");
    }
}

#[test]
fn while_a_line_is_typed_the_arrows_steer_and_no_letter_is_a_command() {
    let mut app = owner("playing", "playing");
    let sent = press(&mut app, "tWasd^ q?\n");
    assert!(matches!(sent[0], Intent::Turn(turn) if turn.direction == Direction::Up));
    assert_eq!(sent[1..], [Intent::Say("Wasd q?".into())]);
    assert_eq!(press(&mut app, "tno\x1b\n"), []);
    press(&mut app, "tno");
    let steered = app.handle_key(Key::AfterEsc('d'));
    assert!(matches!(steered[..], [Effect::Send(_, Intent::Turn(_))]));
    let play = app.screen.playing().unwrap();
    assert!(play.overlay.is_none() && play.chat.draft.is_none());
}

#[test]
fn a_line_stops_at_its_limit_and_one_that_is_refused_is_offered_again() {
    let mut app = owner("playing", "playing");
    press(&mut app, &format!("t{}", "a".repeat(121)));
    assert!(picture(&app, NARROW).ends_with("a chat line is at most 120 characters"));
    assert_eq!(press(&mut app, "\n"), [Intent::Say("a".repeat(120))]);
    app.handle_event(LinkId::default(), Event::Notice(Text::new("too fast")));
    assert_eq!(press(&mut app, "t\n"), [Intent::Say("a".repeat(120))]);
}

#[test]
fn the_host_is_not_among_those_whom_an_owner_can_remove() {
    let mut changes = evening("royale", "lobby", "waiting");
    changes["chat"] =
        json!([{"name": "host", "text": "hi", "host": true}, {"name": "eve", "text": "boo"}]);
    let app = seen_by(Some(1), changes);
    let menu = crate::app::playing::overlay::OverlayMenu::for_removing(game_of(&app));
    let labels = menu.items.iter().map(|item| item.label.as_str());
    assert_eq!(
        labels
            .filter(|label| label.contains("watching"))
            .collect::<Vec<_>>(),
        ["eve (watching)"]
    );
}

#[test]
fn chat_is_shown_as_text_on_every_screen_until_it_is_hidden() {
    for size in [
        WindowSize::STANDARD,
        WALL,
        NARROW,
        WindowSize { cols: 45, rows: 20 },
    ] {
        for (state, phase) in [
            ("lobby", "waiting"),
            ("playing", "playing"),
            ("done", "over"),
        ] {
            let mut changes = evening("royale", state, phase);
            changes["chat"] = json!([{"name": "eve", "text": "\u{1b}[2Jboo"}]);
            let mut app = seen_by(None, changes);
            assert!(
                picture(&app, size).contains("\u{fffd}[2Jboo"),
                "{state} at {size:?}"
            );
            press(&mut app, "m");
            assert!(!picture(&app, size).contains("boo"), "{state} at {size:?}");
        }
    }
}

#[test]
fn leaving_in_mid_match_asks_first_and_steering_is_a_no() {
    let mut app = owner("playing", "playing");
    for keys in ["q", "q", "\x1bn", "q^"] {
        press(&mut app, keys);
        assert!(app.screen.playing().is_some(), "{keys:?}");
    }
    press(&mut app, "\x1by");
    assert!(app.screen.playing().is_none());

    for mut app in [
        owner("lobby", "waiting"),
        seen_by(None, evening("royale", "playing", "playing")),
    ] {
        press(&mut app, "q");
        assert!(app.screen.playing().is_none());
    }
}

#[test]
fn the_owner_has_controls_and_a_guest_has_none() {
    let kick_bob = Intent::Kick(Name::sanitized("bob"));
    assert_eq!(
        press(&mut owner("playing", "playing"), "ov\nv\n"),
        [Intent::Pause(true), kick_bob]
    );
    assert_eq!(
        press(&mut owner("lobby", "waiting"), "\nv\n^^^\n"),
        [Intent::Ready(true), Intent::Start, Intent::Lock(true)]
    );

    let mut guest = seen_by(Some(2), evening("royale", "playing", "playing"));
    assert_eq!(press(&mut guest, "op"), []);
    assert!(!picture(&guest, WindowSize::STANDARD).contains("owner"));
}

#[test]
fn quick_changes_to_a_setting_add_up_before_the_server_has_answered() {
    let sent = press(&mut owner("lobby", "waiting"), "vvvv>>");
    let wins = |intent: &Intent| match intent {
        Intent::Set(options) => options.first_to,
        _ => None,
    };
    assert_eq!(
        sent.iter().map(wins).collect::<Vec<_>>(),
        [Some(4), Some(5)]
    );
}

#[test]
fn what_a_silenced_player_said_leaves_the_screen() {
    let mut changes = evening("royale", "lobby", "waiting");
    let mut later = frame(changes.clone());
    later.silenced = vec![Name::sanitized("eve")];
    changes["chat"] = json!([{"name": "eve", "text": "rude"}, {"name": "bob", "text": "kind"}]);
    let mut app = seen_by(None, changes);
    assert!(picture(&app, WALL).contains("rude"));
    app.handle_event(LinkId::default(), Event::Snapshot(Box::new(later)));
    let screen = picture(&app, WALL);
    assert!(screen.contains("kind") && !screen.contains("rude"));
}
