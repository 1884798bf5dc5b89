//! The terminal is usable at any size, and is given back however the client ends.

use super::*;

fn playing(home: &Home) -> Pty {
    let pty = client(home, "--solo --wrap");
    pty.shows("steer");
    assert!(!pty.is_restored());
    pty
}

#[test]
fn it_is_restored_after_quitting_and_ctrl_c() {
    let home = Home::default();
    for keys in ["qq", "\x03"] {
        let mut pty = playing(&home);
        pty.press(keys);
        assert_eq!(pty.exit_code(), 0);
    }
}

#[test]
fn it_is_restored_after_a_signal() {
    let home = Home::default();
    for name in ["TERM", "INT", "HUP"] {
        let mut pty = playing(&home);
        signal(pty.pid(), name);
        assert_eq!(pty.exit_code(), 0);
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
    let _kept = std::net::TcpListener::bind(address);
    pty.shows("Reconnecting");
    assert_eq!(pty.exit_code(), 1);
    pty.shows("did not come");
}

#[test]
fn ctrl_z_gives_it_back_to_the_shell_and_fg_finds_the_game_paused() {
    let home = Home::default();
    let mut shell = Pty::start(home.command("bash --norc --noediting -i"));
    shell.press(&format!(
        "'{}' --solo --wrap\n",
        path("snake-client").display()
    ));
    shell.shows("steer");
    shell.press("\x1a");
    shell.shows("Stopped");
    assert!(shell.is_restored());
    shell.press("fg\n");
    shell.shows("Paused");
    shell.press("\x03");
    eventually(|| shell.is_restored().then_some(()).ok_or(shell.text()));
}

#[test]
fn a_closed_terminal_leaves_no_process_even_without_a_hangup_signal() {
    use std::io::Read;
    let home = Home::default();
    home.run("mkfifo fifo").ok();
    for no_signal in ["", "trap '' HUP;"] {
        let pair = portable_pty::native_pty_system()
            .openpty(Default::default())
            .unwrap();
        let mut shell = portable_pty::CommandBuilder::new("sh");
        shell.args([
            "-c",
            &format!("{no_signal} exec 9>\"$1\"/fifo; \"$0\" --data-dir \"$1\"; exit 0"),
        ]);
        shell.args([path("snake-client"), &home.join("")]);
        let mut shell = pair.slave.spawn_command(shell).unwrap();
        let witness = std::fs::File::open(home.join("fifo")).unwrap();
        pair.master
            .try_clone_reader()
            .unwrap()
            .read_exact(&mut [0; 200])
            .unwrap();
        drop(pair);
        // Only the shell and the client hold this pipe open, so it ends when both have.
        let reader = std::thread::spawn(|| std::io::read_to_string(witness));
        eventually(|| {
            reader
                .is_finished()
                .then_some(())
                .ok_or("the client lives on".into())
        });
        shell.wait().unwrap();
    }
}

#[test]
fn it_survives_shrinking_to_one_cell_and_back() {
    let home = Home::default();
    let mut pty = playing(&home);
    for (cols, rows) in [(30, 10), (1, 1), (200, 60), (2, 40)] {
        let before = pty.reads().len();
        pty.resize(cols, rows);
        eventually(|| {
            (pty.reads().len() > before + 1)
                .then_some(())
                .ok_or("no redraw".into())
        });
    }
    pty.resize(80, 24);
    pty.shows("arrows/wasd steer   p pause");
    pty.press("\x03");
    assert_eq!(pty.exit_code(), 0);
}

#[test]
fn no_color_means_no_colour_and_shapes_instead() {
    let home = Home::default();
    let mut command = home.command("snake-client --solo --wrap");
    command.env("NO_COLOR", "1");
    let pty = Pty::start(command);
    pty.shows("()");
    let styled = pty.screen().contents_formatted();
    assert!(!styled.contains("38;5") && !styled.contains("48;5"));
}
