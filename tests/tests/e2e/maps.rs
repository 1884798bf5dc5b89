//! Maps, built in and from files.

use std::fs;

use super::*;

const YARD: &str = "\
############
#          #
#          #
#          #
#          #
#          #
#          #
#        ###
############
";

/// The first frame of a game on its own, with these flags.
fn first_frame(home: &Home, flags: &str) -> Value {
    home.script(&format!("--solo {flags}")).next_frame()
}

#[test]
fn a_file_is_the_same_map_however_it_was_saved() {
    let home = Home::default();
    let as_notepad_saves_it = format!("\u{feff}{}", YARD.replace('\n', "  \r\n"));
    let utf_16 = as_notepad_saves_it.encode_utf16();
    let mut names = Vec::new();
    for bytes in [
        YARD.as_bytes().to_vec(),
        as_notepad_saves_it.as_bytes().to_vec(),
        utf_16.flat_map(u16::to_le_bytes).collect(),
    ] {
        fs::write(home.join("yard.txt"), bytes).unwrap();
        let frame = first_frame(&home, "--map yard.txt");
        assert_eq!(frame["rows"], 7);
        assert_eq!(frame["cols"], 10);
        assert_eq!(frame["walls"], json!([[8, 6], [9, 6]]));
        assert_eq!(frame["stones"], frame["walls"]);
        names.push(frame["map"].as_str().unwrap().to_owned());
    }
    names.dedup();
    assert_eq!(names.len(), 1, "{names:?}");
}

#[test]
fn a_bad_map_is_refused_before_anything_starts() {
    let home = Home::default();
    fs::write(home.join("typo"), YARD.replace("   ###", "  x###")).unwrap();
    fs::write(home.join("huge"), " ".repeat((1 << 20) + 1)).unwrap();
    for program in [
        "snake-server --bind 127.0.0.1 --port 0",
        "snake-client --json --solo",
    ] {
        for (flags, complaint) in [
            ("--map typo", "typo: line 8, column 9: 'x' is neither"),
            ("--map huge", "at most 1 MiB"),
            ("--map .", "cannot read the map"),
            ("--map maze", "the maps are pillars, cross"),
            ("--map CROSS --size 9x9", "the map cross is 20x30"),
            ("--bot-level brutal", "easy, normal, hard"),
        ] {
            home.run(&format!("{program} {flags}")).fails(2, complaint);
        }
    }
}

#[test]
fn a_guest_cannot_have_a_file_read_but_can_play_the_hosts() {
    let home = Home::default();
    fs::write(home.join("yard.txt"), YARD).unwrap();
    let server = home.server("--map yard.txt");
    let address = &server.address;
    let in_main = home.script(address).next_frame();
    assert_eq!(in_main["walls"], json!([[8, 6], [9, 6]]));

    let name = in_main["map"].as_str().unwrap();
    let in_den = home.script(&format!("{address} --room den --map {name}"));
    assert_eq!(in_den.next_frame()["walls"], in_main["walls"]);

    let by_file = format!("snake-client {address} --json --room cave --map yard.txt");
    home.run(&by_file)
        .fails(2, "only its host can give it a file");
}

#[test]
fn each_map_has_its_own_score_table() {
    let home = Home::default();
    fs::write(home.join("yard.txt"), YARD).unwrap();
    fs::write(home.join("shed.txt"), YARD.replace("  ###", "    #")).unwrap();
    for board in ["--map yard.txt", "--map shed.txt", "--size 7x10"] {
        let mut ada = home.script(&format!("--solo --name ada --tick-ms 50 {board}"));
        eat(&mut ada, 1);
        ada.send("quit");
        ada.finish().ok();
    }
    let scores = home.run("snake-client scores --json").json();
    let title = |row: &Value| Some(row["map"].as_str()?[..4].to_owned());
    let mut titles: Vec<_> = scores.as_array().unwrap().iter().map(title).collect();
    titles.sort();
    titles.dedup();
    assert_eq!(titles, [None, Some("shed".into()), Some("yard".into())]);
}
