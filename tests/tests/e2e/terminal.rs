//! The terminal is usable at any size, and is given back however the client ends.

use std::{fs::File, io::Read};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::*;

fn start_game(home: &Home) -> Pty {
    let pty = client(home, "--solo --wrap");
    pty.shows("steer");
    assert!(!pty.is_restored());
    pty
}

#[test]
fn it_is_restored_after_quitting_and_ctrl_c() {
    let home = Home::default();
    for keys in ["qq", "\x03"] {
        let mut pty = start_game(&home);
        pty.press(keys);
        assert_eq!(pty.exit_code(), 0);
    }
}

#[test]
fn it_is_restored_after_a_signal() {
    let home = Home::default();
    for signal_name in ["TERM", "INT", "HUP", "QUIT", "ALRM", "USR1", "USR2"] {
        let mut pty = start_game(&home);
        signal(pty.pid(), signal_name);
        assert_eq!(pty.exit_code(), 0);
    }
}

#[test]
fn a_signal_ends_a_trial_and_a_replay_too() {
    let home = Home::default();
    home.run("snake-arena play easy hard --games 1 --record games")
        .ok();
    for (line, words) in [
        ("snake-arena try hard", "Steer to start"),
        ("snake-arena replay games/game-1.jsonl", "q quit"),
    ] {
        for signal_name in ["TERM", "HUP"] {
            let mut pty = Pty::start(home.command(line));
            pty.shows(words);
            signal(pty.pid(), signal_name);
            assert_eq!(pty.exit_code(), 0, "{line}");
        }
    }
}

#[test]
fn it_is_restored_after_a_panic_and_shows_the_message() {
    let home = Home::default();
    let mut command = home.command("panic");
    command.env("RUST_BACKTRACE", "0");
    let mut pty = Pty::start(command);
    pty.shows("ready");
    pty.press("x");
    assert_eq!(pty.exit_code(), 101);
    pty.shows("on purpose");
}

#[test]
fn it_is_restored_after_the_server_is_lost_for_good() {
    let home = Home::default();
    let server = home.server("");
    let mut pty = client(&home, &server.address);
    pty.shows("steer");
    let address = server.address.clone();
    drop(server);
    // Or another test's server might be given the port.
    let _reserved_port = std::net::TcpListener::bind(address);
    pty.shows("Reconnecting");
    assert_eq!(pty.exit_code(), 1);
    pty.shows("did not come");
}

#[test]
fn ctrl_z_gives_it_back_to_the_shell_and_fg_finds_the_game_paused() {
    let home = Home::default();
    let mut shell = Pty::start(home.command("bash --norc --noediting -i"));
    let program = path("snake-client").display();
    shell.press(&format!("'{program}' --solo --wrap\n"));
    shell.shows("steer");
    shell.press("\x1a");
    shell.shows("Stopped");
    assert!(shell.is_restored());
    shell.press("fg; echo ended-$?\n");
    shell.shows("Paused");
    shell.press("\x03");
    shell.shows("ended-0");
    assert!(shell.is_restored());
}

#[test]
fn a_job_that_is_stopped_can_be_killed() {
    let home = Home::default();
    let mut shell = Pty::start(home.command("bash --norc --noediting -i"));
    let program = path("snake-client").display();
    shell.press(&format!("'{program}' --solo --wrap\n"));
    shell.shows("steer");
    shell.press("\x1a");
    shell.shows("Stopped");
    shell.press("kill %1; while kill -0 %1; do sleep 0.1; done; echo ended-$?\n");
    shell.shows("ended-0");
    assert!(shell.is_restored());
}

#[test]
fn signals_still_end_it_after_a_password_prompt() {
    let home = Home::default();
    let server = home.server("--password sesame");
    for signal_name in ["INT", "HUP", "TERM"] {
        let mut pty = client(&home, &format!("{} --json", server.address));
        pty.shows("Password for");
        pty.press("sesame\r");
        pty.shows("tick");
        signal(pty.pid(), signal_name);
        assert_eq!(pty.exit_code(), 0, "{signal_name}");
    }
}

#[test]
fn an_arrow_that_arrives_in_two_pieces_turns_the_snake() {
    let home = Home::default();
    let server = home.server("--wrap");
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut ada = client(&home, &format!("{} --name ada", server.address));
    steer_with_split_arrows(&mut ada, &watcher);
}

#[test]
fn ctrl_l_repairs_what_another_program_has_written() {
    let home = Home::default();
    let mut pty = start_game(&home);
    pty.press("p");
    pty.shows("Paused");
    pty.scribble("\x1b[2J\x1b[3;1HBroadcast message\x1b[5;9r");
    assert!(!pty.text().contains("Paused"));
    pty.press("\x0c");
    pty.until(|text| text.contains("Paused") && !text.contains("Broadcast"));
}

#[test]
fn a_closed_terminal_leaves_no_process_even_without_a_hangup_signal() {
    let home = Home::default();
    home.run("mkfifo fifo").ok();
    for trap in ["", "trap '' HUP;"] {
        let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
        let script = format!("{trap} exec 9>\"$1\"/fifo; \"$0\" --data-dir \"$1\"; exit 0");
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", &script]);
        command.arg(path("snake-client"));
        command.arg(home.join(""));
        let mut shell = terminal.slave.spawn_command(command).unwrap();
        let pipe = File::open(home.join("fifo")).unwrap();

        // Output shows that the client has started.
        let mut screen = terminal.master.try_clone_reader().unwrap();
        screen.read_exact(&mut [0; 200]).unwrap();
        // The terminal stays open for as long as either handle does.
        drop(screen);
        drop(terminal);

        // Only the shell and the client hold this pipe open, so it ends when both have.
        let reader = std::thread::spawn(|| std::io::read_to_string(pipe));
        wait_until(|| reader.is_finished(), || "the client lives on".into());
        shell.wait().unwrap();
    }
}

#[test]
fn it_survives_shrinking_to_one_cell_and_back() {
    let home = Home::default();
    let mut pty = start_game(&home);
    for (cols, rows) in [(30, 10), (1, 1), (200, 60), (2, 40)] {
        // Only a whole new picture takes it away.
        pty.scribble("\x1b[H§");
        pty.resize(cols, rows);
        pty.until(|text| !text.contains('§'));
    }
    pty.resize(80, 24);
    pty.shows("arrows/wasd steer   p pause");
    pty.press("\x03");
    assert_eq!(pty.exit_code(), 0);
}

#[test]
fn a_resize_is_not_lost_to_a_key_that_comes_with_it() {
    let home = Home::default();
    let mut pty = start_game(&home);
    for cols in 81..101 {
        pty.scribble("\x1b[H§");
        pty.resize(cols, 24);
        pty.press("w");
        pty.until(|text| !text.contains('§'));
    }
}

#[test]
fn no_color_means_no_colour_and_shapes_instead() {
    let home = Home::default();
    let mut command = home.command("snake-client --solo --wrap");
    command.env("NO_COLOR", "1");
    let pty = Pty::start(command);
    pty.shows("()");
    let styled = pty.screen().contents_formatted();
    assert!(!styled.contains("38;5"));
    assert!(!styled.contains("48;5"));
}
