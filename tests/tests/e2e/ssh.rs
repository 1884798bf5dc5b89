//! The SSH door, with the real OpenSSH client.

use std::os::unix::fs::PermissionsExt;

use super::*;

struct House {
    server: Listening,
    door: Listening,
    home: Home,
}

/// None if there is no `ssh` to visit it with.
fn house(server_flags: &str, door_flags: &str) -> Option<House> {
    let home = Some(Home::default()).filter(|home| home.has("ssh"))?;
    let server = home.server(server_flags);
    Some(House {
        door: home.door(&server, door_flags),
        server,
        home,
    })
}

impl House {
    fn visit(&self, rest: &str) -> Pty {
        Pty::start(self.home.ssh(&self.door, rest))
    }

    fn run(&self, rest: &str) -> Outcome {
        Outcome::of(&mut self.home.ssh(&self.door, rest))
    }

    fn watch(&self, flags: &str) -> Process {
        self.home
            .script(&format!("{} --spectate {flags}", self.server.address))
    }
}

#[test]
fn a_visitor_plays_under_their_user_name_with_arrows_esc_resize_and_ctrl_c() {
    let Some(house) = house("--wrap", "") else {
        return;
    };
    let (watcher, mut ada) = (house.watch(""), house.visit("ada@127.0.0.1"));
    ada.shows(">ada");
    for (keys, heading) in [("\x1b[A", "up"), ("\x1b[D\x1b[B", "down")] {
        ada.press(keys);
        watcher.frame(|frame| snake(frame, "ada")["heading"] == heading);
    }
    ada.resize(50, 12);
    ada.shows("z map");
    ada.resize(80, 24);
    ada.press("\x1b");
    ada.shows("Rooms on this server");
    watcher.frame(|frame| frame["players"] == json!([]));
    ada.press(&"x".repeat(5000));
    ada.press("\x03");
    assert_eq!(ada.exit_code(), 0);
}

#[test]
fn options_and_colour_are_each_visitors_own() {
    let Some(house) = house("", "") else { return };
    let plain =
        house.visit("-t -o SetEnv=NO_COLOR=1 ada@127.0.0.1 -- --room friday --wrap --keys zqsd");
    plain.until(|text| text.contains("room friday") && text.contains("zqsd"));
    let bright = house.visit("-t bob@127.0.0.1 -- --room Friday --spectate --theme ascii");
    bright.until(|text| text.contains("Watching") && text.contains("ada") && text.contains('&'));
    let coloured = |pty: &Pty| pty.screen().contents_formatted().contains("38;5");
    assert!(coloured(&bright) && !coloured(&plain));
}

#[test]
fn it_is_a_game_and_nothing_else() {
    let Some(house) = house("", "") else { return };
    house.run("127.0.0.1").fails(1, "add -t");
    for command in [
        "ls",
        "-- --record file",
        "-- --data-dir .",
        "-- 127.0.0.1:1",
        "-- newgame",
        "scp -t .",
    ] {
        house
            .run(&format!("-tt 127.0.0.1 {command}"))
            .fails(2, "unexpected argument");
    }
    house
        .run("-s 127.0.0.1 sftp")
        .fails(255, "subsystem request failed");
    assert!(
        house
            .run(&format!("-W {} 127.0.0.1", house.server.address))
            .err
            .contains("stdio forwarding failed")
    );
    house
        .run(&format!(
            "-o ExitOnForwardFailure=yes -N -R 0:{} 127.0.0.1",
            house.server.address
        ))
        .fails(255, "forwarding failed");
    assert!(house.run("127.0.0.1 -- --help").ok().contains("--spectate"));
}

#[test]
fn ssh_asks_for_the_servers_password() {
    let Some(house) = house("--password sesame", "") else {
        return;
    };
    let mut ada = house.visit("ada@127.0.0.1");
    ada.shows("password:");
    ada.press("sesamo\r");
    ada.until(|text| text.matches("password:").count() == 2);
    ada.press("sesame\r");
    ada.shows(">ada");
    assert!(!house.home.log().contains("sesam"));
}

#[test]
fn the_host_key_is_private_printed_and_kept_and_a_stopping_door_restores_terminals() {
    let Some(House { server, door, home }) = house("", "") else {
        return;
    };
    let mut ada = Pty::start(home.ssh(&door, "ada@127.0.0.1"));
    ada.shows(">ada");
    signal(door.process.child.id(), "TERM");
    let fingerprint = door
        .process
        .finish()
        .ok()
        .lines()
        .last()
        .unwrap()
        .replace("host key: ", "");
    assert_eq!(ada.exit_code(), 1);
    ada.shows("closed the SSH door");

    assert!(
        home.run("ssh-keygen -l -f known_hosts")
            .ok()
            .contains(&fingerprint)
    );
    assert_eq!(
        home.join("ssh_host_ed25519_key")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    let again = home.door(&server, "");
    assert!([again.process.line(), again.process.line()][1].ends_with(&fingerprint));
}

#[test]
fn a_visitor_is_told_if_the_server_is_down() {
    let Some(House { server, door, home }) = house("", "") else {
        return;
    };
    drop(server);
    Outcome::of(&mut home.ssh(&door, "-tt 127.0.0.1")).fails(1, "not answering; tell the host");
}

#[test]
fn a_stalled_visitor_and_a_huge_window_hold_up_nobody_and_the_door_has_a_cap() {
    let Some(house) = house("--wrap --tick-ms 20", "--max-clients 2") else {
        return;
    };
    let (stalled, ada) = (house.visit("eve@127.0.0.1"), house.visit("ada@127.0.0.1"));
    stalled.shows(">eve");
    ada.shows(">ada");
    assert_eq!(house.run("127.0.0.1").code, Some(255));
    stalled.resize(1000, 400);
    stalled.until(|text| {
        text.lines()
            .nth(28)
            .is_some_and(|row| row.contains("room main"))
    });
    signal(stalled.pid(), "STOP");
    let before = ada.reads().len();
    eventually(|| {
        (ada.reads().len() > before + 50)
            .then_some(())
            .ok_or("ada's game has stopped".into())
    });
    signal(stalled.pid(), "KILL");
    house
        .watch("")
        .frame(|frame| frame["players"].as_array().unwrap().len() == 1);
}
