//! Making, listing and joining rooms.

use super::*;

#[test]
fn rooms_are_listed_unless_private_and_close_when_empty() {
    let home = Home::default();
    let server = home.server("");
    let join = |flags| {
        let script = home.script(&format!("{} {flags}", server.address));
        script.next_frame();
        script
    };
    let mut creator = join("--room Friday --mode Stone --size 10X12 --seats 1");
    let mut latecomer = join("--room FRIDAY --mode speed");
    let mut private_player = join("--room hideout --private");
    let mut solo_player = join("--solo");

    let main = json!({
        "name": "main", "mode": "classic", "rows": 20, "cols": 30, "tick_ms": 100, "wrap": false,
        "seats": 8, "players": 0, "spectators": 0,
    });
    let friday = json!({
        "name": "Friday", "mode": "stone", "rows": 10, "cols": 12, "tick_ms": 100, "wrap": false,
        "seats": 1, "players": 1, "spectators": 1,
    });
    assert_eq!(list_rooms(&home, &server), json!([main, friday]));
    let line = format!("snake-client {} rooms", server.address);
    let table = home.run(&line).ok();
    assert!(table.contains("Friday            stone    10x12    1/1"));

    creator.send("quit");
    latecomer.send("quit");
    private_player.send("quit");
    solo_player.send("quit");
    assert_eq!(creator.finish().err, "");
    assert_eq!(
        latecomer.finish().err,
        "Friday keeps its settings: stone, 10x12, seats 1, bots 0, 100 ms, walls\n\
         the room is full, so you are in line; to play now, name another with --room\n"
    );
    private_player.finish();
    solo_player.finish();
    assert_eq!(list_rooms(&home, &server), json!([main]));
}

#[test]
fn a_remote_room_has_tighter_limits_than_an_offline_one() {
    let home = Home::default();
    let server = home.server("");
    let address = &server.address;
    let remote = format!("snake-client --json {address} --room big --size 101x101");
    home.run(&remote).fails(2, "at most 100x100");
    let offline = home.script("--solo --size 250x250");
    assert_eq!(offline.next_frame()["rows"], 250);
}

#[test]
fn the_environment_gives_standing_preferences_and_flags_outrank_it() {
    let home = Home::default();
    let mut command = home.command("snake-server --bind 127.0.0.1 --port 0");
    command.env("SNAKE_PASSWORD", "sesame");
    let server = home.listen(command);
    let player_name = |flags| {
        let line = format!("snake-client --json {} --solo {flags}", server.address);
        let mut command = home.command(&line);
        command.envs([
            ("SNAKE_NAME", " Ada "),
            ("SNAKE_PASSWORD", "sesame"),
            ("SNAKE_THEME", ""),
        ]);
        let frame = Process::start(&mut command).next_frame();
        frame["snakes"][0]["name"].clone()
    };
    assert_eq!(player_name(""), "Ada");
    assert_eq!(player_name("--name bob"), "bob");
}

#[cfg(unix)]
#[test]
fn the_menu_lists_rooms_live_and_joins_watches_and_makes_them() {
    let home = Home::default();
    let server = home.server("--wrap");
    let mut ada = client(&home, &server.address);
    ada.shows("room main");
    ada.press("q");
    ada.shows(">    main");
    let _bob = home.script(&format!("{} --room attic", server.address));
    ada.shows("attic");
    ada.press("sv");
    ada.shows_all(&["room attic", "Watching"]);
    ada.press("q\r");
    ada.shows_all(&["room attic", ">"]);
    ada.press("qnquiz den\x1b[C\r");
    ada.shows_all(&["Lobby   room quiz den", "speed", "first to 3"]);
}
