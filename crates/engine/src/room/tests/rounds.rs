//! Rounds, as royale has them.

use super::*;

fn royale() -> RoomOptions {
    RoomOptions {
        mode: Some(Mode::Royale),
        ..RoomOptions::default()
    }
}

fn wins(test: &TestRoom) -> Vec<u32> {
    test.each(|player| player.wins)
}

#[test]
fn a_round_waits_for_two_counts_down_and_leaves_latecomers_for_the_next() {
    let mut test = TestRoom::shared(royale());
    let ada = test.join("ada");
    test.wait(5 * SECOND);
    assert_eq!(test.phase(), Phase::Waiting);
    assert_eq!(test.snake(ada), None);
    test.join("bob");
    assert_eq!(test.run_to(Phase::Countdown), 1);
    let cy = test.join("cy");
    assert_eq!(test.run_to(Phase::Playing), 30);
    test.send(cy, Intent::Respawn);
    let snake = test.snake(ada).unwrap();
    assert!(snake.is_moving());
    assert_eq!(snake.head(), snake.tail());
    test.beat();
    assert_eq!(test.snake(cy), None);
    // Nobody steers, and that holds nothing up.
    test.run_to(Phase::Over);
    assert_eq!(test.run_to(Phase::Countdown), 40);
    assert_eq!(test.room.game.snakes().len(), 3);
}

#[test]
fn the_last_alive_wins_and_a_lost_connection_is_out_but_keeps_its_tally() {
    let mut test = TestRoom::shared(royale());
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.run_to(Phase::Playing);
    test.lose_connection(bob);
    assert_eq!(test.run_to(Phase::Over), 1);
    assert_eq!(wins(&test), [1, 0]);
    test.reconnect(bob);
    test.run_to(Phase::Playing);
    test.lose_connection(ada);
    assert_eq!(test.run_to(Phase::Over), 1);
    assert_eq!(wins(&test), [1, 1]);
}

#[test]
fn a_countdown_that_loses_its_second_snake_is_no_run_and_no_win() {
    let mut test = TestRoom::shared(royale());
    test.join("ada");
    let bob = test.join("bob");
    test.run_to(Phase::Countdown);
    test.room.leave(bob);
    test.run_to(Phase::Waiting);
    assert_eq!(wins(&test), [0]);
    assert!(test.take_finished_runs().iter().all(|run| run.id == bob.id));
}

#[test]
fn a_cancelled_countdown_does_not_report_an_earlier_run_again() {
    let mut test = TestRoom::shared(royale());
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.run_to(Phase::Over);
    test.run_to(Phase::Countdown);
    let mut cursor = test.feed.cursor(ada.id);
    test.room.leave(bob);
    test.run_to(Phase::Waiting);
    let is_personal = |update: &Update| matches!(update, Update::Personal(_));
    assert!(!test.read(&mut cursor).iter().any(is_personal));
}

#[test]
fn a_draw_is_nobodys_win() {
    let mut test = TestRoom::shared(royale());
    let ada = test.join("ada");
    let bob = test.join("bob");
    let mut cursor = test.feed.cursor(ada.id);
    test.run_to(Phase::Playing);
    test.lose_connection(ada);
    test.lose_connection(bob);
    test.run_to(Phase::Over);
    assert!(
        test.read(&mut cursor)
            .contains(&Update::Outcome(Outcome::Draw))
    );
    assert_eq!(wins(&test), [0, 0]);
    assert_eq!(test.run_to(Phase::Waiting), 40);
}

#[test]
fn rounds_of_bots_come_to_an_end() {
    for seed in 0..10 {
        let options = RoomOptions {
            bots: Some(4),
            ..royale()
        };
        let mut test = TestRoom::new(options, false, seed);
        test.run_to(Phase::Over);
        let total_wins: u32 = wins(&test).iter().sum();
        assert_eq!(total_wins as usize, test.room.game.snakes().len());
    }
}

#[test]
fn whoever_joins_while_a_round_is_over_is_told_who_won_and_only_once() {
    let mut test = TestRoom::shared(royale());
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.run_to(Phase::Playing);
    test.room.leave(bob);
    let joined_just_before = test.feed.cursor(PlayerId(9));
    test.run_to(Phase::Over);
    let joined_after = test.feed.cursor(PlayerId(9));
    test.beat();
    for mut cursor in [joined_just_before, joined_after] {
        let mut updates = test.read(&mut cursor);
        updates.retain(|update| matches!(update, Update::Outcome(_)));
        assert_eq!(updates, [Update::Outcome(Outcome::Winner(ada.id))]);
    }
}

#[test]
fn a_seat_goes_to_the_line_between_rounds_after_a_minute_without_a_key() {
    let mut test = TestRoom::shared(RoomOptions {
        seats: Some(2),
        ..royale()
    });
    let ada = test.join("ada");
    test.join("bob");
    test.join("cy");
    while test.names() == ["ada", "bob"] {
        test.send(ada, turn(Direction::Up));
        test.beat();
    }
    assert_eq!(test.names(), ["ada", "cy"]);
    assert_eq!(test.phase(), Phase::Over);
    assert!((MINUTE..MINUTE + 15 * SECOND).contains(&test.room.clock.now()));
}
