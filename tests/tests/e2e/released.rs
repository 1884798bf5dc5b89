//! Today's programs with those of the last release, which speak only version 1 of the protocol.
//! These are skipped unless `SNAKE_RELEASED` is the folder that `.ci/build-last-release` prints.

use std::{io::Read, net::TcpStream};

use super::*;

const OLD_CLIENT: &str = "released/snake-client";
const OLD_SERVER: &str = "released/snake-server";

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
fn the_old_client_works_with_the_new_server() {
    if has_release() {
        everything_works(OLD_CLIENT, "snake-server");
    }
}

#[test]
fn the_old_client_plays_feast_and_trail_on_a_map() {
    if !has_release() {
        return;
    }
    for mode in ["feast", "trail"] {
        let home = Home::default();
        let server = home.server(&format!("--mode {mode} --map cross --bots 2"));
        let line = format!("{OLD_CLIENT} {} --json --name ada", server.address);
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
fn the_new_client_works_with_the_old_server() {
    if has_release() {
        everything_works("snake-client", OLD_SERVER);
    }
}

#[test]
fn the_old_door_works_with_the_new_server() {
    let home = Home::default();
    if !has_release() || !home.has("ssh") {
        return;
    }
    let server = home.server("--wrap --size 60x60 --password sesame");
    let address = &server.address;
    let door = start_server(&home, "released/snake-ssh", address);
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
    if !has_release() {
        return;
    }
    let home = Home::default();
    let server = start_server(&home, OLD_SERVER, "--wrap --size 60x60");
    let old = play(&home, OLD_CLIENT, &server, "old");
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

/// Or the tests above could pass with two copies of today's programs.
#[test]
fn the_old_server_is_one_that_refuses_version_2() {
    if !has_release() {
        return;
    }
    let home = Home::default();
    let server = start_server(&home, OLD_SERVER, "");
    let mut stream = TcpStream::connect(&server.address).unwrap();
    stream.write_all(b"\0\0\0\x06SNAK\0\x02").unwrap();
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply).unwrap();
    assert!(reply[4..].starts_with(b"SNAK\0\x01the server speaks version 1"));
}
