//! The menu, and games on the embedded server.

use std::fs;

use super::*;

#[test]
fn the_menu_starts_each_game_and_q_comes_back() {
    let home = Home::default();
    let mut pty = client(&home, "");
    let games = [
        ("1", "pace 10.0 cells/s"),
        ("2", "Stone   score"),
        ("\x1b[C\r", "Classic   score"),
        ("4", "Brawl   score"),
        ("5", "Round starts in"),
        ("6", "Feast   "),
        ("7", "Trail   "),
    ];
    for (keys, words) in games {
        pty.shows("every fruit makes it faster");
        pty.press(keys);
        pty.shows(words);
        pty.press("q");
    }
    pty.press("q");
    assert_eq!(pty.exit_code(), 0);
}

#[test]
fn once_out_of_a_solo_round_enter_skips_to_the_next() {
    let home = Home::default();
    let mut pty = client(
        &home,
        "--solo --mode trail --bots 3 --size 100x100 --tick-ms 20",
    );
    pty.shows("Enter next round");
    pty.press("\r");
    pty.shows("Round starts in");
}

#[test]
fn p_pauses_and_r_restarts_in_mid_game_and_after_death() {
    let home = Home::default();
    let mut pty = client(&home, "--solo --theme ascii --size 12x30");
    pty.shows("* * ");
    pty.press("r");
    pty.shows("YOU");
    pty.press("p");
    pty.shows("Paused");
    pty.press("p");
    pty.shows("You hit the wall");
    pty.press("r");
    pty.until(|text| text.contains("YOU") && !text.contains("You hit"));
}

#[test]
fn settings_are_remembered_and_flags_and_the_environment_outrank_them() {
    let home = Home::default();
    let mut pty = client(&home, "");
    pty.shows("Pace");
    pty.press("klkdkakl");
    let chosen = ["fast, 70 ms", "14x20", "  on", "ascii"];
    pty.shows_all(&chosen);
    pty.press("q");
    assert_eq!(pty.exit_code(), 0);

    let mut command = home.command("snake-client --size 9x9");
    command.env("SNAKE_THEME", "GOLF");
    Pty::start(command).shows_all(&["70 ms", "9x9", "golf"]);
    client(&home, "").shows_all(&chosen);
}

#[test]
fn preferences_of_format_1_open_and_damaged_ones_are_named_and_left_alone() {
    let home = Home::default();
    let file = home.join("preferences.json");
    fs::copy(fixture("preferences-1.json"), &file).unwrap();
    client(&home, "").shows_all(&["70 ms", "14x20", "  on", "ascii"]);

    fs::write(&file, "{oops").unwrap();
    let mut pty = client(&home, "");
    pty.shows("cannot read");
    pty.press("kl");
    pty.shows("ascii");
    pty.press("q");
    assert_eq!(pty.exit_code(), 0);
    assert_eq!(fs::read_to_string(file).unwrap(), "{oops");
}

#[test]
fn the_minimal_game_is_a_backtick_grid_that_ends_with_its_score() {
    let home = Home::default();
    let flags = "--solo --size 8x8 --theme golf --once --record game --tick-ms 300";
    let mut pty = client(&home, flags);
    let screen = pty.shows_all(&["@`", "*`", "steer"]);
    let rows_without_snake: Vec<String> = screen
        .lines()
        .filter(|row| row.contains('`'))
        .map(|row| row.trim().replace(['@', '*'], " "))
        .collect();
    assert_eq!(rows_without_snake, ["| ` ` ` ` ` ` ` `|"; 8]);
    pty.press("x7Ad\tW");
    assert_eq!(pty.exit_code(), 0);
    pty.shows("You hit the wall. Score: ");
    let recording = fs::read_to_string(home.join("game")).unwrap();
    let frame = last_frame(&recording);
    assert_eq!(frame["deaths"][0]["at"][1], -1);
}

#[test]
fn a_paste_does_not_end_the_game() {
    let home = Home::default();
    let mut pty = client(&home, "--solo --wrap");
    pty.shows("steer");
    pty.press(&"r".repeat(500));
    pty.press("?");
    pty.shows("Keys");
    pty.press("\x03");
    assert_eq!(pty.exit_code(), 0);
}

#[test]
fn chosen_keys_outrank_commands() {
    let home = Home::default();
    let mut pty = client(&home, "--solo --wrap --keys zqsd --once");
    pty.shows_all(&["arrows/zqsd", "Esc quit"]);
    pty.press("qp");
    pty.shows("Paused");
}

#[test]
fn a_board_larger_than_the_window_follows_the_snake_and_z_shows_it_whole() {
    let home = Home::default();
    let mut pty = client(&home, "--solo --size 200x200 --wrap --theme ascii");
    pty.shows_all(&["@", "* ", "z map"]);
    pty.press("z");
    pty.shows("+----");
}
