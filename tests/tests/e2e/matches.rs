//! A game night with the real programs: scripts, terminals, and the last release's client.

use super::*;

fn join(home: &Home, server: &Listening, flags: &str) -> Process {
    let script = home.script(&format!("{} --room den {flags}", server.address));
    script.next_frame();
    script
}

/// What it said on stderr, a line at a time.
fn complaints(mut script: Process) -> Vec<String> {
    script.send("quit");
    script.finish().err.lines().map(String::from).collect()
}

#[test]
fn scripts_play_a_match_in_teams_and_its_result_outlasts_the_server() {
    let home = Home::default();
    let server = home.server("");
    let mut ada = join(
        &home,
        &server,
        "--name ada --first-to 5 --private --size 60x60 --tick-ms 400",
    );
    let mut bob = join(&home, &server, "--name bob");
    for word in ["SET mode Royale", "set first-to 1", "set teams 2", "ready"] {
        ada.send(word);
    }
    let lobby = bob.frame(|frame| player(frame, "ada")["ready"] == true);
    assert_eq!(
        lobby["match"],
        json!({"first_to": 1, "state": "lobby", "champion": null})
    );
    assert_eq!(lobby["round"]["phase"], "waiting");
    assert_eq!(player(&lobby, "ada")["owner"], true);
    assert_eq!(player(&lobby, "bob")["team"], 2);
    bob.send("respawn");
    bob.frame(|frame| frame["round"]["phase"] == "playing");
    ada.send("pause");
    bob.frame(|frame| frame["paused"] == true);
    bob.send("quit");
    bob.finish().ok();
    ada.send("resume");
    assert_eq!(
        ada.frame(is_in("done"))["match"]["champion"],
        json!(["ada"])
    );

    let list = |server: &Listening, flags: &str| {
        home.run(&format!(
            "snake-client matches --server {} {flags}",
            server.address
        ))
    };
    assert_eq!(list(&server, "--json").json(), json!([]));
    assert!(
        list(&server, "--room den")
            .ok()
            .contains("room den, royale: Team blue won")
    );
    drop(server);
    let matches = list(&home.server(""), "--json --room DEN").json();
    let expected = json!([{
        "room": "den", "mode": "royale", "ended": matches[0]["ended"], "champion": ["ada"],
        "players": [
            {"name": "ada", "team": 1, "wins": 1, "kills": 0, "fruit": matches[0]["players"][0]["fruit"], "place": 1, "points": 1},
            {"name": "bob", "team": 2, "wins": 0, "kills": 0, "fruit": matches[0]["players"][1]["fruit"], "place": 2, "points": 0},
        ],
    }]);
    assert_eq!(matches, expected);
    let ended = humantime::parse_rfc3339(matches[0]["ended"].as_str().unwrap()).unwrap();
    assert!(ended.elapsed().unwrap().as_secs() < 3600);
}

#[test]
fn each_refusal_is_a_line_on_stderr_and_chat_is_neither_logged_nor_recorded() {
    let home = Home::default();
    let server = home.server("");
    let ada = join(
        &home,
        &server,
        "--name ada --first-to 3 --colour Pink --record game",
    );
    let mut bob = join(&home, &server, "--name bob --color pink");
    let too_long = format!("say {}", "a".repeat(600));
    for word in [&too_long, "start", "team 2", "say Hello \x1b[31mAll"] {
        bob.send(word);
    }
    let heard = ada.frame(|frame| frame["chat"] != json!([]));
    assert_eq!(
        heard["chat"],
        json!([{"name": "bob", "text": "Hello [31mAll"}])
    );
    assert_eq!(player(&heard, "ada")["colour"], "pink");
    assert_eq!(heard["match"]["state"], "lobby");
    bob.frame(|frame| frame["chat"] != json!([]));
    assert_eq!(
        complaints(bob),
        [
            "pink is not to be had here, so you are green",
            "a chat line is at most 120 characters",
            "only the room's owner can do that",
            "this room has no teams",
        ]
    );
    assert_eq!(complaints(ada), [""; 0]);
    let recording = std::fs::read_to_string(home.join("game")).unwrap();
    assert!(recording.contains("bob") && !recording.contains("Hello"));
    assert!(!home.log().contains("Hello"));
}

#[test]
fn a_bad_setting_or_colour_is_one_sentence() {
    let home = Home::default();
    for (flags, words) in [
        ("--first-to 99999", "--first-to is from 1 to 20"),
        ("--first-to 21", "--first-to is from 1 to 20"),
        ("--first-to 3 --teams 5", "--teams is from 2 to 4"),
        (
            "--first-to 3 --round-secs 9",
            "--round-secs is from 10 to 600",
        ),
        ("--teams 2", "add --first-to"),
    ] {
        home.run(&format!("snake-client --json {flags}"))
            .fails(2, words);
        home.run(&format!("snake-server --bind 127.0.0.1 --port 0 {flags}"))
            .fails(2, words);
    }
    home.run("snake-client --json --colour puce")
        .fails(2, "choose from green, blue");
}

#[test]
fn an_owner_runs_a_match_from_the_keyboard_and_reads_its_result_in_the_menu() {
    let home = Home::default();
    let server = home.server("--mode royale --first-to 1 --size 60x60 --tick-ms 400");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows("Start the match now");
    let mut bob = home.script(&format!("{} --name bob", server.address));
    ada.shows("2/8 seats, 0 ready");
    ada.press("tHi there\r");
    bob.frame(|frame| frame["chat"][0]["text"] == "Hi there");
    ada.press("j\r");
    ada.shows("Round 1 starts in");
    bob.frame(|frame| frame["round"]["phase"] == "playing");

    ada.press("o");
    bob.frame(|frame| frame["paused"] == true);
    ada.press("q");
    bob.frame(|frame| frame["paused"] == false);
    let cy = home.script(&format!("{} --name cy", server.address));
    ada.shows(" cy");
    ada.press("oj\rjj\r");
    let removed = cy.finish();
    assert_eq!(removed.code, Some(1));
    assert!(removed.err.ends_with("ada has removed you from the room\n"));
    bob.send("quit");
    bob.finish().ok();
    ada.shows("Paused");
    ada.press("p");
    ada.shows("ada is the champion!");
    ada.press("qm");
    ada.shows_all(&["Match results", "royale   ada", "wins  pts"]);
}

#[test]
fn your_best_from_an_earlier_game_is_shown_while_you_play() {
    let home = Home::default();
    let flags = "--solo --name ada --wrap --size 12x12 --tick-ms 50";
    let mut script = home.script(flags);
    eat(&mut script, 1);
    script.send("quit");
    script.finish().ok();
    // A script's scores are ranked apart from a person's.
    let database = rusqlite::Connection::open(home.join("scores.db")).unwrap();
    database
        .execute("UPDATE best SET bot = 0, score = 77", [])
        .unwrap();
    client(&home, flags).shows("best 77");
}
