//! More people than seats, a hall, and keeping order among strangers.

use super::*;

/// With a board of 4x8, `main` has two seats without being told so.
fn full_server(home: &Home, flags: &str) -> (Listening, [Process; 2]) {
    let server = home.server(&format!("--size 4x8 --wrap --tick-ms 50 {flags}"));
    let scripts = ["one", "two"].map(|name| {
        let script = home.script(&format!("{} --name {name} --room main", server.address));
        script.next_frame();
        script
    });
    (server, scripts)
}

#[test]
fn a_person_who_names_no_room_plays_at_once_and_can_bring_a_friend() {
    let home = Home::default();
    let (server, _scripts) = full_server(&home, "");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows_all(&["main is full, so you are in main-2", "room main-2"]);
    ada.press("i");
    ada.shows("--room main-2");
    let friend = home.script(&format!("{} --name bob --room main-2", server.address));
    friend.frame(|frame| !player(frame, "ada").is_null() && !player(frame, "bob").is_null());

    let both = format!("{} --name cy --player-2 dee", server.address);
    client(&home, &both).shows_all(&["room main-3", ">cy", ">dee"]);
}

#[test]
fn a_friend_who_is_invited_to_a_full_copy_is_offered_a_seat_in_another() {
    let home = Home::default();
    let (server, _scripts) = full_server(&home, "--web-port 0");
    let in_copy = |name| format!("{} --name {name} --room main-2", server.address);
    let _others = ["cy", "dee"].map(|name| {
        let script = home.script(&in_copy(name));
        script.next_frame();
        script
    });
    let mut ada = client(&home, &in_copy("ada"));
    ada.shows_all(&["number 1 in line", "f find a seat"]);
    ada.press("f");
    ada.shows_all(&["room main-3", ">ada"]);

    if let Some(mut phone) = snake_tests::browser::Browser::start() {
        phone.join(&server.announced("web on "), "main-2", "bob");
        phone.tap("Find a seat");
        ada.shows("bob");
        phone.finish();
    }
}

#[test]
fn a_visitor_over_ssh_overflows_too() {
    let home = Home::default();
    if home.has("ssh") {
        let (server, _scripts) = full_server(&home, "--ssh-port 0");
        Pty::start(home.ssh(&server.announced("ssh on "), "ada@127.0.0.1")).shows("room main-2");
    }
}

#[test]
fn overflow_is_off_where_the_host_has_chosen_seats_or_matches() {
    for (flags, expected) in [
        ("--seats 2", "number 1 in line"),
        ("--first-to 3", "number 1 in line"),
        ("--overflow OFF", "number 1 in line"),
        ("--seats 2 --overflow on", "main-2"),
    ] {
        let home = Home::default();
        let (server, _scripts) = full_server(&home, flags);
        client(&home, &server.address).shows(expected);
    }
}

#[test]
fn whoever_waits_is_told_what_else_to_do_and_can_play_bots_until_seated() {
    let home = Home::default();
    let (server, [mut first, _second]) = full_server(&home, "");
    let mut ada = client(&home, &format!("{} --name ada --room main", server.address));
    ada.shows_all(&["number 1 in line", "b play bots", "q other rooms"]);
    ada.press("b");
    ada.shows("Brawl");

    let mut script = home.script(&format!("{} --name late", server.address));
    script.frame(|frame| frame["place_in_line"] == 2);
    script.send("quit");
    assert!(script.finish().err.contains("name another with --room"));

    first.send("quit");
    ada.shows_all(&["You have a seat", "room main"]);
}

#[test]
fn a_hall_gets_a_board_and_more_seats_than_a_limit_are_refused_with_it() {
    let home = Home::default();
    let server = home.server("");
    let hall = format!("{} --room hall --seats", server.address);
    assert_eq!(
        home.script(&format!("{hall} 200")).next_frame()["cols"],
        100
    );
    for seats in [201, 1001, 99_999] {
        let line = format!(
            "snake-client {} --json --room den --seats {seats}",
            server.address
        );
        home.run(&line).fails(2, "--seats is at most 200");
    }
    home.run("snake-server --bind 127.0.0.1 --port 0 --seats 1001")
        .fails(2, "--seats is at most 1000");
}

#[test]
fn a_mute_follows_its_player_to_a_new_name_and_outlasts_a_restart() {
    let home = Home::default();
    let server = home.server("--wrap");
    let eve = home.script(&format!("{} --name eve", server.address));
    eve.next_frame();
    admin(&home, "mute nobody").fails(1, "nobody called nobody");
    admin(&home, "mute eve --for soon").fails(2, "such as");
    admin(&home, "mute eve --for 0s").fails(2, "from a second to a year");
    assert!(
        admin(&home, "mute EVE --for 2H")
            .ok()
            .starts_with("Muted eve until 2")
    );
    drop((eve, server));

    let server = home.server("--wrap");
    assert_eq!(admin(&home, "mutes --json").json()[0]["name"], "eve");
    let mut renamed = client(&home, &format!("{} --name angel", server.address));
    renamed.shows("angel");
    renamed.press("trude\r");
    renamed.shows("the host has muted you for the next");

    let listener = home.script(&format!("{} --spectate", server.address));
    listener.next_frame();
    assert_eq!(admin(&home, "unmute angel").ok(), "Unmuted eve.\n");
    admin(&home, "unmute eve").fails(1, "is not muted");
    let mut again = home.script(&format!("{} --name eve", server.address));
    again.send("say sorry");
    let heard = listener.frame(|frame| frame["chat"] != json!([]));
    assert_eq!(heard["chat"][0]["text"], "sorry");
}

#[test]
fn one_who_has_left_can_be_banned_for_a_time_with_a_warning_of_who_else_it_hits() {
    let home = Home::default();
    let server = home.server("--wrap");
    for name in ["ann", "eve"] {
        let mut script = home.script(&format!("{} --name {name}", server.address));
        script.next_frame();
        script.send("quit");
        script.finish().ok();
    }
    let rooms = format!("snake-client rooms --server {}", server.address);
    let banned = admin(&home, "ban eve --for 1h");
    assert!(banned.err.contains("also shuts out ann."), "{}", banned.err);
    home.run(&rooms).fails(1, "for the next 1h");
    assert!(admin(&home, "bans --json").json()[0]["until"].is_string());

    admin(&home, "ban 127.0.0.1 --for 1s").ok();
    wait_until(|| home.run(&rooms).err.is_empty(), || home.log());
    assert_eq!(admin(&home, "bans --json").json(), json!([]));
}

#[test]
fn a_player_can_hide_one_persons_chat() {
    let home = Home::default();
    let server = home.server("--wrap --size 20x20");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows("ada");
    let [mut eve, mut bob] =
        ["eve", "bob"].map(|name| home.script(&format!("{} --name {name}", server.address)));
    eve.send("say rude");
    ada.shows("rude");
    ada.press("x");
    ada.shows("Hide eve");
    ada.press("\r");
    ada.until(|text| !text.contains("rude"));

    eve.send("say ruder");
    eve.frame(|frame| frame["chat"][0]["text"] == "ruder");
    bob.send("say kind");
    ada.shows("kind");
    assert!(!ada.text().contains("ruder"));
    ada.press("x");
    ada.shows_all(&["Hide bob", "Show eve"]);
}

#[test]
fn a_mute_is_not_given_to_a_namesake_unawares() {
    let home = Home::default();
    let server = home.server("--wrap");
    let devices = [(); 3].map(|()| Home::default());
    let join = |device: usize, room| {
        let script =
            devices[device].script(&format!("{} --name sam --room {room}", server.address));
        script.next_frame();
        script
    };
    let mut troll = join(0, "main");
    troll.send("quit");
    troll.finish().ok();
    let _sams = [join(1, "main"), join(2, "den")];
    admin(&home, "mute sam").fails(1, "add --room and one of den, main");
    let muted = admin(&home, "mute sam --room Main");
    assert_eq!(muted.out, "Muted sam.\n");
    assert!(
        muted.err.contains("someone else, at 127.0.0.1, had it"),
        "{}",
        muted.err
    );
}

#[test]
fn an_invitation_to_a_full_main_leads_to_its_line() {
    let home = Home::default();
    let server = home.server("--wrap --seats 1 --overflow on --web-port 0");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows("room main");
    ada.press("i");
    ada.shows_all(&["--room main", "&wait", "This room is full"]);

    let mut bob = client(&home, "--name bob");
    bob.shows("Join");
    bob.press(&format!(
        "jhttp://{}/?room=main&wait\r",
        server.announced("web on ")
    ));
    bob.shows("number 1 in line");
}

#[test]
fn a_muted_players_lines_leave_every_screen() {
    let home = Home::default();
    let server = home.server("--first-to 3");
    let wall = client(&home, &format!("{} --spectate", server.address));
    wall.shows("Lobby");
    let mut eve = home.script(&format!("{} --name eve", server.address));
    eve.send("say rude");
    wall.shows("rude");
    admin(&home, "mute eve").ok();
    wall.until(|text| !text.contains("rude"));
    admin(&home, "kick eve").ok();
    wall.shows("host has removed eve");
}

#[test]
fn an_invitation_names_the_ssh_door_and_a_list_takes_its_server_as_a_game_does() {
    let home = Home::default();
    let server = home.server("--first-to 3 --ssh-port 0");
    let door = server.announced("ssh on 127.0.0.1:");
    client(&home, &server.address).shows(&format!("ssh -p {door}"));
    let rooms = home.run(&format!("snake-client rooms {} --json", server.address));
    assert_eq!(rooms.json()[0]["name"], "main");
}
