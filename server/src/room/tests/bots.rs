//! The server's own players.

use super::*;

#[test]
fn bots_give_their_seats_to_people_take_them_back_and_are_not_ranked() {
    let mut table = Table::new(
        Wishes {
            seats: Some(2),
            bots: Some(2),
            ..Wishes::default()
        },
        false,
        1,
    );
    table.beat();
    assert!(table.room.is_empty());
    let ada = table.join("ada");
    table.beat();
    assert_eq!(table.names(), ["adder", "ada"]);
    table.room.leave(ada);
    table.wait(200 * SECOND);
    assert_eq!(table.names(), ["adder", "boa"]);
    assert_eq!(
        table
            .room
            .take_runs()
            .iter()
            .map(|run| run.id)
            .collect::<Vec<_>>(),
        [ada.id]
    );
}

#[test]
fn bots_score_in_every_mode() {
    for mode in [Mode::Classic, Mode::Speed, Mode::Stone, Mode::Royale] {
        let mut table = Table::new(
            Wishes {
                mode: Some(mode),
                bots: Some(3),
                ..Wishes::default()
            },
            false,
            1,
        );
        let scored = |_| {
            table.beat() > Duration::ZERO
                && table.room.game.snakes().values().any(|it| it.score >= 3)
        };
        assert!((0..1000).any(scored), "{mode}");
    }
}

#[test]
fn alone_a_bots_median_score_over_100_seeds_is_at_least_60_and_it_does_die() {
    let score = |seed| {
        let mut table = Table::new(
            Wishes {
                bots: Some(1),
                ..Wishes::default()
            },
            false,
            seed,
        );
        let death = (0..100_000).find_map(|_| {
            table.room.tick();
            table.room.events.pop()
        });
        let Some(Update::Death(death)) = death else {
            panic!("seed {seed} ended in {death:?}")
        };
        death.score
    };
    let mut scores: Vec<u32> = (0..100).map(score).collect();
    scores.sort();
    println!(
        "median {}, from {} to {}",
        scores[49], scores[0], scores[99]
    );
    assert!(scores[49] >= 60, "{scores:?}");
}
