//! Two at one keyboard, and the bots that there are to beat.

use snake_protocol::{BotLevel, Intent, RoomInfo, Settings};

use super::*;
use crate::app::{Effect, Prediction};

const SECOND_LINK: LinkId = LinkId(1);

fn show(app: &mut App, link: LinkId, snapshot: Snapshot) -> Option<Effect> {
    app.handle_event(link, Event::Snapshot(Box::new(snapshot)))
}

fn join(app: &mut App, bot_level: BotLevel) -> LinkId {
    app.join(Target::Solo, RoomOptions::default(), Role::Person);
    let link = app.screen.playing().unwrap().first().link;
    let room = RoomInfo {
        name: Name::sanitized("solo"),
        settings: Settings {
            bot_level,
            ..Settings::default()
        },
        has_chat: false,
    };
    app.handle_event(link, Event::Joined(room));
    link
}

/// ada has the arrows, and bob has wasd.
fn two_players(theme: Theme, snapshot: &Snapshot) -> App {
    let mut app = app(theme, &[]);
    app.menu.setup.second_player = Some(Name::sanitized("bob"));
    let first_link = join(&mut app, BotLevel::Normal);
    let bobs = Snapshot {
        you: Some(snapshot.snakes[1].id),
        ..snapshot.clone()
    };
    show(&mut app, SECOND_LINK, bobs);
    show(&mut app, first_link, snapshot.clone());
    app
}

pub fn every_screen() -> Vec<App> {
    let large = frame(json!({"rows": 99, "cols": 99}));
    let mut apps = vec![two_players(Theme::Blocks, &large)];
    for keys in ["j", "sss\n", "ssss>"] {
        let mut menu = app(Theme::Blocks, &[]);
        menu.menu.can_change_server = true;
        game_night::press(&mut menu, keys);
        apps.push(menu);
    }
    apps
}

#[test]
fn each_of_two_players_has_their_own_lead_and_their_own_link() {
    let mut snapshot = frame(json!({}));
    snapshot.snakes[0].lead = 1;
    snapshot.snakes[1].lead = 2;
    let mut app = two_players(Theme::Ascii, &snapshot);
    for (key, link, tick) in [
        (Key::Arrow(Direction::Up), LinkId::default(), 11),
        (Key::Char('W'), SECOND_LINK, 12),
    ] {
        let effects = app.handle_key(key);
        let [Effect::Send(sent_on, Intent::Turn(turn))] = effects[..] else {
            panic!("{effects:?}");
        };
        assert_eq!((sent_on, turn.tick), (link, tick));
    }
    let drawn = app.screen.playing().unwrap().predict(&snapshot);
    let heads: Vec<Cell> = drawn.iter().map(Prediction::head).collect();
    assert_eq!(heads, [Cell::new(5, 2), Cell::new(10, 5)]);
    insta::assert_snapshot!("two_players", text(app));
}

#[test]
fn the_second_player_keeps_their_timing_while_the_first_is_out() {
    let mut snapshot = frame(json!({}));
    snapshot.snakes[1].lead = 1;
    snapshot.personal.lead_ms = Some(20);
    let mut app = two_players(Theme::Ascii, &snapshot);
    snapshot.snakes.remove(0);
    show(&mut app, LinkId::default(), snapshot);
    let drawn_tick = |app: &App| app.screen.playing().unwrap().drawn_tick();
    assert_eq!(drawn_tick(&app), Some(9));
    app.handle_event(SECOND_LINK, Event::MoveOn(10));
    assert_eq!(drawn_tick(&app), Some(10));
}

#[test]
fn a_second_player_who_has_just_crashed_cannot_end_the_game_by_a_slip() {
    let mut snapshot = frame(json!({}));
    let mut app = two_players(Theme::Ascii, &snapshot);
    snapshot.snakes.remove(1);
    show(&mut app, LinkId::default(), snapshot);
    app.handle_key(Key::Char('q'));
    assert!(app.screen.playing().is_some());
    app.handle_key(Key::Char('y'));
    assert!(app.screen.playing().is_none());
}

#[test]
fn a_letter_straight_after_a_dropped_line_never_steers_the_first_of_two() {
    let mut snapshot = frame(json!({}));
    let mut app = two_players(Theme::Ascii, &snapshot);
    snapshot.snakes.remove(1);
    show(&mut app, LinkId::default(), snapshot);
    app.screen.playing_mut().unwrap().chat.open();
    assert!(app.handle_key(Key::AfterEsc('w')).is_empty());
    assert!(app.screen.playing().unwrap().chat.draft.is_none());
}

#[test]
fn a_game_for_two_is_not_taken_for_the_last_private_room() {
    let mut app = app(Theme::Ascii, &[]);
    app.menu.setup.second_player = Some(Name::sanitized("bob"));
    let request = app.join(Target::Solo, RoomOptions::default(), Role::Person);
    let Target::Shared { name, private } = request.room else {
        panic!("{request:?}");
    };
    let settings = Settings {
        private,
        ..Settings::default()
    };
    let room = RoomInfo {
        name,
        settings,
        has_chat: false,
    };
    app.handle_event(LinkId::default(), Event::Joined(room));
    app.handle_key(Key::Char('q'));
    assert!(app.screen.playing().is_none());
    assert_eq!(app.menu.server.private_room, None);
}

#[test]
fn two_players_far_apart_on_a_large_board_are_both_in_view() {
    let ada = snake(1, "ada", json!([[190, 190], [189, 190]]), 1);
    let snapshot = frame(json!({"rows": 200, "cols": 200, "snakes": [ada, rival()]}));
    let screen = text(two_players(Theme::Ascii, &snapshot));
    let column = |snake| screen.lines().find_map(|row| row.find(snake)).unwrap();
    assert!(column("= = @") < 31 && column("* @") > 31, "{screen}");
}

#[test]
fn beating_a_level_of_bot_is_remembered_and_the_menu_offers_the_next() {
    let mut app = app(Theme::Ascii, &[]);
    let mut is_remembered = |level, mut changes: Value| {
        let mut players = vec![player(1, "ada")];
        players.extend((2..=5).map(|id| player(id, "adder")));
        for rival in &mut players[1..] {
            rival["bot"] = json!(true);
        }
        changes["players"] = json!(players);
        changes["solo"] = json!(true);
        let link = join(&mut app, level);
        let effect = show(&mut app, link, frame(changes));
        app.handle_key(Key::Char('q'));
        matches!(effect, Some(Effect::Remember(_)))
    };
    let brawl = |yours, rivals| {
        let snakes =
            [(1, yours), (2, rivals)].map(|(id, score)| snake(id, "one", json!([[id, 1]]), score));
        json!({"mode": "classic", "snakes": snakes})
    };
    let trail = |winner: u32| {
        let mut changes = round("over", 5, 0);
        changes["mode"] = json!("trail");
        changes["winner"] = json!(winner);
        changes
    };
    assert!(!is_remembered(BotLevel::Easy, brawl(29, 0)));
    assert!(!is_remembered(BotLevel::Easy, brawl(32, 32)));
    assert!(is_remembered(BotLevel::Easy, brawl(30, 29)));
    assert!(!is_remembered(BotLevel::Normal, trail(2)));
    assert!(is_remembered(BotLevel::Normal, trail(1)));
    assert!(!is_remembered(BotLevel::Easy, trail(1)));

    game_night::press(&mut app, ">>>");
    let menu = narrow(&app, 80).join("\n");
    for line in [
        "Brawl   *.. easy bots beaten",
        "Trail   **. normal bots beaten",
        "b beat hard bots: win a round",
    ] {
        assert!(menu.contains(line), "{menu}");
    }
    assert!(!menu.contains("no high scores"));
    app.handle_key(Key::Char('b'));
    assert_eq!(
        app.screen
            .playing()
            .unwrap()
            .first()
            .request
            .options
            .bot_level,
        Some(BotLevel::Hard)
    );
}
