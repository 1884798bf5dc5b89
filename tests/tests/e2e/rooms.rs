//! Making, listing and joining rooms.

use super::*;

#[test]
fn rooms_are_listed_unless_private_and_close_when_empty() {
    let home = Home::default();
    let server = home.server("");
    let enter = |flags| {
        let script = home.script(&format!("{} {flags}", server.address));
        script.frame(|_| true);
        script
    };
    let list = || {
        home.run(&format!(
            "snake-client rooms --json --server {}",
            server.address
        ))
        .json()
    };
    let mut inside = [
        enter("--room Friday --mode Stone --size 10X12 --seats 1"),
        enter("--room FRIDAY --mode speed"),
        enter("--room hideout --private"),
        enter("--solo"),
    ];
    let room = |name, mode, rows, cols, seats, people: u8| {
        json!({"name": name, "mode": mode, "rows": rows, "cols": cols, "tick_ms": 100, "wrap": false,
               "seats": seats, "players": people, "spectators": people})
    };
    let main = room("main", "classic", 20, 30, 8, 0);
    assert_eq!(list(), json!([main, room("Friday", "stone", 10, 12, 1, 1)]));
    assert!(
        home.run(&format!("snake-client {} rooms", server.address))
            .ok()
            .contains("Friday            stone    10x12    1/1")
    );

    inside.iter_mut().for_each(|script| script.send("quit"));
    let said = inside.map(|script| script.finish().err);
    assert_eq!(
        said[..2],
        [
            "",
            "Friday keeps its settings: stone, 10x12, seats 1, bots 0, 100 ms, walls\n"
        ]
    );
    assert_eq!(list(), json!([main]));
}

#[test]
fn a_remote_room_has_tighter_limits_than_an_offline_one() {
    let home = Home::default();
    let server = home.server("");
    home.run(&format!(
        "snake-client --json {} --room big --size 101x101",
        server.address
    ))
    .fails(2, "at most 100x100");
    assert_eq!(
        home.script("--solo --size 250x250").frame(|_| true)["rows"],
        250
    );
}

#[test]
fn the_environment_gives_standing_preferences_and_flags_outrank_it() {
    let home = Home::default();
    let mut command = home.command("snake-server --bind 127.0.0.1 --port 0");
    command.env("SNAKE_PASSWORD", "sesame");
    let server = home.listen(command);
    let name = |flags| {
        let mut command = home.command(&format!(
            "snake-client --json {} --solo {flags}",
            server.address
        ));
        command.envs([
            ("SNAKE_NAME", " Ada "),
            ("SNAKE_PASSWORD", "sesame"),
            ("SNAKE_THEME", ""),
        ]);
        Process::start(&mut command).frame(|_| true)["snakes"][0]["name"].clone()
    };
    assert_eq!([name(""), name("--name bob")], ["Ada", "bob"]);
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
    ada.press("jv");
    ada.until(|text| text.contains("room attic") && text.contains("Watching"));
    ada.press("q\r");
    ada.until(|text| text.contains("room attic") && text.contains(">"));
    ada.press("qnquiz den\x1b[C\r");
    ada.shows("speed   room quiz den");
}
