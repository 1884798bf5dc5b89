//! The files in each folder of `fixtures/` were written by the release that it is named after, or for
//! `yard.txt`, read by it. `lists.json` is what that release printed of its own `scores.db`.

use std::fs;

use super::*;

fn read(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn install(home: &Home, name: &str, path: &str) {
    let path = home.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::copy(fixture(name), path).unwrap();
}

/// Later releases may add fields.
#[track_caller]
fn assert_holds(actual: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert_holds(&actual[name], value);
            }
        }
        Value::Array(items) => {
            assert_eq!(actual.as_array().unwrap().len(), items.len(), "{actual}");
            for (index, item) in items.iter().enumerate() {
                assert_holds(&actual[index], item);
            }
        }
        _ => assert_eq!(actual, expected),
    }
}

#[test]
fn a_database_of_version_2_opens_with_every_score_match_and_ban() {
    let home = Home::default();
    install(&home, "1a827cc/scores.db", "scores.db");
    let server = home.server("");
    let lists: Value = serde_json::from_str(&read("1a827cc/lists.json")).unwrap();
    for list in ["scores", "matches", "matches --room den"] {
        let line = format!("snake-client {list} --json --server {}", server.address);
        assert_holds(&home.run(&line).json(), &lists[list]);
    }
    let bans = home.run("snake-server admin bans --json").json();
    assert_holds(&bans, &lists["bans"]);
}

#[test]
fn a_stored_map_keeps_its_name_and_so_its_scores() {
    let home = Home::default();
    install(&home, "1a827cc/yard.txt", "yard.txt");
    let frame = home.script("--solo --map yard.txt").next_frame();
    assert_eq!(frame["map"], "yard#d068");
    assert_eq!(frame["walls"], json!([[3, 2], [4, 2], [5, 2], [6, 2]]));
}

#[test]
fn a_stored_fingerprint_matches_its_key_and_no_other() {
    let rooms_with_key = |is_same_key: bool| {
        let home = Home::default();
        if is_same_key {
            install(&home, "1a827cc/tls_key.pem", "tls_key.pem");
        }
        let server = home.server("");
        let known = format!("servers/127.0.0.1-{}.fingerprint", server.port());
        install(&home, "1a827cc/server.fingerprint", &known);
        home.run(&format!("snake-client rooms --server {}", server.address))
    };
    rooms_with_key(true).ok();
    rooms_with_key(false).fails(1, "has changed");
}

#[test]
fn a_stored_key_finds_its_turn_based_game() {
    let home = Home::default();
    install(&home, "1a827cc/game.key", "keys/127.0.0.1.key");
    let game = format!("games/{}/gamestate.json", read("1a827cc/game.key").trim());
    install(&home, "1a827cc/gamestate.json", &game);
    let server = home.server("");
    let line = format!("snake-client info --json --server {}", server.address);
    let frame = home.run(&line).json();
    assert_eq!(frame["mode"], "stone");
    assert_eq!(frame["snakes"][0]["body"], json!([[11, 4]]));
}

#[cfg(unix)]
#[test]
fn stored_preferences_are_in_the_menu() {
    let home = Home::default();
    install(&home, "1a827cc/preferences.json", "preferences.json");
    client(&home, "").shows_all(&["blue", "hard bots", "cross", "70 ms", "  on", "ascii"]);

    install(&home, "ab4846b/preferences.json", "preferences.json");
    let mut menu = client(&home, "");
    menu.shows_all(&["Zoë", "hard bots", "pillars", "70 ms"]);
    menu.press("j");
    menu.shows("127.0.0.1:40795");
}

#[test]
fn each_frame_of_a_stored_recording_is_read_whole() {
    let of_match = read("1a827cc/match.jsonl");
    assert_eq!(last_frame(&of_match)["match"]["champion"], json!(["ada"]));
    let of_arena = read("ab4846b/royale.jsonl");
    assert_eq!(last_frame(&of_arena)["hazards"][6], json!([6, 0]));
    for line in of_match.lines().chain(of_arena.lines()) {
        let snapshot = snake_client::json::parse_frame(line).unwrap();
        let written_again = last_frame(&snake_client::json::frame_line(&snapshot));
        // `moving` is for whoever steers, so a replay does not read it.
        let original = line.replace("\"moving\":false", "\"moving\":true");
        assert_holds(&written_again, &last_frame(&original));
    }
}

#[cfg(unix)]
#[test]
fn a_stored_recording_plays_to_its_champion() {
    let home = Home::default();
    install(&home, "1a827cc/match.jsonl", "match.jsonl");
    let mut replay = client(&home, "replay match.jsonl");
    replay.shows("friday");
    replay.press("9");
    replay.shows("Team blue");
}

fn home_of_ab4846b() -> Home {
    let home = Home::default();
    for name in ["scores.db", "tls_key.pem", "player.key", "name-codes.json"] {
        install(&home, &format!("ab4846b/{name}"), name);
    }
    home
}

#[test]
fn a_database_of_version_3_opens_with_its_points_its_timed_ban_and_its_mute() {
    let home = home_of_ab4846b();
    // The ban was for a year, so the copy's is made to last a century more.
    let database = rusqlite::Connection::open(home.join("scores.db")).unwrap();
    let extend = "UPDATE ban SET until = unixepoch(until, 'unixepoch', '+100 years')";
    database.execute(extend, []).unwrap();
    let lists = read("ab4846b/lists.json").replace("2027-12-31", "2127-12-31");
    let lists: Value = serde_json::from_str(&lists).unwrap();

    let server = home.server("");
    for (list, expected) in lists.as_object().unwrap() {
        let line = match list.as_str() {
            "bans" | "mutes" => format!("snake-server admin {list} --json"),
            _ => format!("snake-client {list} --json --server {}", server.address),
        };
        assert_holds(&home.run(&line).json(), expected);
    }
}

#[test]
fn a_stored_code_unlocks_its_name_and_a_stored_player_key_is_still_muted() {
    let home = home_of_ab4846b();
    let server = home.server("--protect-names");
    let as_zoe = format!("{} --name Zoë", server.address);
    let stranger = Home::default();
    let impostor = stranger.script(&as_zoe);
    impostor.frame(|frame| !player(frame, "Zoë 2").is_null());

    let mut zoe = home.script(&as_zoe);
    zoe.frame(|frame| !player(frame, "Zoë").is_null());
    zoe.send("say hello");
    let first_frame = zoe.next_frame()["tick"].as_u64();
    zoe.frame(|frame| frame["tick"].as_u64() > first_frame.map(|tick| tick + 10));
    zoe.send("quit");
    let outcome = zoe.finish();
    assert!(outcome.err.contains("muted you"), "{outcome:?}");
}
