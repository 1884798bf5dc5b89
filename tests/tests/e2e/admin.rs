//! `snake-server admin`, on a server that is running.

use std::{fs, os::unix::fs::PermissionsExt};

use super::*;

fn join(home: &Home, server: &Listening, flags: &str) -> Process {
    let script = home.script(&format!("{} {flags}", server.address));
    script.next_frame();
    script
}

fn names_in_scores(home: &Home, flags: &str) -> Vec<String> {
    let tables = home.run(&format!("snake-client scores {flags}")).ok();
    let rows = tables.lines().filter(|line| line.starts_with("  "));
    rows.map(|row| row.split_whitespace().nth(1).unwrap().to_owned())
        .collect()
}

fn score_a_point(home: &Home, server: &Listening, name: &str) {
    let flags = format!("--name {name} --room {name} --size 8x8 --tick-ms 50");
    let mut player = join(home, server, &flags);
    eat(&mut player, 1);
    player.send("quit");
    player.finish().ok();
}

#[test]
fn who_lists_everyone_with_their_door_and_say_reaches_every_room() {
    let home = Home::default();
    if !home.has("ssh") {
        return;
    }
    let server = home.server("--wrap --ssh-port 0 --no-chat");
    let door = server.announced("ssh on ");
    assert_eq!(admin(&home, "who").ok(), "Nobody is here.\n");
    let ada = Pty::start(home.ssh(&door, "ada@127.0.0.1"));
    ada.shows(">ada");
    let bob = join(&home, &server, "--name bob --room den --private");
    let _eve = join(&home, &server, "--name eve --spectate");

    let row = |name, room, role, via| json!({"name": name, "room": room, "role": role, "address": "127.0.0.1", "via": via, "encrypted": true});
    let expected = json!([
        row("bob", "den", "bot", "tcp"),
        row("ada", "main", "player", "ssh"),
        row("eve", "main", "spectator", "tcp"),
    ]);
    assert_eq!(admin(&home, "who --json").json(), expected);
    assert_eq!(admin(&home, "who").ok().lines().count(), 4);

    assert_eq!(admin(&home, "say pizza is here").ok(), "Said in 2 rooms.\n");
    ada.shows_all(&["The host says:", "pizza is here"]);
    let frame = bob.frame(|frame| frame["chat"][0]["text"] == "pizza is here");
    assert_eq!(frame["chat"][0]["host"], true);
    admin(&home, &format!("say {}", "x".repeat(121))).fails(2, "120");
}

#[test]
fn one_who_is_kicked_is_told_and_stays_away_but_may_come_back() {
    let home = Home::default();
    let server = home.server("--wrap");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows(">ada");
    let bob = join(&home, &server, "--name bob --room den");

    admin(&home, "kick nobody").fails(1, "nobody called nobody is here");
    assert_eq!(admin(&home, "kick ADA").ok(), "Removed ada from main.\n");
    ada.shows("the host has removed you");
    assert_eq!(
        admin(&home, "who --json").json().as_array().unwrap().len(),
        1
    );
    ada.press("\x03");
    ada.exit_code();

    let _alone = join(&home, &server, "--solo --wrap");
    admin(&home, "close solo").fails(1, "no shared room called solo");
    admin(&home, "close attic").fails(1, "no shared room called attic");
    assert_eq!(
        admin(&home, "close Den --json").json()["removed"][0]["name"],
        "bob"
    );
    bob.finish().fails(1, "the host has closed this room");
    join(&home, &server, "--name ada");
}

#[test]
fn a_ban_covers_every_door_and_outlasts_a_restart() {
    let home = Home::default();
    let server = home.server("--wrap");
    let eve = join(&home, &server, "--name eve");
    let _neighbours = ["ann", "zoe"].map(|name| join(&home, &server, &format!("--name {name}")));
    admin(&home, "ban 10.0.0.0/8").fails(2, "give one address");
    let said = admin(&home, "ban eve").ok();
    assert!(
        said.starts_with(
            "Banned 127.0.0.1.
Removed ann from main.
"
        ),
        "{said}"
    );
    assert!(said.contains("That is this machine"), "{said}");
    eve.finish().fails(1, "banned");
    admin(&home, "ban 127.0.0.1").ok();
    admin(&home, "ban 2001:DB8::7").ok();
    drop(server);

    let server = home.server("--ssh-port 0");
    let bans = json!([
        {"address": "127.0.0.1", "name": "eve", "until": null},
        {"address": "2001:db8::", "name": null, "until": null}
    ]);
    assert_eq!(admin(&home, "bans --json").json(), bans);
    let rooms = format!("snake-client rooms --server {}", server.address);
    home.run(&rooms).fails(1, "banned");
    if home.has("ssh") {
        Pty::start(home.ssh(&server.announced("ssh on "), "eve@127.0.0.1")).shows("banned");
    }

    admin(&home, "unban 192.0.2.1").fails(1, "is not banned");
    admin(&home, "unban 127.0.0.1").ok();
    home.run(&rooms).ok();
    drop(server);
    let _server = home.server("");
    assert_eq!(admin(&home, "bans --json").json(), json!([bans[1]]));
}

#[test]
fn forget_takes_one_name_off_the_tables_and_a_backup_restores_it() {
    let home = Home::default();
    let server = home.server("--wrap");
    let _playing = join(&home, &server, "--name cy");
    score_a_point(&home, &server, "ada");
    score_a_point(&home, &server, "eve");
    let on_server = format!("--server {}", server.address);
    wait_until(
        || names_in_scores(&home, &on_server).len() == 2,
        || home.log(),
    );

    fs::create_dir(home.join("restored")).unwrap();
    admin(&home, "backup restored/scores.db").ok();
    admin(&home, "backup restored/scores.db").fails(1, "already exists");
    admin(&home, "backup nowhere/scores.db").fails(1, "there is no folder");
    admin(&home, "backup nowhere/").fails(1, "names a folder");
    assert_eq!(
        admin(&home, "forget EVE --json").json(),
        json!({"scores": 1, "matches": 0})
    );
    wait_until(
        || names_in_scores(&home, &on_server) == ["ada"],
        || home.log(),
    );

    let restored = home.server("--data-dir restored");
    let mut names = names_in_scores(&home, &format!("--server {}", restored.address));
    names.sort();
    assert_eq!(names, ["ada", "eve"]);
    drop(server);
    admin(&home, "backup stopped.db").ok();
}

#[test]
fn whoever_lacks_the_data_folder_is_refused_even_on_loopback() {
    let home = Home::default();
    let server = home.server("--wrap");
    let _ada = join(&home, &server, "--name ada");
    let file = format!("admin/{}.json", server.port());
    let mode = fs::metadata(home.join(&file)).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);

    let stranger = Home::default();
    admin(&stranger, "kick ada").fails(1, "no server is running with its data in");
    admin(&stranger, "backup stolen.db").fails(1, "no server is running");
    let mut access: Value = serde_json::from_slice(&fs::read(home.join(&file)).unwrap()).unwrap();
    access["token"] = json!(vec![0; 16]);
    fs::create_dir(stranger.join("admin")).unwrap();
    fs::write(stranger.join(&file), access.to_string()).unwrap();
    admin(&stranger, "kick ada").fails(1, "not this server's");
    assert_eq!(admin(&home, "who --json").json()[0]["name"], "ada");
}

#[test]
fn servers_that_share_a_folder_are_told_apart_by_port() {
    let home = Home::default();
    let first = home.server("--wrap");
    let second = home.server("");
    let _ada = join(&home, &first, "--name ada");
    admin(&home, "who").fails(1, "choose one with --port");
    assert_eq!(
        admin(&home, &format!("who --json --port {}", second.port())).json(),
        json!([])
    );

    let port_first = format!("snake-server --port {} admin kick ada", second.port());
    home.run(&port_first).fails(1, "nobody called ada");

    let file = home.join(&format!("admin/{}.json", second.port()));
    signal(second.process.child.id(), "TERM");
    second.process.finish().ok();
    assert!(!file.exists());
    assert_eq!(admin(&home, "who --json").json()[0]["name"], "ada");
}
