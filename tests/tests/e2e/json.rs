//! `--json`, the way that programs play and watch.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::*;

fn first_player(ping_ms: &Value) -> Value {
    json!({
        "seat": 0,
        "id": 1,
        "name": "ada",
        "bot": true,
        "away": false,
        "ping_ms": ping_ms,
        "wins": 0,
        "colour": "green",
        "team": null,
        "ready": false,
        "owner": false,
        "kills": 0,
        "fruit": 0,
        "round_fruit": 0,
        "points": 0,
        "total": 0,
        "last_score": 0,
    })
}

#[test]
fn a_frame_has_the_documented_fields() {
    let home = Home::default();
    let server = home.server("--seed 1");
    let ada = home.script(&format!("{} --name ada", server.address));
    let frame = ada.next_frame();
    let head = &frame["snakes"][0]["body"][0];
    let heading = &frame["snakes"][0]["heading"];
    let expected = json!({
        "tick": frame["tick"],
        "room": "main",
        "mode": "classic",
        "rows": 20,
        "cols": 30,
        "period_ms": 100,
        "you": 1,
        "snakes": [{
            "id": 1,
            "name": "ada",
            "bot": true,
            "body": [head, head, head],
            "heading": heading,
            "moving": false,
            "score": 0,
            "seat": 0,
            "health": 100,
            "fang": false,
        }],
        "fruit": [frame["fruit"][0]],
        "stones": [],
        "wrap": false,
        "winner": null,
        "round": null,
        "deaths": [],
        "draw": false,
        "solo": false,
        "paused": false,
        "spectators": 0,
        "place_in_line": null,
        "players": [first_player(&frame["players"][0]["ping_ms"])],
        "match": null,
        "locked": false,
        "chat": [],
        "map": null,
        "walls": [],
        "note": null,
        "teams": [],
        "stand_in": false,
        "rules": null,
        "hazards": [],
        "party": false,
        "gold": [],
        "bites": [],
    });
    assert_eq!(frame, expected);
}

#[test]
fn a_room_without_rounds_keeps_a_total_of_every_run() {
    let home = Home::default();
    let server = home.server("--size 8x8 --tick-ms 50");
    let mut ada = home.script(&format!("{} --name ada", server.address));
    let mut total = 0;
    let mut stdin = ada.child.stdin.take().unwrap();
    let mut scoring_runs = 0;
    ada.frame(|frame| {
        let score = frame["snakes"][0]["score"].as_u64();
        if let Some(last_score) = frame["deaths"][0]["score"].as_u64() {
            assert_eq!(player(frame, "ada")["last_score"], last_score);
            total += last_score;
            scoring_runs += u32::from(last_score > 0);
        }
        assert_eq!(player(frame, "ada")["total"], total + score.unwrap_or(0));
        match score {
            None => writeln!(stdin, "respawn").unwrap(),
            Some(0) => writeln!(stdin, "{}", towards_fruit(frame)).unwrap(),
            // It runs on into the wall.
            Some(_) => {}
        }
        scoring_runs == 2
    });
}

#[test]
fn a_script_steers_dies_respawns_and_quits_while_a_spectator_sees_it_all() {
    let home = Home::default();
    let server = home.server("--tick-ms 50");
    let watcher = home.script(&format!("{} --spectate", server.address));
    assert_eq!(watcher.next_frame()["you"], Value::Null);
    let mut ada = home.script(&format!("{} --name ada", server.address));
    ada.send("\u{feff} UP \r\nsideways\n");
    for client in [&ada, &watcher] {
        let frame = client.frame(|frame| frame["deaths"] != json!([]));
        let death = &frame["deaths"][0];
        assert_eq!(death["name"], "ada");
        assert_eq!(death["cause"], "wall");
        assert_eq!(death["at"][1], -1);
        assert_eq!(death["by"], Value::Null);
    }
    ada.send("respawn");
    watcher.frame(|frame| !snake(frame, "ada").is_null());
    ada.send("quit");
    let outcome = ada.finish();
    assert_eq!(outcome.code, Some(0));
    assert_eq!(outcome.err.lines().count(), 1);
    assert!(outcome.err.contains("ignored \"sideways\""));
    watcher.frame(|frame| frame["players"] == json!([]) && frame["snakes"] == json!([]));
}

#[test]
fn it_carries_on_after_stdin_ends_and_exits_0_when_stdout_closes() {
    let home = Home::default();
    let mut child = home
        .command("snake-client --json --solo --tick-ms 10")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let lines_read = lines.by_ref().take(20).count();
    assert_eq!(lines_read, 20);
    drop(lines);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(output.stderr, b"");
}

#[cfg(target_os = "linux")]
#[test]
fn a_reader_that_pauses_is_warned_and_skips_frames_but_no_death() {
    let home = Home::default();
    let server = home.server("--size 8x8 --tick-ms 20");
    let mut slow = home
        .command(&format!(
            "snake-client --json --spectate {}",
            server.address
        ))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut warnings = BufReader::new(slow.stderr.take().unwrap()).lines();
    let warning = warnings.next().unwrap().unwrap();
    assert!(warning.contains("not being read in time"), "{warning}");

    let line = format!("snake-client --json --once --name ada {}", server.address);
    let died_at = last_frame(&home.run(&line).ok())["tick"].as_u64().unwrap();
    let mut deaths = Vec::new();
    let mut lines_read = 0;
    for line in BufReader::new(slow.stdout.take().unwrap()).lines() {
        let frame: Value = serde_json::from_str(&line.unwrap()).unwrap();
        lines_read += 1;
        deaths.extend(frame["deaths"].as_array().unwrap().clone());
        if frame["tick"].as_u64().unwrap() >= died_at {
            break;
        }
    }
    assert_eq!(deaths.len(), 1);
    assert!(lines_read < died_at / 2, "{lines_read} of {died_at}");
    slow.wait().unwrap();
}

#[test]
fn a_seed_repeats_a_game() {
    let home = Home::default();
    let ending = |seed| {
        let line = format!("snake-client --json --solo --once --tick-ms 10 --seed {seed}");
        let frame = last_frame(&home.run(&line).ok());
        json!({"died_at": frame["deaths"][0]["at"], "fruit": frame["fruit"]})
    };
    assert_eq!(ending(1), ending(1));
    assert_ne!(ending(1), ending(2));
}

#[test]
fn speed_quickens_and_stone_drops_stones_alone_and_in_shared_rooms() {
    let home = Home::default();
    let server = home.server("");
    let eat_two = |room: &str, mode: &str| {
        let mut script = home.script(&format!("{room} --mode {mode} --size 12x12 --tick-ms 50"));
        eat(&mut script, 2)
    };
    let shared_speed_room = format!("{} --room speed", server.address);
    let shared_stone_room = format!("{} --room stone", server.address);
    for room in ["--solo", &shared_speed_room] {
        let frame = eat_two(room, "speed");
        assert_eq!(frame["period_ms"], json!(92.32));
    }
    for room in ["--solo", &shared_stone_room] {
        let frame = eat_two(room, "stone");
        assert_eq!(frame["stones"].as_array().unwrap().len(), 4);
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
    let bot_file = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/bot.py");
    let client_directory = path("snake-client").parent().unwrap();
    let system_path = std::env::var("PATH").unwrap();
    let mut python = home.command("python3");
    python.args([bot_file, &server.address, "--name", "py"]);
    python.env(
        "PATH",
        format!("{}:{system_path}", client_directory.display()),
    );
    let bot = Process::start(&mut python);
    watcher.frame(|frame| snake(frame, "py")["score"] == 5);
    drop(bot);
    watcher.frame(|frame| frame["players"] == json!([]));
}

#[test]
fn a_line_past_4_kib_is_refused_and_the_next_is_read() {
    let home = Home::default();
    let server = home.server("--wrap");
    let mut ada = home.script(&server.address);
    ada.send(&"x".repeat(100_000));
    ada.send("say still here");
    ada.frame(|frame| frame["chat"][0]["text"] == "still here");
    ada.send("quit");
    assert!(ada.finish().err.contains("4 KiB"));
}

#[test]
fn a_party_shows_each_rounds_mode_its_gold_fangs_and_bites() {
    let home = Home::default();
    let server = home.server("--party --bots 7 --tick-ms 20 --seed 1 --first-to 20");
    assert_eq!(list_rooms(&home, &server)[0]["mode"], "party");
    let mut ada = home.script(&server.address);
    ada.send("start");
    let frame = ada.frame(|frame| frame["gold"][0].is_array());
    assert_eq!(frame["party"], true);
    assert_ne!(frame["mode"], "party");
    let snakes = |frame: &Value| frame["snakes"].as_array().unwrap().clone();
    ada.frame(|frame| snakes(frame).iter().any(|snake| snake["fang"] == true));
    let bite = &ada.frame(|frame| frame["bites"] != json!([]))["bites"][0];
    assert!(bite["id"].is_u64() && bite["by"].is_u64() && bite["at"].is_array());
    assert!(bite["lost"].as_u64() > Some(0));
}

#[test]
fn a_party_takes_no_mode_no_map_and_no_tiny_board() {
    let home = Home::default();
    for program in [
        "snake-server --bind 127.0.0.1 --port 0",
        "snake-client --solo --json",
    ] {
        for (flags, complaint) in [
            ("--mode trail", "--mode"),
            ("--map fort", "map"),
            ("--size 8x8", "at least 10x10"),
        ] {
            home.run(&format!("{program} --party {flags}"))
                .fails(2, complaint);
        }
    }
}
