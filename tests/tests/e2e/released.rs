//! Today's programs with those of each release, either way round. These are skipped unless
//! `SNAKE_RELEASED` is the folder that `.ci/build-releases` prints.

use std::{io::Read, net::TcpStream};

use super::*;

fn client_of(release: &str) -> String {
    format!("{release}/snake-client")
}

fn server_of(release: &str) -> String {
    format!("{release}/snake-server")
}

fn with_each_release(test: impl Fn(&str)) {
    if !has_releases() {
        return;
    }
    for release in RELEASES {
        println!("with {release}");
        test(release);
    }
}

/// A terminal showing the game on this server.
fn play(home: &Home, client: &str, server: &Listening, name: &str) -> Pty {
    let line = format!("{client} {} --name {name}", server.address);
    let pty = Pty::start(home.command(&line));
    pty.shows(&format!(">{name}"));
    pty
}

fn start_server(home: &Home, server: &str, flags: &str) -> Listening {
    home.listen(home.command(&format!("{server} --bind 127.0.0.1 --port 0 {flags}")))
}

/// Two keys, since one might be the way that the snake is already going.
fn steers(pty: &mut Pty, name: &str, watcher: &Process) {
    for (keys, heading) in [("\x1b[D\x1b[A", "up"), ("\x1b[C", "right")] {
        pty.press(keys);
        watcher.frame(|frame| snake(frame, name)["heading"] == heading);
    }
}

/// Every kind of request, from one release's client to another's server.
fn everything_works(client: &str, server: &str) {
    let home = Home::default();
    let server = start_server(&home, server, "--wrap --size 60x60 --seed 1");
    let address = &server.address;
    let run = |arguments: &str| home.run(&format!("{client} {arguments} --server {address}"));

    let mut ada = play(&home, client, &server, "ada");
    let watcher = home.script(&format!("{address} --spectate"));
    steers(&mut ada, "ada", &watcher);

    let room = "--room den --mode stone --size 12x12 --tick-ms 50 --wrap";
    let line = format!("{client} {address} --json --name bob {room}");
    let mut bob = Process::start(&mut home.command(&line));
    let frame = eat(&mut bob, 1);
    assert_eq!(frame["stones"].as_array().unwrap().len(), 2);
    let den = json!({
        "name": "den", "mode": "stone", "rows": 12, "cols": 12, "tick_ms": 50, "wrap": true,
        "seats": 8, "players": 1, "spectators": 0,
    });
    assert_eq!(run("rooms --json").json()[1], den);
    bob.send("quit");
    bob.finish().ok();
    assert!(
        run("scores")
            .ok()
            .contains("stone, shared, 12x12, 50 ms, wrap\n  1  bob")
    );

    run("newgame --mode stone").ok();
    let moved = run("play --move up --json").json();
    assert_eq!(moved["snakes"][0]["body"][0], json!([11, 4]));
    let too_big = format!("{client} {address} --json --room big --size 101x101");
    home.run(&too_big).fails(2, "at most 100x100");

    ada.press("\x03");
    assert_eq!(ada.exit_code(), 0);
    watcher.frame(|frame| frame["players"] == json!([]));
}

#[test]
fn an_old_client_works_with_the_new_server() {
    with_each_release(|release| everything_works(&client_of(release), "snake-server"));
}

#[test]
fn the_first_client_plays_feast_and_trail_on_a_map() {
    if !has_releases() {
        return;
    }
    let client = client_of(FIRST_RELEASE);
    for mode in ["feast", "trail"] {
        let home = Home::default();
        let server = home.server(&format!("--mode {mode} --map cross --bots 2"));
        let line = format!("{client} {} --json --name ada", server.address);
        let mut ada = Process::start(&mut home.command(&line));
        let frame = ada.frame(|frame| !snake(frame, "ada").is_null());
        assert_eq!(frame["stones"].as_array().unwrap().len(), 44);
        ada.send("up");
        ada.frame(|frame| {
            frame["deaths"]
                .as_array()
                .unwrap()
                .iter()
                .any(|death| death["name"] == "ada")
        });
    }
}

#[test]
fn the_new_client_works_with_an_old_server() {
    if has_releases() {
        everything_works("snake-client", &server_of(LAST_RELEASE));
    }
}

/// One client makes a room and changes it, and both play a match there to its end.
fn a_match_is_played(server: &str, owner: &str, guest: &str) {
    let home = Home::default();
    let server = start_server(&home, server, "");
    let address = &server.address;
    let join = |client: &str, flags: &str| {
        let line = format!("{client} {address} --json --room den {flags}");
        let script = Process::start(&mut home.command(&line));
        script.next_frame();
        script
    };
    let mut ada = join(owner, "--name ada --first-to 5 --tick-ms 50");
    let mut bob = join(guest, "--name bob");
    for word in ["set mode trail", "set first-to 1", "say good luck"] {
        ada.send(word);
    }
    let lobby = bob.frame(|frame| frame["chat"][0]["text"] == "good luck");
    assert_eq!(lobby["mode"], "trail");
    ada.send("ready");
    bob.send("ready");

    let mut stdin = ada.child.stdin.take().unwrap();
    let last = ada.frame(|frame| {
        // If neither steered, every round could be a draw.
        if let Some(direction) = turn_at_the_wall(frame, "ada") {
            writeln!(stdin, "{direction}").unwrap();
        }
        frame["match"]["state"] == "done"
    });
    let champion = &last["match"]["champion"];
    assert_eq!(champion.as_array().unwrap().len(), 1);
    bob.frame(|frame| frame["match"]["champion"] == *champion);
    for client in [owner, guest] {
        let listed = home.run(&format!("{client} matches --json --server {address}"));
        assert_eq!(listed.json()[0]["champion"], *champion);
    }
}

/// To the right, if a wall is near.
fn turn_at_the_wall(frame: &Value, name: &str) -> Option<&'static str> {
    let snake = snake(frame, name);
    let Point { x, y } = Point::from_json(&snake["body"][0]);
    match snake["heading"].as_str()? {
        "up" if y < 3 => Some("right"),
        "right" if x > 26 => Some("down"),
        "down" if y > 16 => Some("left"),
        "left" if x < 3 => Some("up"),
        _ => None,
    }
}

#[test]
fn the_last_releases_client_runs_a_match_on_the_new_server() {
    if has_releases() {
        a_match_is_played("snake-server", &client_of(LAST_RELEASE), "snake-client");
    }
}

#[test]
fn the_new_client_runs_a_match_on_the_last_releases_server() {
    if has_releases() {
        let client = client_of(LAST_RELEASE);
        a_match_is_played(&server_of(LAST_RELEASE), "snake-client", &client);
    }
}

#[test]
fn an_old_door_works_with_the_new_server() {
    with_each_release(|release| a_door_works(&format!("{release}/snake-ssh"), "snake-server"));
}

fn a_door_works(door: &str, server: &str) {
    let home = Home::default();
    if !home.has("ssh") {
        return;
    }
    let server = start_server(&home, server, "--wrap --size 60x60 --password sesame");
    let address = &server.address;
    let door = start_server(&home, door, address);
    let mut ada = Pty::start(home.ssh(&door.address, "ada@127.0.0.1"));
    ada.shows("password:");
    ada.press("sesame\r");
    ada.shows(">ada");
    let watcher = home.script(&format!("{address} --spectate --password sesame"));
    steers(&mut ada, "ada", &watcher);
    ada.press("q");
    ada.shows(">    main");
}

#[test]
fn old_and_new_clients_share_a_room_and_follow_it_through_an_upgrade() {
    if has_releases() {
        clients_follow_an_upgrade_from(LAST_RELEASE);
    }
}

fn clients_follow_an_upgrade_from(release: &str) {
    let home = Home::default();
    let server = start_server(&home, &server_of(release), "--wrap --size 60x60");
    let old = play(&home, &client_of(release), &server, "old");
    let new = play(&home, "snake-client", &server, "new");
    old.shows(" new ");
    new.shows(" old ");

    let port = server.port().to_owned();
    signal(server.process.child.id(), "TERM");
    server.process.finish().ok();
    old.shows("Reconnecting");
    new.shows("Reconnecting");
    let upgraded = format!("snake-server --bind 127.0.0.1 --port {port} --wrap --mode stone");
    let _server = home.listen(home.command(&upgraded));
    old.shows_all(&["stone", ">old", " new "]);
    new.shows_all(&["stone", ">new", " old "]);
}

#[test]
fn with_the_last_releases_flags_the_arena_plays_its_games_and_prints_its_json() {
    if !has_releases() {
        return;
    }
    let home = Home::default();
    for flags in [
        "easy normal hard --games 6",
        "easy normal hard hard --games 12 --seats 2 --size 11x11",
        "normal hard --games 2 --mode feast --map rooms --round-secs 30",
        "easy hard normal --games 6 --mode trail --wrap --seed 40",
        "easy normal --games 4 --mode stone --seats 1 --round-secs 30",
    ] {
        let old = home
            .run(&format!("{LAST_RELEASE}/snake-arena play --json {flags}"))
            .json();
        let new = home.run(&format!("snake-arena play --json {flags}")).json();
        assert_eq!(with_only_the_fields_of(&old, &new), old, "{flags}");
    }
}

fn with_only_the_fields_of(old: &Value, new: &Value) -> Value {
    match (old, new) {
        (Value::Object(fields), _) => {
            let kept = |(name, old): (&String, _)| {
                (name.clone(), with_only_the_fields_of(old, &new[name]))
            };
            fields.iter().map(kept).collect()
        }
        (Value::Array(old), Value::Array(new)) => new
            .iter()
            .map(|item| with_only_the_fields_of(&old[0], item))
            .collect(),
        _ => new.clone(),
    }
}

/// Or the tests above could pass with two copies of today's programs.
#[test]
fn the_first_server_is_one_that_refuses_version_2() {
    if !has_releases() {
        return;
    }
    let home = Home::default();
    let server = start_server(&home, &server_of(FIRST_RELEASE), "");
    let mut stream = TcpStream::connect(&server.address).unwrap();
    stream.write_all(b"\0\0\0\x06SNAK\0\x02").unwrap();
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply).unwrap();
    assert!(reply[4..].starts_with(b"SNAK\0\x01the server speaks version 1"));
}
