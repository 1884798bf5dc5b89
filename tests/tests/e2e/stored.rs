//! The files in `fixtures/1a827cc` were written by that release, or for `yard.txt`, read by it.
//! `lists.json` is what it printed of its own `scores.db`.

use std::fs;

use super::*;

fn read(name: &str) -> String {
    fs::read_to_string(fixture(&format!("1a827cc/{name}"))).unwrap()
}

fn install(home: &Home, name: &str, path: &str) {
    let path = home.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::copy(fixture(&format!("1a827cc/{name}")), path).unwrap();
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
fn its_database_opens_with_every_score_match_and_ban() {
    let home = Home::default();
    install(&home, "scores.db", "scores.db");
    let server = home.server("");
    let lists: Value = serde_json::from_str(&read("lists.json")).unwrap();
    for list in ["scores", "matches", "matches --room den"] {
        let line = format!("snake-client {list} --json --server {}", server.address);
        assert_holds(&home.run(&line).json(), &lists[list]);
    }
    let bans = home.run("snake-server admin bans --json").json();
    assert_holds(&bans, &lists["bans"]);
}

#[test]
fn its_map_keeps_its_name_and_so_its_scores() {
    let home = Home::default();
    install(&home, "yard.txt", "yard.txt");
    let frame = home.script("--solo --map yard.txt").next_frame();
    assert_eq!(frame["map"], "yard#d068");
    assert_eq!(frame["walls"], json!([[3, 2], [4, 2], [5, 2], [6, 2]]));
}

#[test]
fn its_fingerprint_matches_its_key_and_no_other() {
    let rooms_with_key = |is_same_key: bool| {
        let home = Home::default();
        if is_same_key {
            install(&home, "tls_key.pem", "tls_key.pem");
        }
        let server = home.server("");
        let known = format!("servers/127.0.0.1-{}.fingerprint", server.port());
        install(&home, "server.fingerprint", &known);
        home.run(&format!("snake-client rooms --server {}", server.address))
    };
    rooms_with_key(true).ok();
    rooms_with_key(false).fails(1, "has changed");
}

#[test]
fn its_key_finds_its_turn_based_game() {
    let home = Home::default();
    install(&home, "game.key", "keys/127.0.0.1.key");
    let game = format!("games/{}/gamestate.json", read("game.key").trim());
    install(&home, "gamestate.json", &game);
    let server = home.server("");
    let line = format!("snake-client info --json --server {}", server.address);
    let frame = home.run(&line).json();
    assert_eq!(frame["mode"], "stone");
    assert_eq!(frame["snakes"][0]["body"], json!([[11, 4]]));
}

#[cfg(unix)]
#[test]
fn its_preferences_are_in_the_menu() {
    let home = Home::default();
    install(&home, "preferences.json", "preferences.json");
    client(&home, "").shows_all(&["blue", "hard bots", "cross", "70 ms", "  on", "ascii"]);
}

#[test]
fn each_frame_of_its_recording_of_a_match_is_read_whole() {
    let recording = read("match.jsonl");
    assert_eq!(last_frame(&recording)["match"]["champion"], json!(["ada"]));
    for line in recording.lines() {
        let snapshot = snake_client::json::parse_frame(line).unwrap();
        let written_again = last_frame(&snake_client::json::frame_line(&snapshot));
        // `moving` is for whoever steers, so a replay does not read it.
        let original = line.replace("\"moving\":false", "\"moving\":true");
        assert_holds(&written_again, &last_frame(&original));
    }
}

#[cfg(unix)]
#[test]
fn that_recording_plays_to_its_champion() {
    let home = Home::default();
    install(&home, "match.jsonl", "match.jsonl");
    let mut replay = client(&home, "replay match.jsonl");
    replay.shows("friday");
    replay.press("9");
    replay.shows("Team blue");
}
