//! Players and spectators in one room.

use snake_protocol::Cell;
use snake_tests::eventually;

use super::*;

// How the ASCII theme draws them.
const OWN_HEAD: &str = "@";
const OTHER_HEAD: &str = "&";
const FRUIT: &str = "o";

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    fn of_step(from: Cell, to: Cell) -> Self {
        if from.x == to.x {
            Self::Vertical
        } else {
            Self::Horizontal
        }
    }
}

fn ascii_client(home: &Home, server: &Listening, flags: &str) -> Pty {
    client(home, &format!("{} --theme ascii {flags}", server.address))
}

/// Waits for a head on this screen to move along the given axis, twice running.
fn wait_for_movement(pty: &Pty, head: &str, axis: Axis) {
    let mut trail = Vec::new();
    eventually(|| {
        if let Some(&cell) = pty.cells(head).first()
            && trail.last() != Some(&cell)
        {
            trail.push(cell);
        }
        if let [.., first, second, third] = trail[..]
            && Axis::of_step(first, second) == axis
            && Axis::of_step(second, third) == axis
        {
            return Ok(());
        }
        Err(format!("{head} has been at {trail:?}"))
    });
}

/// Whether all three screens show the same two fruit and the same two snakes.
fn compare_screens(ada: &Pty, bob: &Pty, watcher: &Pty) -> Result<(), String> {
    let ada_fruit = ada.cells(FRUIT);
    let bob_fruit = bob.cells(FRUIT);
    let fruit = watcher.cells(FRUIT);
    if fruit.len() != 2 || ada_fruit != fruit || bob_fruit != fruit {
        return Err(format!("fruit: {ada_fruit:?} {bob_fruit:?} {fruit:?}"));
    }

    let ada_rivals = ada.cells(OTHER_HEAD);
    let bob_rivals = bob.cells(OTHER_HEAD);
    let heads = watcher.cells(OTHER_HEAD);
    let is_rival_of_one_player = |head| ada_rivals.contains(head) != bob_rivals.contains(head);
    if heads.len() != 2 || !heads.iter().all(is_rival_of_one_player) {
        return Err(format!("heads: {ada_rivals:?} {bob_rivals:?} {heads:?}"));
    }
    Ok(())
}

#[test]
fn two_players_and_a_spectator_see_the_same_game() {
    let home = Home::default();
    let server = home.server("--wrap --seed 1");
    let mut ada = ascii_client(&home, &server, "--name ada");
    let mut bob = ascii_client(&home, &server, "--name bob");
    let watcher = ascii_client(&home, &server, "--spectate");
    for screen in [&ada, &bob, &watcher] {
        screen.shows_all(&["ada", "bob", "1 watching"]);
    }
    eventually(|| {
        let comparison = compare_screens(&ada, &bob, &watcher);
        if comparison.is_err() {
            // They may have run into each other.
            ada.press("r");
            bob.press("r");
        }
        comparison
    });

    bob.press("\x03");
    assert_eq!(bob.exit_code(), 0);
    watcher.until(|text| !text.contains(" bob  "));
    wait_until(
        || watcher.cells(OTHER_HEAD).len() <= 1,
        || "two snakes".into(),
    );
}

#[test]
fn a_key_moves_the_snake_on_every_screen() {
    let home = Home::default();
    let server = home.server("--wrap --seats 1");
    let mut ada = ascii_client(&home, &server, "--name ada");
    ada.shows("ada");
    let bob = ascii_client(&home, &server, "--name bob");
    let watcher = ascii_client(&home, &server, "--spectate");
    let turns = [
        ("\x1b[A", Axis::Vertical),
        ("D", Axis::Horizontal),
        ("j", Axis::Vertical),
    ];
    for (keys, axis) in turns {
        ada.press(keys);
        wait_for_movement(&ada, OWN_HEAD, axis);
        wait_for_movement(&bob, OTHER_HEAD, axis);
        wait_for_movement(&watcher, OTHER_HEAD, axis);
    }
}

#[test]
fn a_client_beyond_the_seats_is_told_its_place_and_seated_in_turn() {
    let home = Home::default();
    let server = home.server("--seats 1 --wrap");
    let join_as = |name| client(&home, &format!("{} --name {name}", server.address));
    let mut ada = join_as("ada");
    ada.shows("steer");
    let bob = join_as("bob");
    bob.shows("number 1 in line");
    let cy = join_as("cy");
    cy.shows("number 2 in line");

    ada.press("q");
    ada.shows("Rooms on this server");
    bob.shows("steer");
    cy.shows("number 1 in line");
}

#[test]
fn a_death_shows_its_cell_cause_and_score_and_a_key_plays_again() {
    let home = Home::default();
    let server = home.server("--tick-ms 20");
    let watcher = client(&home, &format!("{} --spectate", server.address));
    watcher.shows("Watching");
    let mut ada = ascii_client(&home, &server, "--name ada");
    ada.shows_all(&["You hit the wall", "Score ", "r play again", "X"]);
    watcher.shows("ada hit the wall");
    ada.press("R");
    ada.shows("YOU");
}

#[test]
fn a_stopping_server_tells_its_clients_and_they_rejoin_the_same_room_after_a_restart() {
    for signal_name in ["INT", "TERM"] {
        let home = Home::default();
        let server = home.server("");
        let flags = format!("{} --room den --mode stone --wrap", server.address);
        let ada = client(&home, &flags);
        ada.shows("room den");
        let port = server.port().to_owned();
        signal(server.process.child.id(), signal_name);
        assert_eq!(server.process.finish().code, Some(0));
        ada.shows_all(&["Reconnecting", "the server has stopped"]);

        let restart = home.command(&format!("snake-server --bind 127.0.0.1 --port {port}"));
        let server = home.listen(restart);
        ada.until(|text| !text.contains("Reconnecting"));
        let rooms = list_rooms(&home, &server);
        assert_eq!(rooms[1]["name"], "den");
        assert_eq!(rooms[1]["mode"], "stone");
        assert_eq!(rooms[1]["players"], 1);
    }
}

#[test]
fn when_frames_stop_the_screen_says_so_and_keys_still_work() {
    let home = Home::default();
    let server = home.server("--wrap");
    let mut ada = client(&home, &server.address);
    ada.shows("steer");
    signal(server.process.child.id(), "STOP");
    ada.until(|text| text.contains("Waiting for the server") || text.contains("Reconnecting"));
    ada.press("?");
    ada.shows("leave the game");
    ada.press("\x03");
    assert_eq!(ada.exit_code(), 0);
}

#[test]
fn a_password_is_asked_for_unseen_and_never_logged() {
    let home = Home::default();
    let server = home.server("--password sesame");
    let address = &server.address;
    let no_password = format!("snake-client {address} --json");
    home.run(&no_password).fails(1, "needs a password");
    let wrong_password = format!("snake-client rooms --server {address} --password sesamo");
    home.run(&wrong_password).fails(1, "is wrong");

    let mut ada = client(&home, address);
    ada.shows("Password for");
    ada.press("sesamo\r");
    let screen = ada.shows("That password is wrong. Password for");
    assert!(!screen.contains("sesam"));
    ada.press("sesame\r");
    ada.shows("steer");

    wait_until(|| home.log().contains("joined"), || home.log());
    let log = home.log();
    assert!(log.contains("wrong password"));
    assert!(!log.contains("sesam"));
}
