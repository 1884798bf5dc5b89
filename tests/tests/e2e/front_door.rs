//! Hosting and joining from the menu, and being alone on a server.

use std::net::TcpListener;

use snake_tests::browser::Browser;

use super::*;

const MENU: &str = "a match for friends";

fn menu(home: &Home, flags: &str) -> Pty {
    let pty = client(home, flags);
    pty.shows(MENU);
    pty
}

fn paste(pty: &mut Pty, text: &str) {
    pty.press(&format!("\x1b[200~{text}\x1b[201~"));
}

/// The word on the screen that starts so, once there is one.
fn word_starting(pty: &Pty, start: &str) -> String {
    let screen = pty.shows(start);
    let from_there = &screen[screen.find(start).unwrap()..];
    from_there.split_whitespace().next().unwrap().into()
}

fn game_address(host: &Pty) -> String {
    let screen = host.shows("snake-client 127");
    let (_, after) = screen.split_once("snake-client ").unwrap();
    after.split_whitespace().next().unwrap().into()
}

#[test]
fn one_key_hosts_a_match_that_a_pasted_link_joins_and_leaving_ends_it() {
    let [home, guests_home] = [Home::default(), Home::default()];
    let mut ada = menu(&home, "--name ada");
    ada.press("h");
    ada.shows_all(&["I am ready", "owner", "leaving ends the game", "█▀▀▀▀▀█"]);
    let link = word_starting(&ada, "http://");

    let mut bob = menu(&guests_home, "--name bob");
    bob.press("j");
    paste(&mut bob, &format!("  {link}\n"));
    bob.press("\r");
    bob.shows("I am ready");
    bob.press("r");
    ada.shows("1 ready");
    ada.press("r");
    for player in [&ada, &bob] {
        player.shows("wins");
    }
    assert!(!ada.text().contains("INFO"));

    ada.press("\x1a");
    ada.shows("Ctrl-Z would stop the game for everyone");
    ada.press("q");
    ada.shows("The match will wait for 10 minutes");
    ada.press("y");
    ada.shows(MENU);
    bob.shows_all(&[MENU, "the host has ended the game"]);
    for player in [&mut ada, &mut bob] {
        player.press("\r");
        player.shows("Brawl   score");
    }
    let log = std::fs::read_to_string(home.join("host.log")).unwrap();
    assert!(log.contains("joined") && log.contains("bob"), "{log}");
}

#[test]
fn the_flag_hosts_any_room_with_a_password_and_keeps_its_scores() {
    let home = Home::default();
    let mut ada = client(&home, "--host --mode feast --size 8x8 --password sesame");
    ada.shows("Invite others");
    let address = game_address(&ada);
    let guests_home = Home::default();
    let stranger = guests_home.run(&format!("snake-client --json {address}"));
    stranger.fails(1, "needs a password");
    let mut bob = guests_home.script(&format!("{address} --name bob --password sesame"));
    assert_eq!(eat(&mut bob, 1)["mode"], "feast");
    ada.press("\x03");
    ada.shows("Leaving ends the game for everyone");
    ada.press("\x03");
    assert_eq!(ada.exit_code(), 0);
    bob.finish().fails(1, "the host has ended the game");
    let scores = home.run("snake-client scores").ok();
    assert!(scores.contains("bob"), "{scores}{}", ada.text());
}

#[test]
fn hosting_again_has_the_last_settings_and_goes_on_with_the_match() {
    let [home, guests_home] = [Home::default(), Home::default()];
    let mut ada = menu(&home, "--name ada");
    ada.press("h");
    ada.shows("I am ready");
    while !ada.text().contains("> Mode") {
        let before = ada.text();
        ada.press("j");
        ada.until(|text| text != before);
    }
    ada.press("h");
    ada.shows("trail");
    let mut bob = guests_home.script(&format!("{} --name bob", game_address(&ada)));
    bob.send("ready");
    ada.shows("1 ready");
    ada.press("r");
    let score = |frame: &Value| {
        frame["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["wins"].clone())
            .collect::<Vec<_>>()
    };
    let before = score(&bob.frame(|frame| score(frame).contains(&json!(1))));
    ada.press("p");
    bob.frame(|frame| frame["paused"] == true);
    ada.press("\x03");
    ada.shows("Stop hosting?");
    ada.press("y");
    assert_eq!(ada.exit_code(), 0);

    let mut ada = menu(&home, "--name ada");
    ada.press("h");
    ada.shows("Paused");
    ada.press("i");
    let bob = guests_home.script(&format!("{} --name bob", game_address(&ada)));
    let frame = bob.frame(is_in("playing"));
    assert_eq!(frame["mode"], "trail");
    assert_eq!(score(&frame), before);
}

#[test]
fn a_phone_joins_a_hosted_match() {
    let Some(mut phone) = Browser::start() else {
        return;
    };
    let home = Home::default();
    let mut ada = menu(&home, "--name ada");
    ada.press("h");
    let link = word_starting(&ada, "http://");
    phone.join(link.split('/').nth(2).unwrap(), "main", "cy");
    phone.shows("2 here, 0 ready");
    ada.shows("cy");
    phone.finish();
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_listens_until_the_player_asks_to_host() {
    let ports_held_by = |pty: &Pty| {
        let files = std::fs::read_dir(format!("/proc/{}/fd", pty.pid())).unwrap();
        let targets = files.filter_map(|file| std::fs::read_link(file.ok()?.path()).ok());
        let targets: Vec<_> = targets.collect();
        let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
        let inodes = sockets
            .lines()
            .filter_map(|line| line.split_whitespace().nth(9));
        let inodes: std::collections::HashSet<&str> = inodes.collect();
        let is_held = |inode: &&str| targets.contains(&format!("socket:[{inode}]").into());
        inodes.into_iter().filter(is_held).count()
    };
    let home = Home::default();
    let mut ada = menu(&home, "");
    assert_eq!(ports_held_by(&ada), 0);
    ada.press("h");
    ada.shows("I am ready");
    wait_until(|| ports_held_by(&ada) == 2, || "no ports".into());
    ada.press("qy");
    ada.shows(MENU);
    wait_until(|| ports_held_by(&ada) == 0, || "a port is held".into());
}

#[test]
fn a_busy_port_or_a_folder_that_cannot_be_written_is_said_in_the_menu_and_the_game_goes_on() {
    let home = Home::default();
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = busy.local_addr().unwrap().port();
    std::fs::write(home.join("file"), "").unwrap();
    for (flags, why) in [
        (format!("--port {port}"), "in use"),
        (format!("--web-port {port}"), "--web-port"),
        ("--data-dir file/data".into(), "file/data"),
    ] {
        let mut ada = menu(&home, &flags);
        ada.press("h");
        ada.shows_all(&[MENU, "cannot host", why]);
        ada.press("4");
        ada.shows("Brawl   score");
    }
}

#[test]
fn join_says_what_is_at_fault_keeps_what_was_typed_and_remembers_the_server() {
    let home = Home::default();
    let server = home.server("--password sesame --wrap");
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    // That is for her own guests.
    let mut ada = menu(&home, "--name ada --password sesame");
    ada.press("j");
    for (typed, why) in [
        ("no-such-host.invalid".into(), "check the spelling"),
        ("127.0.0.1:99999".into(), "a port from 1 to 65535"),
        (closed.to_string(), "check the port"),
    ] {
        ada.press(&format!("{typed}\r"));
        ada.shows_all(&[&format!("Address  {typed}"), why]);
        ada.press("\x15");
    }
    ada.press("a b\r");
    ada.shows("HOST or HOST:PORT");
    let arguments = format!("{} --room 'the den'", server.address);
    paste(&mut ada, &format!("Join: snake-client {arguments}"));
    ada.press("\r");
    ada.shows("needs a password");
    ada.press("sesam\r");
    let screen = ada.shows_all(&["password is wrong", &arguments, "*****"]);
    assert!(!screen.contains("sesam"));
    ada.press("e\r");
    ada.shows("room the den");
    ada.press("q");
    ada.shows_all(&["Rooms on this server", "leave this server"]);
    ada.press("q");
    ada.until(|text| text.contains("q quit") && !text.contains("Rooms on this server"));

    let mut again = menu(&home, "");
    again.press("j");
    again.shows_all(&["Recent", &arguments]);
    again.press("\r");
    again.shows("needs a password");
    let saved = std::fs::read_to_string(home.join("preferences.json")).unwrap();
    assert!(!saved.contains("sesame"));
}

#[test]
fn a_name_that_is_typed_in_the_menu_is_remembered_and_a_flag_outranks_it() {
    let home = Home::default();
    let mut pty = menu(&home, "");
    pty.press("sss\r\x15  Zoë Q \r4");
    pty.shows(">Zoë Q");
    menu(&home, "").shows("Zoë Q");
    menu(&home, "--name ada").shows("Name       ada");
}

#[test]
fn someone_alone_is_told_so_and_plays_bots_until_a_friend_comes() {
    let home = Home::default();
    let server = home.server("--wrap");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows_all(&["Nobody else is", &server.address, "b play bots"]);
    ada.press("i");
    ada.shows("Invite others");
    ada.press("b");
    ada.shows_all(&["Brawl", "adder"]);
    ada.press("q");
    ada.shows("b play bots");
    ada.press("b");
    ada.shows("adder");
    let bob = client(&home, &format!("{} --name bob", server.address));
    bob.shows(" ada");
    let screen = ada.shows_all(&["room main", "bob joined"]);
    assert!(!screen.contains("Nobody else"));
}

#[test]
fn keys_that_were_meant_for_the_bots_change_nothing_in_the_lobby() {
    let home = Home::default();
    let server = home.server("--first-to 2 --tick-ms 500");
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    ada.shows("b play bots");
    ada.press("b");
    ada.shows("adder");
    let _bob = client(&home, &format!("{} --name bob", server.address));
    ada.shows("Someone has joined you");
    ada.press("sssdr");
    ada.shows_all(&["> [x] I am ready", "classic"]);
}

#[test]
fn someone_alone_on_the_page_plays_bots_until_a_friend_comes() {
    let Some(mut party) = browser::Party::start("--wrap --first-to 2") else {
        return;
    };
    let phone = &mut party.browser;
    phone.join(&party.web, "main", "cy");
    phone.shows("Nobody else is here");
    phone.tap("Play bots");
    phone.shows("adder");
    let bob = client(&party.home, &format!("{} --name bob", party.server.address));
    bob.shows("cy");
    phone.shows("2 here, 0 ready");
    party.browser.finish();
}

#[test]
fn behind_a_tunnel_loopback_can_be_given_the_limits_of_any_address() {
    let home = Home::default();
    let join = |server: &Listening| home.script(&format!("{} --spectate", server.address));
    let server = home.server("--max-per-ip 1");
    let both = [join(&server), join(&server)];
    for script in &both {
        script.next_frame();
    }

    let server = home.server("--max-per-ip 1 --limit-loopback --web-port 0");
    let first = join(&server);
    first.next_frame();
    for address in [server.address.clone(), server.announced("web on ")] {
        let second = home.run(&format!("snake-client --json {address}"));
        second.fails(1, "too many connections come from your address");
    }
}
