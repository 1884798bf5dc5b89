//! Seats, the line, idling, and dropped connections.

use super::*;

fn with_one_seat() -> TestRoom {
    TestRoom::shared(RoomOptions {
        seats: Some(1),
        ..endless()
    })
}

#[test]
fn equal_names_get_a_number() {
    let mut test = TestRoom::shared(endless());
    for name in ["ada", "ADA", "ada", "ada 2"] {
        test.join(name);
    }
    assert_eq!(test.names(), ["ada", "ADA 2", "ada 3", "ada 2 2"]);
}

#[test]
fn an_idle_player_makes_way_after_60_seconds_but_only_for_someone_waiting() {
    let mut test = with_one_seat();
    let ada = test.join("ada");
    test.join_as("eve", Role::Spectator, None);
    test.wait(90 * SECOND);
    test.send(ada, turn(Direction::Up));
    test.join("bob");
    test.wait(60 * SECOND);
    assert_eq!(test.names(), ["ada"]);
    test.beat();
    assert_eq!(test.names(), ["bob"]);
    assert_eq!(test.room.members.watching(), 2);
    assert_eq!(test.room.game.snakes().len(), 1);
}

#[test]
fn a_second_of_silence_lifts_the_snake_and_a_word_brings_it_back_whole() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    test.eat(ada);
    test.beat();
    test.fall_silent(ada);
    test.wait(SECOND);
    assert!(test.snake(ada).is_some());
    test.beat();
    assert_eq!(test.snake(ada), None);

    test.connected.push(ada);
    test.beat();
    let snake = test.snake(ada).unwrap();
    assert_eq!(snake.length(), 4);
    assert_eq!(snake.score, 1);
    assert_eq!(snake.wait, 10);
    assert_eq!(test.take_finished_runs(), []);
}

#[test]
fn a_run_can_be_resumed_once_and_the_seat_any_number_of_times() {
    let mut test = TestRoom::shared(endless());
    let first = test.join("ada");
    test.eat(first);
    test.lose_connection(first);
    test.beat();
    let second = test.reconnect(first);
    test.beat();
    assert_eq!(second.id, first.id);
    assert_eq!(test.snake(second).unwrap().score, 1);
    assert!(!test.room.is_current(first));

    test.lose_connection(second);
    test.beat();
    let third = test.reconnect(second);
    test.beat();
    assert_eq!(test.names(), ["ada"]);
    assert_eq!(test.snake(third), None);
    assert_eq!(test.take_finished_runs()[0].score, 1);
}

#[test]
fn a_seat_is_held_for_30_seconds_and_given_up_at_once_by_quitting() {
    let mut test = with_one_seat();
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.join("cy");
    test.eat(ada);
    test.lose_connection(ada);
    test.wait(30 * SECOND + SECOND / 10);
    assert_eq!(test.names(), ["ada"]);
    test.beat();
    assert_eq!(test.take_finished_runs()[0].score, 1);
    assert_eq!(test.names(), ["bob"]);
    test.room.leave(bob);
    test.beat();
    assert_eq!(test.names(), ["cy"]);
}

#[test]
fn a_solo_game_waits_10_minutes_for_an_absent_player_every_time() {
    let mut test = TestRoom::solo(endless());
    let mut ada = test.join("ada");
    test.eat(ada);
    for _ in 0..3 {
        let body = test.snake(ada).unwrap().body.clone();
        test.lose_connection(ada);
        test.wait(10 * MINUTE - SECOND);
        ada = test.reconnect(ada);
        test.wait(SECOND);
        assert_eq!(test.snake(ada).unwrap().body, body);
        test.wait(SECOND);
        assert_ne!(test.snake(ada).unwrap().body, body);
    }
}

#[test]
fn a_forged_token_and_a_spectators_turns_touch_nobody() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    test.wait(2 * SECOND);
    let heading = test.snake(ada).unwrap().heading;
    let forged = Token([7; 16]);
    let forger = test.join_as("eve", Role::Person, Some(forged));
    let watcher = test.join_as("sam", Role::Spectator, Some(ada.token));
    test.send(watcher, turn(heading.clockwise()));
    test.send(watcher, Intent::Respawn);
    test.beat();
    assert!(test.room.is_current(ada));
    assert_ne!(forger.id, ada.id);
    assert_ne!(forger.token, forged);
    assert_eq!(test.names(), ["ada", "eve"]);
    assert_eq!(test.snake(ada).unwrap().heading, heading);
}

#[test]
fn an_absence_is_forgiven_after_30_seconds_of_play() {
    for (time_between, goes_on) in [
        (29 * SECOND, false),
        (30 * SECOND, true),
        (65 * SECOND, true),
    ] {
        let mut test = TestRoom::shared(endless());
        let mut ada = test.join("ada");
        test.eat(ada);
        for _ in 0..2 {
            test.lose_connection(ada);
            test.beat();
            ada = test.reconnect(ada);
            test.wait(time_between);
        }
        assert_eq!(test.snake(ada).is_some(), goes_on, "{time_between:?}");
    }
}
