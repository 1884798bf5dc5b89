//! The SSH door, with the real OpenSSH client.

use std::{os::unix::fs::PermissionsExt, thread, time::Duration};

use super::*;

/// A server, and the address of its SSH door.
struct Host {
    server: Listening,
    door: String,
    home: Home,
}

impl Host {
    /// None if there is no `ssh` to connect with.
    fn start(flags: &str) -> Option<Self> {
        let home = Home::default();
        if !home.has("ssh") {
            return None;
        }
        let server = home.server(&format!("--ssh-port 0 {flags}"));
        let door = server.announced("ssh on ");
        Some(Self { server, door, home })
    }

    fn ssh_in_terminal(&self, arguments: &str) -> Pty {
        Pty::start(self.home.ssh(&self.door, arguments))
    }

    /// Runs `ssh` to its end, with no terminal.
    fn run_ssh(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.home.ssh(&self.door, arguments))
    }

    /// A `--json` spectator, connected straight to the server.
    fn spectator(&self) -> Process {
        let flags = format!("{} --spectate", self.server.address);
        self.home.script(&flags)
    }
}

fn is_coloured(pty: &Pty) -> bool {
    pty.screen().contents_formatted().contains("38;5")
}

#[test]
fn a_visitor_plays_under_their_user_name_with_arrows_esc_resize_and_ctrl_c() {
    let Some(host) = Host::start("--wrap") else {
        return;
    };
    let watcher = host.spectator();
    let mut ada = host.ssh_in_terminal("ada@127.0.0.1");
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
fn an_arrow_that_arrives_in_two_pieces_turns_the_snake() {
    let Some(host) = Host::start("--wrap") else {
        return;
    };
    let watcher = host.spectator();
    steer_with_split_arrows(&mut host.ssh_in_terminal("ada@127.0.0.1"), &watcher);
}

#[test]
fn a_visitor_can_choose_a_map_but_not_a_file_of_the_hosts() {
    let Some(host) = Host::start("") else {
        return;
    };
    std::fs::write(host.home.join("notes"), "secret").unwrap();
    let nosy = host.ssh_in_terminal("-t eve@127.0.0.1 -- --room den --map notes");
    nosy.shows("the server has no map called notes");
    let ada = host.ssh_in_terminal("-t ada@127.0.0.1 -- --room den --map fort");
    ada.shows_all(&[">ada", "fort"]);
}

#[test]
fn a_client_without_chacha_can_use_aes() {
    let Some(host) = Host::start("") else {
        return;
    };
    for cipher in ["aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"] {
        let help = host.run_ssh(&format!("-c {cipher} 127.0.0.1 -- --help"));
        assert!(help.ok().contains("--spectate"), "{cipher}");
    }
}

#[test]
fn options_and_colour_are_each_visitors_own() {
    let Some(host) = Host::start("") else {
        return;
    };
    let plain = host.ssh_in_terminal(
        "-t -o SetEnv=NO_COLOR=1 ada@127.0.0.1 -- --room friday --wrap --keys zqsd",
    );
    plain.shows_all(&["room friday", "zqsd"]);
    let coloured =
        host.ssh_in_terminal("-t bob@127.0.0.1 -- --room Friday --spectate --theme ascii");
    coloured.shows_all(&["Watching", "ada", "&"]);
    assert!(is_coloured(&coloured));
    assert!(!is_coloured(&plain));
}

#[test]
fn it_is_a_game_and_nothing_else() {
    let Some(host) = Host::start("") else {
        return;
    };
    host.run_ssh("127.0.0.1").fails(1, "add -t");
    let commands = [
        "ls",
        "-- --record file",
        "-- --data-dir .",
        "-- 127.0.0.1:1",
        "-- newgame",
        "scp -t .",
    ];
    for command in commands {
        let outcome = host.run_ssh(&format!("-tt 127.0.0.1 {command}"));
        outcome.fails(2, "unexpected argument");
    }
    let sftp = host.run_ssh("-s 127.0.0.1 sftp");
    sftp.fails(255, "subsystem request failed");

    let address = &host.server.address;
    let stdio_forward = host.run_ssh(&format!("-W {address} 127.0.0.1"));
    assert!(stdio_forward.err.contains("stdio forwarding failed"));
    let remote_forward = format!("-o ExitOnForwardFailure=yes -N -R 0:{address} 127.0.0.1");
    host.run_ssh(&remote_forward)
        .fails(255, "forwarding failed");

    let help = host.run_ssh("127.0.0.1 -- --help").ok();
    assert!(help.contains("--spectate"));
}

#[test]
fn ssh_asks_for_the_servers_password_and_waits_for_a_slow_typist() {
    const TYPING_TIME: Duration = Duration::from_secs(7);
    let Some(host) = Host::start("--password sesame") else {
        return;
    };
    let mut ada = host.ssh_in_terminal("ada@127.0.0.1");
    ada.shows("password:");
    ada.press("sesamo\r");
    ada.until(|text| text.matches("password:").count() == 2);
    thread::sleep(TYPING_TIME);
    ada.press("sesame\r");
    ada.shows(">ada");
    assert!(!host.home.log().contains("sesam"));
}

#[test]
fn a_second_login_with_a_key_of_any_kind_takes_over_from_a_frozen_one() {
    let Some(host) = Host::start("--first-to 3") else {
        return;
    };
    let wall = host.spectator();
    for key in ["ed25519", "ecdsa", "rsa"] {
        let log_in = || {
            Pty::start(
                host.home
                    .ssh_with_key(&host.door, key, &format!("{key}@127.0.0.1")),
            )
        };
        let mut frozen = log_in();
        frozen.shows("I am ready");
        signal(frozen.pid(), "STOP");
        let mut second = log_in();
        second.shows("I am ready");
        second.press("r");
        let frame = wall.frame(|frame| player(frame, key)["ready"] == true);
        assert_eq!(frame["players"].as_array().unwrap().len(), 1);
        signal(frozen.pid(), "CONT");
        assert_eq!(frozen.exit_code(), 1);
        second.press("\x03");
        wall.frame(|frame| frame["players"] == json!([]));
    }
}

#[test]
fn a_key_is_no_password_and_a_mute_stays_with_it_under_a_new_name() {
    let Some(host) = Host::start("--password sesame --wrap") else {
        return;
    };
    let log_in = |name: &str| {
        let destination = format!("{name}@127.0.0.1");
        let mut visitor = Pty::start(host.home.ssh_with_key(&host.door, "ed25519", &destination));
        visitor.shows("password:");
        visitor.press("sesame\r");
        visitor.shows(&format!(">{name}"));
        visitor
    };
    let _bob = log_in("bob");
    admin(&host.home, "mute bob").ok();
    let mut robert = log_in("robert");
    robert.press("thello\r");
    robert.shows("muted");
}

#[test]
fn once_its_guesses_are_used_up_an_address_cannot_log_in_with_a_wrong_password() {
    let Some(host) = Host::start("--password sesame") else {
        return;
    };
    let mut guessers = Vec::new();
    for _ in 0..14 {
        let guesser = host.ssh_in_terminal("eve@127.0.0.1");
        guesser.shows("password:");
        guessers.push(guesser);
    }
    for guesser in &mut guessers {
        guesser.press("wrong\r");
    }
    for guesser in &guessers {
        guesser.until(|text| text.matches("password:").count() == 2);
    }
    assert!(host.home.log().matches("wrong password").count() < guessers.len());
}

#[test]
fn the_host_key_is_private_printed_and_kept_and_a_stopping_door_restores_terminals() {
    let Some(Host { server, door, home }) = Host::start("") else {
        return;
    };
    let mut ada = Pty::start(home.ssh(&door, "ada@127.0.0.1"));
    ada.shows(">ada");
    let fingerprint = server.announced("ssh host key: ");
    signal(server.process.child.id(), "TERM");
    server.process.finish().ok();
    assert_eq!(ada.exit_code(), 1);
    ada.shows("closed the SSH door");

    let known_hosts = home.run("ssh-keygen -l -f known_hosts").ok();
    assert!(known_hosts.contains(&fingerprint));
    let key_file = home.join("ssh_host_ed25519_key");
    let permissions = key_file.metadata().unwrap().permissions();
    assert_eq!(permissions.mode() & 0o777, 0o600);

    let restarted = home.server("--ssh-port 0");
    assert_eq!(restarted.announced("ssh host key: "), fingerprint);
}

#[test]
fn a_stalled_visitor_and_a_huge_window_hold_up_nobody_and_the_door_has_a_cap() {
    // The bot keeps the screen moving if both visitors crash.
    let Some(host) = Host::start("--wrap --tick-ms 20 --max-clients 3 --bots 1") else {
        return;
    };
    let watcher = host.spectator();
    watcher.next_frame();
    let stalled = host.ssh_in_terminal("eve@127.0.0.1");
    let ada = host.ssh_in_terminal("ada@127.0.0.1");
    stalled.shows(">eve");
    ada.shows(">ada");
    let refused = host.run_ssh("127.0.0.1");
    assert_eq!(refused.code, Some(255));
    assert!(refused.err.contains("is full"), "{refused:?}");
    stalled.resize(1000, 400);
    stalled.until(|text| {
        let row = text.lines().nth(8).unwrap_or_default();
        row.contains("room main")
    });
    signal(stalled.pid(), "STOP");
    let reads_before = ada.read_count();
    wait_until(
        || ada.read_count() > reads_before + 50,
        || "ada's game has stopped".into(),
    );
    signal(stalled.pid(), "KILL");
    for count in [3, 2] {
        watcher.frame(|frame| frame["players"].as_array().unwrap().len() == count);
    }
}

#[test]
fn a_visitor_counts_once_against_the_servers_limits() {
    let flags = "--wrap --max-clients 1 --password sesame";
    let Some(Host { server, door, home }) = Host::start(flags) else {
        return;
    };
    let mut ada = Pty::start(home.ssh(&door, "ada@127.0.0.1"));
    ada.shows("password:");
    ada.press("sesame\r");
    ada.shows(">ada");
    let rooms = format!("snake-client rooms --server {}", server.address);
    home.run(&rooms).fails(1, "the server is full");
    ada.press("q");
    ada.shows("Rooms on this server");

    signal(server.process.child.id(), "TERM");
    assert_eq!(ada.exit_code(), 1);
    server.process.finish().ok();
}

#[test]
fn a_paste_is_one_line_that_can_be_edited_in_a_terminal_and_over_ssh() {
    let home = Home::default();
    if !home.has("ssh") {
        return;
    }
    let server = home.server("--first-to 3 --ssh-port 0 --max-ssh-visitors 1");
    let door = server.announced("ssh on ");
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut visitor = Pty::start(home.ssh(&door, "ada@127.0.0.1"));
    let mut local = client(&home, &format!("{} --name bob", server.address));
    let long = "x".repeat(90);
    for terminal in [&mut visitor, &mut local] {
        terminal.shows("I am ready");
        terminal.press("\x1b[200~q\x1b[201~t");
        terminal.press(&format!("\x1b[200~one\rq\n{long}🇳🇿\x1b[201~"));
        // Backspace, Home, Right and Delete.
        terminal.press("\x7f\x1b[H\x1b[C\x1b[3~r\r");
        watcher.frame(|frame| frame["chat"][0]["text"] == format!("ore q {long}"));
    }
    Pty::start(home.ssh(&door, "cy@127.0.0.1")).shows("the SSH door is full");
}
