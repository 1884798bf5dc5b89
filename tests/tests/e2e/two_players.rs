//! Two at one keyboard.

use super::*;

const BOTH: &str = "--name ada --player-2 bob";

/// A heading that the snake can turn to, with its arrow and its letter.
fn turn_from(frame: &Value, name: &str) -> (&'static str, &'static str, char) {
    match snake(frame, name)["heading"].as_str() {
        Some("up" | "down") => ("left", "\x1b[D", 'a'),
        _ => ("up", "\x1b[A", 'w'),
    }
}

fn steer_both_at_once(home: &Home, server: &Listening) {
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut keyboard = client(home, &format!("{} {BOTH}", server.address));
    keyboard.shows_all(&[">ada", ">bob", "wasd bob   arrows ada"]);
    let is_moving = |frame: &Value, name| snake(frame, name)["moving"] == true;
    let mut frame = watcher.frame(|frame| is_moving(frame, "ada") && is_moving(frame, "bob"));
    for _ in 0..2 {
        let (adas, arrow, _) = turn_from(&frame, "ada");
        let (bobs, _, letter) = turn_from(&frame, "bob");
        keyboard.press(&format!("{arrow}{letter}"));
        frame = watcher.frame(|frame| {
            snake(frame, "ada")["heading"] == adas && snake(frame, "bob")["heading"] == bobs
        });
    }
    keyboard.press("\x03");
    watcher.frame(|frame| frame["players"] == json!([]));
}

#[test]
fn keys_that_are_pressed_together_steer_both_snakes() {
    let home = Home::default();
    steer_both_at_once(&home, &home.server("--wrap --seed 1"));
}

#[test]
fn each_of_the_menus_games_takes_two_and_can_be_paused() {
    let home = Home::default();
    let mut keyboard = client(&home, &format!("{BOTH} --wrap"));
    for game in 1..=7 {
        keyboard.shows("Player 2");
        keyboard.press(&game.to_string());
        keyboard.shows_all(&[">ada", ">bob", "wasd bob"]);
        keyboard.press("p");
        keyboard.shows("Paused");
        keyboard.press("q");
    }
}

#[test]
fn one_key_brings_back_whoever_is_out() {
    let home = Home::default();
    let server = home.server("--size 8x8");
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut keyboard = client(&home, &format!("{} {BOTH}", server.address));
    keyboard.shows("wasd bob");
    keyboard.until(|text| text.contains("play again") && !text.contains("wasd"));
    watcher.frame(|frame| {
        frame["players"][1]["name"] == "bob"
            && frame["deaths"] != json!([])
            && frame["snakes"] == json!([])
    });
    keyboard.press("r");
    watcher.frame(|frame| !snake(frame, "ada").is_null() && !snake(frame, "bob").is_null());
}

#[test]
fn in_a_lobby_each_has_a_colour_to_choose_and_one_key_readies_both() {
    let home = Home::default();
    let server = home.server("--first-to 1 --mode trail");
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut keyboard = client(&home, &format!("{} {BOTH}", server.address));
    keyboard.shows("2/8 seats");
    let before = watcher.frame(|frame| !player(frame, "bob").is_null());
    keyboard.press("d");
    let after =
        watcher.frame(|frame| player(frame, "bob")["colour"] != player(&before, "bob")["colour"]);
    assert_eq!(
        player(&after, "ada")["colour"],
        player(&before, "ada")["colour"]
    );
    keyboard.press("r");
    watcher.frame(is_in("playing"));
}

#[test]
fn a_second_player_with_no_seat_is_told_their_place_in_line() {
    let home = Home::default();
    let server = home.server("--seats 1 --wrap");
    client(&home, &format!("{} {BOTH}", server.address)).shows("bob is number 1 in line");
}

#[test]
fn whatever_is_open_player_2s_keys_steer_only_player_2() {
    let home = Home::default();
    let server = home.server("--first-to 3 --wrap --seed 1 --size 60x60");
    let watcher = home.script(&format!("{} --spectate", server.address));
    let mut keyboard = client(&home, &format!("{} {BOTH}", server.address));
    keyboard.shows("bob");
    keyboard.press("r");
    let frame = watcher.frame(|frame| snake(frame, "bob")["moving"] == true);
    let (heading, _, letter) = turn_from(&frame, "bob");
    keyboard.press(&format!("q{letter}"));
    let turned = watcher.frame(|frame| snake(frame, "bob")["heading"] == heading);
    assert_eq!(
        snake(&turned, "ada")["heading"],
        snake(&frame, "ada")["heading"]
    );
}
