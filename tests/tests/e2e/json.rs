//! `--json`, the way that programs play and watch.

use std::io::{BufRead, BufReader};

use super::*;

#[test]
fn a_frame_has_the_documented_fields() {
    let home = Home::default();
    let server = home.server("--seed 1");
    let frame = home
        .script(&format!("{} --name ada", server.address))
        .frame(|_| true);
    let (head, heading) = (
        &frame["snakes"][0]["body"][0],
        &frame["snakes"][0]["heading"],
    );
    let expected = json!({
        "tick": frame["tick"], "room": "main", "mode": "classic", "rows": 20, "cols": 30, "period_ms": 100, "you": 1,
        "snakes": [{"id": 1, "name": "ada", "bot": true, "body": [head, head, head], "heading": heading,
                    "moving": false, "score": 0, "seat": 0}],
        "fruit": [frame["fruit"][0]], "stones": [], "wrap": false, "winner": null, "round": null, "deaths": [],
        "draw": false, "solo": false, "paused": false, "spectators": 0, "place_in_line": null,
        "players": [{"seat": 0, "id": 1, "name": "ada", "bot": true, "away": false,
                     "ping_ms": frame["players"][0]["ping_ms"], "wins": 0}],
    });
    assert_eq!(frame, expected);
}

#[test]
fn a_script_steers_dies_respawns_and_quits_while_a_spectator_sees_it_all() {
    let home = Home::default();
    let server = home.server("--tick-ms 50");
    let watcher = home.script(&format!("{} --spectate", server.address));
    assert_eq!(watcher.frame(|_| true)["you"], Value::Null);
    let mut ada = home.script(&format!("{} --name ada", server.address));
    ada.send("\u{feff} UP \r\nsideways\n");
    for client in [&ada, &watcher] {
        let death = &client.frame(|frame| frame["deaths"] != json!([]))["deaths"][0];
        assert_eq!(
            [
                &death["name"],
                &death["cause"],
                &death["at"][1],
                &death["by"]
            ],
            [&json!("ada"), &json!("wall"), &json!(-1), &Value::Null]
        );
    }
    ada.send("respawn");
    watcher.frame(|frame| !snake(frame, "ada").is_null());
    ada.send("quit");
    let outcome = ada.finish();
    assert_eq!((outcome.code, outcome.err.lines().count()), (Some(0), 1));
    assert!(outcome.err.contains("ignored \"sideways\""));
    watcher.frame(|frame| frame["players"] == json!([]) && frame["snakes"] == json!([]));
}

#[test]
fn it_carries_on_after_stdin_ends_and_exits_0_when_stdout_closes() {
    let home = Home::default();
    let mut child = home
        .command("snake-client --json --solo --tick-ms 10")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .take(20)
            .count(),
        20
    );
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_seed_repeats_a_game() {
    let home = Home::default();
    let game = |seed| {
        let lines = home
            .run(&format!(
                "snake-client --json --solo --once --tick-ms 10 --seed {seed}"
            ))
            .ok();
        let last: Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        (last["deaths"][0]["at"].clone(), last["fruit"].clone())
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn speed_quickens_and_stone_drops_stones_alone_and_in_shared_rooms() {
    let home = Home::default();
    let server = home.server("");
    for place in ["--solo".into(), format!("{} --room", server.address)] {
        let room = |mode| if place == "--solo" { "" } else { mode };
        let play = |mode| {
            eat(
                &mut home.script(&format!(
                    "{place} {} --mode {mode} --size 12x12 --tick-ms 50",
                    room(mode)
                )),
                2,
            )
        };
        assert_eq!(play("speed")["period_ms"], json!(92.32));
        assert_eq!(play("stone")["stones"].as_array().unwrap().len(), 4);
    }
}

#[cfg(unix)]
#[test]
fn the_example_bot_scores_on_a_real_server() {
    let home = Home::default();
    if !home.has("python3") {
        return;
    }
    let server = home.server("--tick-ms 50 --mode stone --size 12x12");
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut bot = home.command("python3");
    bot.args([
        concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/bot.py"),
        &server.address,
        "--name",
        "py",
    ]);
    let programs = path("snake-client").parent().unwrap().display().to_string();
    let bot = Process::start(bot.env("PATH", programs + ":" + &std::env::var("PATH").unwrap()));
    watcher.frame(|frame| snake(frame, "py")["score"] == 5);
    drop(bot);
    watcher.frame(|frame| frame["players"] == json!([]));
}
