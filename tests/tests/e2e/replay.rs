//! Recording games and playing them back.

use std::fs;

use super::*;

#[test]
fn a_recording_is_the_lines_that_json_prints_and_overwrites_nothing() {
    let home = Home::default();
    let line = "snake-client --json --solo --once --tick-ms 10 --record game";
    let printed = home.run(line).ok();
    home.run(line).fails(1, "game already exists");
    assert_eq!(fs::read_to_string(home.join("game")).unwrap(), printed);
}

#[test]
fn any_other_file_gets_a_clear_error() {
    let home = Home::default();
    let recording = fs::read_to_string(fixture("recording-1.jsonl")).unwrap();
    let off_board = recording.replace("\"fruit\":[", "\"fruit\":[[99,99],");
    let cases: [(&[u8], &str); 4] = [
        (b"hello\n", "is not a recording"),
        (b"{\"tick\":1}\n", "missing field"),
        (b"\n", "is empty"),
        (off_board.as_bytes(), "off the board"),
    ];
    for (bytes, words) in cases {
        fs::write(home.join("file"), bytes).unwrap();
        home.run("snake-client replay file").fails(1, words);
    }
    home.run("snake-client replay missing")
        .fails(1, "cannot read missing");
}

#[cfg(unix)]
#[test]
fn a_recording_of_format_1_plays_pauses_steps_and_jumps_even_if_resaved_and_cut_short() {
    let home = Home::default();
    let whole = fs::read_to_string(fixture("recording-1.jsonl")).unwrap();
    let windows_lines = whole.replace('\n', "\r\n");
    let partial_line = &whole[..90];
    let resaved_and_cut = format!("\u{feff}{windows_lines}\r\n{partial_line}");
    for recording in [whole, resaved_and_cut] {
        fs::write(home.join("game"), recording).unwrap();
        let mut pty = client(&home, "replay game --theme ascii");
        pty.shows_all(&["[============] 0:02/0:02", "You hit the wall"]);
        pty.press("p0");
        pty.until(|text| {
            text.contains("[            ] 0:00/0:02   p resume") && !text.contains("You hit")
        });
        pty.press(&".".repeat(11));
        pty.shows("0:01/");
        pty.press(",,");
        pty.shows("0:00/");
        pty.press("\x1b[C");
        pty.shows("0:02/");
        pty.press("q");
        assert_eq!(pty.exit_code(), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_spectator_records_what_the_screen_showed() {
    let home = Home::default();
    let server = home.server("--bots 2");
    let flags = format!("{} --spectate --record game", server.address);
    let mut pty = client(&home, &flags);
    pty.shows("adder");
    pty.press("\x03");
    assert_eq!(pty.exit_code(), 0);
    let replay = client(&home, "replay game");
    replay.shows_all(&["adder", "============"]);
}
