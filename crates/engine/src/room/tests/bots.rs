//! The server's own players.

use super::*;

fn with_bots(bots: u16) -> RoomOptions {
    RoomOptions {
        bots: Some(bots),
        ..RoomOptions::default()
    }
}

#[test]
fn bots_give_their_seats_to_people_take_them_back_and_are_not_ranked() {
    let mut test = TestRoom::shared(RoomOptions {
        seats: Some(2),
        ..with_bots(2)
    });
    test.beat();
    assert!(!test.room.is_open());
    let ada = test.join("ada");
    test.beat();
    assert_eq!(test.names(), ["adder", "ada"]);
    test.room.leave(ada);
    test.wait(200 * SECOND);
    assert_eq!(test.names(), ["adder", "boa"]);
    let ranked: Vec<_> = test.take_finished_runs().iter().map(|run| run.id).collect();
    assert_eq!(ranked, [ada.id]);
}

#[test]
fn bots_score_in_every_mode_that_has_fruit() {
    for mode in Mode::all().into_iter().filter(|mode| *mode != Mode::Trail) {
        let mut test = TestRoom::shared(RoomOptions {
            mode: Some(mode.clone()),
            ..with_bots(3)
        });
        let mut beats = 0;
        while test
            .room
            .game
            .snakes()
            .values()
            .all(|snake| snake.score < 3)
        {
            assert!(beats < 1000, "{mode}");
            test.beat();
            beats += 1;
        }
    }
}

/// A lone bot's score when it first dies.
fn final_score(seed: u64) -> u32 {
    let mut test = TestRoom::new(with_bots(1), false, seed);
    for _ in 0..100_000 {
        test.room.tick_or_stand_still();
        if let Some(Life::Out { score, .. }) = test.room.members.all().next().map(Player::life) {
            let board_filled = test.room.game.fruit().is_empty();
            assert!(!board_filled, "seed {seed} ended without a death");
            return *score;
        }
    }
    panic!("seed {seed} did not end");
}

#[test]
fn alone_a_bots_median_score_over_100_seeds_is_at_least_60_and_it_does_die() {
    let mut scores: Vec<u32> = (0..100).map(final_score).collect();
    scores.sort();
    println!(
        "median {}, from {} to {}",
        scores[49], scores[0], scores[99]
    );
    assert!(scores[49] >= 60, "{scores:?}");
}
