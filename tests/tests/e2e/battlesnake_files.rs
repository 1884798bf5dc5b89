//! A competitor's own files: a saved request and the official runner's log, in and out of `ask`.

use std::fs;

use super::*;

const FORMS: &str = "a recording, a Battlesnake /move request or a log of the official runner";

fn api_snake(id: &str, name: &str, health: u8, cells: &[[i32; 2]]) -> Value {
    let body = Vec::from_iter(cells.iter().map(|[x, y]| json!({"x": x, "y": y})));
    json!({"id": id, "name": name, "health": health, "body": body, "latency": "7", "shout": format!("I am {name}")})
}

/// `new` is going along the bottom row into a corner, and has a hazard above it.
fn request(turn: i32) -> Value {
    let old = api_snake(
        "a-1",
        "old",
        90,
        &[[5, 3 + turn], [5, 2 + turn], [5, 1 + turn]],
    );
    let new = api_snake(
        "b-2",
        "new",
        20,
        &[[2 - turn, 0], [3 - turn, 0], [4 - turn, 0]],
    );
    let snakes = if turn < 3 {
        json!([old, new])
    } else {
        json!([old])
    };
    json!({
        "game": {"id": "g", "ruleset": {"name": "royale", "settings": {"hazardDamagePerTurn": 30}}, "own": 1},
        "turn": turn,
        "board": {"height": 7, "width": 7, "food": [], "hazards": [{"x": 0, "y": 1}], "snakes": snakes},
        "you": old,
    })
}

pub fn log() -> Vec<Value> {
    let mut values = vec![request(0)["game"].clone()];
    values.extend((0..=3).map(request));
    values.push(json!({"winnerId": "a-1", "winnerName": "old", "isDraw": false}));
    values
}

/// Gives the values as a program writes them, and in the ways that editors save them.
fn savings(values: &[Value]) -> Vec<Vec<u8>> {
    let lines: String = values.iter().map(|value| format!("{value}\n")).collect();
    let indented: String = values.iter().map(|value| format!("{value:#}\n")).collect();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows(&lines)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    vec![
        windows(&lines).into(),
        windows(&indented).into(),
        utf16,
        indented.into(),
        lines.into(),
    ]
}

fn ask(home: &Home, words: &str) -> Outcome {
    home.run(&format!("snake-arena ask {words}"))
}

#[test]
fn a_lost_game_in_a_log_becomes_a_request_for_the_losers_last_move() {
    let home = Home::default();
    let mut expected = request(2);
    expected["you"] = expected["board"]["snakes"][1].clone();
    for saved in savings(&log()) {
        fs::write(home.join("log"), saved).unwrap();
        assert_eq!(ask(&home, "new log --request").json(), expected);
    }
    let range = ask(&home, "old log --tick 1..2 --request").ok();
    let requests = Vec::from_iter(range.lines().map(last_frame));
    assert_eq!(requests, [request(1), request(2)]);

    let answer = ask(&home, "hard log --as new").ok();
    assert!(
        answer.contains("from [0, 6] to") && answer.contains("at tick 2, and is fatal"),
        "{answer}"
    );
    assert!(
        answer.contains(
            "fatal: up (a hazard), right (its own body), down (the wall), left (the wall)\n"
        ),
        "{answer}"
    );
    assert!(
        ask(&home, "hard log --tick 0")
            .ok()
            .contains("fatal: down (its own body)\n")
    );
}

#[test]
fn one_request_needs_no_tick_and_comes_out_as_it_went_in() {
    let home = Home::default();
    for saved in savings(&[request(1)]) {
        fs::write(home.join("move.json"), saved).unwrap();
        assert_eq!(ask(&home, "new move.json --request").json(), request(1));
    }
}

#[test]
fn snakes_without_ids_are_told_apart() {
    let home = Home::default();
    let mut bare = request(2);
    for snake in bare["board"]["snakes"].as_array_mut().unwrap() {
        snake.as_object_mut().unwrap().remove("id");
    }
    bare["you"] = bare["board"]["snakes"][1].clone();
    fs::write(home.join("move.json"), bare.to_string()).unwrap();
    assert_eq!(ask(&home, "easy move.json --request").json(), bare);
}

#[test]
fn a_request_that_is_printed_from_a_recording_describes_the_same_position() {
    let home = Home::default();
    let settings = "--food-chance 0 --minimum-food 5 --hazard-damage 3 --shrink-every 4";
    home.run(&format!(
        "snake-arena play hard normal --rules royale {settings} --games 1 --record games"
    ))
    .ok();
    let recording = fs::read_to_string(home.join("games/game-1.jsonl")).unwrap();
    let frames = Vec::from_iter(recording.lines().map(last_frame));
    for frame in &frames[1..] {
        assert_eq!(frame["fruit"].as_array().unwrap().len(), 5);
        assert_eq!(
            frame["hazards"] == json!([]),
            frame["tick"].as_u64() < Some(4)
        );
    }

    for saved in savings(&frames) {
        fs::write(home.join("game"), saved).unwrap();
        fs::write(
            home.join("move.json"),
            ask(&home, "hard game --tick 9 --request").ok(),
        )
        .unwrap();
        let [original, copy] =
            ["game --tick 9", "move.json"].map(|file| ask(&home, &format!("hard {file}")).ok());
        assert_eq!(original.split("time:").next(), copy.split("time:").next());
    }
    let game = &ask(&home, "hard move.json --request").json()["game"];
    let sent = &game["ruleset"]["settings"];
    assert_eq!(
        json!([
            sent["foodSpawnChance"],
            sent["minimumFood"],
            sent["hazardDamagePerTurn"],
            sent["royale"]["shrinkEveryNTurns"]
        ]),
        json!([0, 5, 3, 4])
    );
    let id_groups = game["id"].as_str().unwrap().split('-').map(str::len);
    assert_eq!(Vec::from_iter(id_groups), [8, 4, 4, 4, 12]);
    home.run("snake-arena play hard --minimum-food 5")
        .fails(2, "need --rules");
}

#[test]
fn any_other_file_is_told_of_the_three_forms() {
    let home = Home::default();
    for text in [
        "print('up')",
        "{\"a\": 1}",
        "[]",
        "{\"board\": 3}",
        "{\"board\": {",
    ] {
        fs::write(home.join("file"), text).unwrap();
        ask(&home, "hard file").fails(1, FORMS);
        home.run("snake-arena replay file --html page")
            .fails(1, FORMS);
        assert!(!home.join("page").exists());
    }
    ask(&home, "hard file --tick 5..2").fails(2, "a range such as");
}
