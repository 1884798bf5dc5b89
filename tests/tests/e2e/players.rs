//! Player keys and standings. Each `Home` is one device, with a key of its own.

use std::{fs, os::unix::fs::PermissionsExt};

use super::*;

/// Nobody reaches a wall in the time that a test takes to end a round.
const SLOW_ROYALE: &str = "--mode royale --size 60x60 --tick-ms 400";

fn join(home: &Home, server: &Listening, flags: &str) -> Process {
    let script = home.script(&format!("{} --room den {flags}", server.address));
    script.next_frame();
    script
}

fn quit(mut script: Process) -> Outcome {
    script.send("quit");
    script.finish()
}

fn standings(home: &Home, server: &Listening, flags: &str) -> Outcome {
    home.run(&format!(
        "snake-client standings --server {} {flags}",
        server.address
    ))
}

#[test]
fn a_device_gets_back_its_seat_and_its_room_and_a_namesake_gets_neither() {
    let [host, ada_home, stranger] = [(); 3].map(|()| Home::default());
    let server = host.server("");
    let ada = join(&ada_home, &server, "--name ada --first-to 3 --record game");
    let mut bob = join(&host, &server, "--name bob");
    let id = ada.next_frame()["you"].clone();
    drop(ada);
    bob.frame(|frame| player(frame, "bob")["owner"] == true && frame["stand_in"] == true);
    let _namesake = join(&stranger, &server, "--name ada");
    for word in ["kick ada", "owner ada 2", "lock"] {
        bob.send(word);
    }
    bob.frame(|frame| frame["locked"] == true);

    let mut ada = join(&ada_home, &server, "--name ADA");
    let frame = ada.next_frame();
    assert_eq!(frame["you"], id);
    assert_eq!(player(&frame, "ada")["owner"], true);
    ada.send("owner nobody");
    ada.send("Owner  BOB");
    bob.frame(|frame| {
        player(frame, "bob")["owner"] == true
            && frame["stand_in"] == false
            && player(frame, "ada")["away"] == false
    });
    let printed = quit(ada);
    assert!(printed.err.contains("no player here is called nobody"));
    assert_eq!(
        quit(bob).err.lines().collect::<Vec<_>>(),
        [
            "you have the controls, because ada is away",
            "ada owns the room, and you only stand in for them",
            "you only stand in for the owner, so you cannot hand the room over",
            "ada has the controls, because they own the room",
            "ada has handed the room to bob",
            "you have the controls, because you own the room",
        ]
    );

    let key_file = ada_home.join("player.key");
    assert_eq!(
        fs::metadata(&key_file).unwrap().permissions().mode() & 0o777,
        0o600
    );
    let key = fs::read_to_string(key_file).unwrap();
    let recording = fs::read_to_string(ada_home.join("game")).unwrap();
    for text in [printed.out, recording, host.log()] {
        assert!(!text.contains(key.trim()) && !text.contains("deed"));
    }
}

#[test]
fn a_key_file_that_is_damaged_or_cannot_be_made_costs_only_a_warning() {
    let home = Home::default();
    let server = home.server("");
    fs::write(home.join("player.key"), "oops").unwrap();
    let outcome = quit(join(&home, &server, ""));
    assert!(outcome.err.contains("player.key is damaged"), "{outcome:?}");
    outcome.ok();
    client(&home, &server.address).shows("player.key is damaged");
    assert_eq!(fs::read_to_string(home.join("player.key")).unwrap(), "oops");

    fs::create_dir_all(home.join("other/player.key")).unwrap();
    let outcome = quit(join(&home, &server, "--data-dir other"));
    assert!(outcome.err.contains("cannot read"), "{outcome:?}");
    outcome.ok();
}

#[test]
fn a_match_gives_points_and_standings_that_outlast_the_server() {
    let home = Home::default();
    let server = home.server("");
    let mut ada = join(
        &home,
        &server,
        &format!("--name ada --private --first-to 1 {SLOW_ROYALE}"),
    );
    let [bob, cy] = ["bob", "cy"].map(|name| join(&home, &server, &format!("--name {name}")));
    let wall = client(&home, &format!("{} --room den --spectate", server.address));
    ada.send("start");
    ada.frame(|frame| frame["round"]["phase"] == "playing");
    quit(cy);
    ada.frame(|frame| player(frame, "cy").is_null());
    ada.next_frame();
    quit(bob);
    assert_eq!(player(&ada.frame(is_in("done")), "ada")["points"], 2);
    wall.shows_all(&["ada is the champion!", "ada leads today"]);
    ada.send("end");
    wall.shows_all(&["Lobby", "ada leads today", "30 days"]);

    drop(server);
    let server = home.server("");
    assert_eq!(standings(&home, &server, "--json").json(), json!([]));
    let rows = standings(&home, &server, "--json --room DEN --since 12H").json();
    let row = |rank: usize, name, points, won| {
        let rating = &rows[rank - 1]["rating"];
        json!({"rank": rank, "name": name, "points": points, "matches": 1, "won": won, "rating": rating})
    };
    assert_eq!(
        rows,
        json!([row(1, "ada", 2, 1), row(2, "bob", 1, 0), row(3, "cy", 0, 0)])
    );
    assert!(rows[0]["rating"].as_i64() > Some(1500) && rows[2]["rating"].as_i64() < Some(1500));
    for since in ["7", "soon", "-1d", "1e99d"] {
        standings(&home, &server, &format!("--since={since}")).fails(2, "such as 90m, 12h, 7d");
    }

    home.run("snake-server admin forget bob").ok();
    let table = standings(&home, &server, "--room den").ok();
    assert!(table.contains("2 cy") && !table.contains("bob"), "{table}");
}

#[test]
fn matches_from_before_places_go_by_wins_and_their_bots_are_left_out() {
    let home = Home::default();
    fs::copy(fixture("1a827cc/scores.db"), home.join("scores.db")).unwrap();
    let server = home.server("");
    let line = format!(
        "snake-client matches --json --room den --server {}",
        server.address
    );
    let matches = home.run(&line).json();
    let players = matches[0]["players"].as_array().unwrap().iter();
    let places: Vec<Value> = players
        .map(|one| json!([one["name"], one["place"], one["points"]]))
        .collect();
    assert_eq!(
        json!(places),
        json!([["ada", 1, 0], ["adder", 2, 0], ["蛇", 2, 0]])
    );

    let rows = standings(&home, &server, "--json --room den").json();
    assert_eq!(
        [&rows[0]["name"], &rows[1]["name"], &rows[2]],
        [&json!("ada"), &json!("蛇"), &Value::Null]
    );
    assert!(rows[0]["rating"].as_i64() > rows[1]["rating"].as_i64());
    assert_eq!(
        standings(&home, &server, "--json --since 1s").json(),
        json!([])
    );

    let mut terminal = client(&home, &server.address);
    terminal.shows("room main");
    terminal.press("qt");
    terminal.shows_all(&["Standings", "all time", "Zoë", "rating"]);
}

#[test]
fn a_match_outlives_a_kill_though_a_stranger_comes_first_and_its_owner_last() {
    let [host, ada_home, bob_home, stranger] = [(); 4].map(|()| Home::default());
    let server = host.server("");
    let flags = "--name ada --private --mode trail --first-to 2";
    let mut ada = join(&ada_home, &server, flags);
    let mut bob = join(&bob_home, &server, "--name bob");
    ada.send("ready");
    bob.send("ready");
    let wins = |frame: &Value| ["ada", "bob"].map(|name| player(frame, name)["wins"].clone());
    let before = wins(&bob.frame(|frame| wins(frame).contains(&json!(1))));
    ada.send("pause");
    let database = rusqlite::Connection::open(host.join("scores.db")).unwrap();
    let record = || database.query_row("SELECT record FROM room_match", [], |row| row.get(0));
    let record = || record().unwrap_or(String::new());
    wait_until(|| record().contains(r#""paused_by":"ada""#), record);

    let port = server.port().to_owned();
    drop(server);
    drop([ada, bob]);
    let server = host.listen(host.command(&format!("snake-server --bind 127.0.0.1 --port {port}")));
    let early = stranger.script(&format!(
        "{} --room den --name ada --mode classic",
        server.address
    ));
    assert_eq!(player(&early.next_frame(), "ada 2")["wins"], 0);
    assert_eq!(list_rooms(&host, &server).as_array().unwrap().len(), 1);
    quit(early);
    let bob = join(&bob_home, &server, "--name bob");
    let mut ada = join(&ada_home, &server, "--name ada");
    let frame = bob.frame(|frame| player(frame, "ada")["owner"] == true);
    assert_eq!(wins(&frame), before);
    ada.send("resume");
    let done = bob.frame(is_in("done"));

    let mut rows = Value::Null;
    let is_counted = || {
        rows = standings(&host, &server, "--json --room den").json();
        rows[0]["matches"] == 1
    };
    wait_until(is_counted, || "the match was not counted".into());
    for row in rows.as_array().unwrap() {
        assert_eq!(
            row["points"],
            player(&done, row["name"].as_str().unwrap())["wins"]
        );
    }
}

#[test]
fn a_terminal_and_a_phone_are_asked_before_they_take_a_name_that_has_points() {
    let Some(mut phone) = snake_tests::browser::Browser::start() else {
        return;
    };
    let [host, first_device, second_device] = [(); 3].map(|()| Home::default());
    let server = host.server("--web-port 0");
    let mut players = [
        join(
            &first_device,
            &server,
            "--name ben --mode trail --first-to 1",
        ),
        join(&host, &server, "--name ann"),
    ];
    for script in &mut players {
        script.send("ready");
    }
    let done = players[0].frame(is_in("done"));
    let winner = done["match"]["champion"][0].as_str().unwrap();
    for script in players {
        quit(script);
    }
    let question = format!("Are you the {winner} who played earlier?");

    let mut terminal = client(
        &second_device,
        &format!("{} --room den --name {winner}", server.address),
    );
    terminal.shows(&question);
    terminal.press("\rn");
    terminal.shows(&format!(">  {winner} 2"));
    phone.join(&server.announced("web on "), "den", winner);
    phone.shows(&question);
    phone.tap("Yes, that was me");
    phone.shows("2 here, 0 ready");
    terminal
        .until(|text| text.matches(winner).count() > text.matches(&format!("{winner} 2")).count());
    phone.finish();
}
