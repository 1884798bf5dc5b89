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
    let utf16: Vec<u8> = "\u{feff}{}\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let off_board = fs::read_to_string(fixture("recording-1.jsonl"))
        .unwrap()
        .replace("\"fruit\":[", "\"fruit\":[[99,99],");
    for (bytes, words) in [
        (&b"hello\n"[..], "is not a Snake recording"),
        (b"{\"tick\":1}\n", "missing field"),
        (b"\n", "is empty"),
        (&utf16, "UTF-16"),
        (off_board.as_bytes(), "off the board"),
    ] {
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
    let cut = format!(
        "\u{feff}{}\r\n{}",
        whole.replace('\n', "\r\n"),
        &whole[..90]
    );
    for text in [whole, cut] {
        fs::write(home.join("game"), text).unwrap();
        let mut pty = client(&home, "replay game --theme ascii");
        pty.until(|text| {
            text.contains("[============] 0:02/0:02") && text.contains("You hit the wall")
        });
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
    let mut pty = client(
        &home,
        &format!("{} --spectate --record game", server.address),
    );
    pty.shows("adder");
    pty.press("\x03");
    assert_eq!(pty.exit_code(), 0);
    client(&home, "replay game")
        .until(|text| text.contains("adder") && text.contains("============"));
}
