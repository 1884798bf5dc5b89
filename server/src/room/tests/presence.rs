//! Seats, the line, idling, and dropped connections.

use super::*;

#[test]
fn equal_names_get_a_number() {
    let mut table = Table::new(endless(), false, 1);
    for name in ["ada", "ADA", "ada", "ada 2"] {
        table.join(name);
    }
    assert_eq!(table.names(), ["ada", "ADA 2", "ada 3", "ada 2 2"]);
}

#[test]
fn an_idle_player_makes_way_after_60_seconds_but_only_for_someone_waiting() {
    let mut table = Table::new(
        Wishes {
            seats: Some(1),
            ..endless()
        },
        false,
        1,
    );
    let ada = table.join("ada");
    table.enter("eve", Role::Spectator, None);
    table.wait(90 * SECOND);
    table
        .room
        .act(ada, Intent::Turn(Turn::next_tick(Direction::Up)));
    table.join("bob");
    table.wait(60 * SECOND - SECOND / 10);
    assert_eq!(table.names(), ["ada"]);
    table.beat();
    assert_eq!(
        (table.names(), table.room.members.watching()),
        (vec!["bob"], 2)
    );
    assert_eq!(table.room.game.snakes().len(), 1);
}

#[test]
fn a_second_of_silence_lifts_the_snake_and_a_word_brings_it_back_whole() {
    let mut table = Table::new(endless(), false, 1);
    let ada = table.join("ada");
    table.eat(ada);
    table.beat();
    table.fall_silent(ada);
    table.wait(SECOND);
    assert!(table.snake(ada).is_some());
    table.beat();
    assert_eq!(table.snake(ada), None);

    table.talking.push(ada);
    table.beat();
    let snake = table.snake(ada).unwrap();
    assert_eq!((snake.body.len(), snake.score, snake.wait), (4, 1, 10));
    assert_eq!(table.room.take_runs(), []);
}

#[test]
fn a_run_can_be_resumed_once_and_the_seat_any_number_of_times() {
    let mut table = Table::new(endless(), false, 1);
    let first = table.join("ada");
    table.eat(first);
    table.drop_line(first);
    let second = table.resume(first);
    table.beat();
    assert_eq!(
        (second.id, table.snake(second).unwrap().score),
        (first.id, 1)
    );
    assert!(!table.room.act(first, Intent::Respawn));

    table.drop_line(second);
    let third = table.resume(second);
    table.beat();
    assert_eq!((table.names(), table.snake(third)), (vec!["ada"], None));
    assert_eq!(table.room.take_runs()[0].score, 1);
}

#[test]
fn a_seat_is_held_for_30_seconds_and_given_up_at_once_by_quitting() {
    let mut table = Table::new(
        Wishes {
            seats: Some(1),
            ..endless()
        },
        false,
        1,
    );
    let [ada, bob, _] = ["ada", "bob", "cy"].map(|name| table.join(name));
    table.eat(ada);
    table.drop_line(ada);
    table.wait(30 * SECOND + SECOND / 10);
    assert_eq!(table.names(), ["ada"]);
    table.beat();
    assert_eq!(
        (table.room.take_runs()[0].score, table.names()),
        (1, vec!["bob"])
    );
    table.room.leave(bob);
    table.beat();
    assert_eq!(table.names(), ["cy"]);
}

#[test]
fn a_solo_game_pauses_for_an_absent_player_every_time() {
    let mut table = Table::new(endless(), true, 1);
    let mut ada = table.join("ada");
    table.eat(ada);
    for _ in 0..3 {
        let body = table.snake(ada).unwrap().body.clone();
        table.drop_line(ada);
        table.wait(20 * SECOND);
        ada = table.resume(ada);
        table.wait(SECOND);
        assert_eq!(table.snake(ada).unwrap().body, body);
        table.wait(SECOND);
        assert_ne!(table.snake(ada).unwrap().body, body);
    }
}

#[test]
fn a_forged_token_and_a_spectators_turns_touch_nobody() {
    let mut table = Table::new(endless(), false, 1);
    let ada = table.join("ada");
    table.wait(2 * SECOND);
    let heading = table.snake(ada).unwrap().heading;
    let forger = table.enter("eve", Role::Person, Some(Token([7; 16])));
    let watcher = table.enter("sam", Role::Spectator, Some(ada.token));
    table
        .room
        .act(watcher, Intent::Turn(Turn::next_tick(heading.clockwise())));
    table.room.act(watcher, Intent::Respawn);
    table.beat();
    assert!(table.room.honours(ada) && forger.id != ada.id && forger.token != Token([7; 16]));
    assert_eq!(
        (table.names(), table.snake(ada).unwrap().heading),
        (vec!["ada", "eve"], heading)
    );
}
