//! Players and spectators in one room.

use super::*;

/// Waits for a head on this screen to move along the given axis, twice running.
fn moves(pty: &Pty, head: &str, vertically: bool) {
    let mut seen = Vec::new();
    eventually(|| {
        seen.extend(
            pty.cells(head)
                .first()
                .filter(|&cell| seen.last() != Some(cell))
                .copied(),
        );
        let along = |pair: &[snake_protocol::Cell]| (pair[0].x == pair[1].x) == vertically;
        let moved = seen.len() > 2 && seen[seen.len() - 3..].windows(2).all(along);
        moved
            .then_some(())
            .ok_or(format!("{head} has been at {seen:?}"))
    });
}

#[test]
fn two_players_and_a_spectator_see_the_same_game() {
    let home = Home::default();
    let server = home.server("--wrap --seed 1");
    let enter = |flags| client(&home, &format!("{} --theme ascii {flags}", server.address));
    let (mut ada, mut bob, watcher) = (
        enter("--name ada"),
        enter("--name bob"),
        enter("--spectate"),
    );
    for screen in [&ada, &bob, &watcher] {
        screen.until(|text| {
            ["ada", "bob", "1 watching"]
                .iter()
                .all(|words| text.contains(words))
        });
    }
    eventually(|| {
        let fruit = [&ada, &bob, &watcher].map(|screen| screen.cells("o"));
        let heads = (ada.cells("&"), bob.cells("&"), watcher.cells("&"));
        let same = fruit[0].len() == 2 && fruit[0] == fruit[1] && fruit[1] == fruit[2];
        if same
            && heads.2.len() == 2
            && heads
                .2
                .iter()
                .all(|it| heads.0.contains(it) != heads.1.contains(it))
        {
            return Ok(());
        }
        // They may have run into each other.
        [&mut ada, &mut bob]
            .into_iter()
            .for_each(|player| player.press("r"));
        Err(format!("{fruit:?} {heads:?}"))
    });

    bob.press("\x03");
    assert_eq!(bob.exit_code(), 0);
    watcher.until(|text| !text.contains(" bob  "));
    eventually(|| {
        (watcher.cells("&").len() <= 1)
            .then_some(())
            .ok_or("two snakes".into())
    });
}

#[test]
fn a_key_moves_the_snake_on_every_screen() {
    let home = Home::default();
    let server = home.server("--wrap --seats 1");
    let enter = |flags| client(&home, &format!("{} --theme ascii {flags}", server.address));
    let mut ada = enter("--name ada");
    ada.shows("ada");
    let others = [enter("--name bob"), enter("--spectate")];
    for (keys, vertically) in [("\x1b[A", true), ("D", false), ("j", true)] {
        ada.press(keys);
        moves(&ada, "@", vertically);
        others
            .iter()
            .for_each(|screen| moves(screen, "&", vertically));
    }
}

#[test]
fn a_client_beyond_the_seats_is_told_its_place_and_seated_in_turn() {
    let home = Home::default();
    let server = home.server("--seats 1 --wrap");
    let enter = |name, words| {
        let pty = client(&home, &format!("{} --name {name}", server.address));
        pty.shows(words);
        pty
    };
    let (mut ada, bob, cy) = (
        enter("ada", "steer"),
        enter("bob", "number 1 in line"),
        enter("cy", "number 2 in line"),
    );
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
    let mut ada = client(
        &home,
        &format!("{} --name ada --theme ascii", server.address),
    );
    ada.until(|text| {
        ["You hit the wall", "Score ", "r play again", "X"]
            .iter()
            .all(|it| text.contains(it))
    });
    watcher.shows("ada hit the wall");
    ada.press("R");
    ada.shows("YOU");
}

#[test]
fn a_stopping_server_tells_its_clients_and_they_rejoin_the_same_room_after_a_restart() {
    for name in ["INT", "TERM"] {
        let home = Home::default();
        let server = home.server("");
        let ada = client(
            &home,
            &format!("{} --room den --mode stone --wrap", server.address),
        );
        ada.shows("room den");
        let port = server.port().to_owned();
        signal(server.process.child.id(), name);
        assert_eq!(server.process.finish().code, Some(0));
        ada.until(|text| text.contains("Reconnecting") && text.contains("the server has stopped"));

        let server =
            home.listen(home.command(&format!("snake-server --bind 127.0.0.1 --port {port}")));
        ada.until(|text| !text.contains("Reconnecting"));
        let rooms = home
            .run(&format!(
                "snake-client rooms --json --server {}",
                server.address
            ))
            .json();
        assert_eq!(
            [&rooms[1]["name"], &rooms[1]["mode"], &rooms[1]["players"]],
            [&json!("den"), &json!("stone"), &json!(1)]
        );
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
    ada.shows("pause a solo game");
    ada.press("\x03");
    assert_eq!(ada.exit_code(), 0);
}

#[test]
fn a_password_is_asked_for_unseen_and_never_logged() {
    let home = Home::default();
    let server = home.server("--password sesame");
    home.run(&format!("snake-client {} --json", server.address))
        .fails(1, "needs a password");
    home.run(&format!(
        "snake-client rooms --server {} --password sesamo",
        server.address
    ))
    .fails(1, "is wrong");
    let mut ada = client(&home, &server.address);
    ada.shows("Password for");
    ada.press("sesamo\r");
    assert!(
        !ada.shows("That password is wrong. Password for")
            .contains("sesam")
    );
    ada.press("sesame\r");
    ada.shows("steer");
    eventually(|| {
        home.log()
            .contains("joined")
            .then_some(())
            .ok_or(home.log())
    });
    assert!(home.log().contains("wrong password") && !home.log().contains("sesam"));
}
