//! Ratings of made-up players, whose real strengths are known.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;

use super::*;

/// They finish in the order given.
fn game(order: impl IntoIterator<Item = usize>) -> Vec<Finish> {
    let finish = |(place, player)| Finish {
        player,
        place,
        team: None,
    };
    (1..).zip(order).map(finish).collect()
}

/// In this race, any two finish in the order that their real ratings give odds for.
fn race(mut field: Vec<usize>, real: &[f64], rng: &mut Pcg32) -> Vec<Finish> {
    let mut times = vec![0.0; real.len()];
    for &player in &field {
        let strength = 10f64.powf(real[player] / SCALE);
        times[player] = -rng.random::<f64>().ln() / strength;
    }
    field.sort_by(|&one, &other| times[one].total_cmp(&times[other]));
    game(field)
}

#[test]
fn two_hundred_matches_of_eight_recover_the_order_and_the_gaps() {
    for (players, step) in [(8, 100.0), (12, 120.0)] {
        let middle = (players - 1) as f64 / 2.0;
        let real: Vec<f64> = (0..players)
            .map(|player| CENTRE + step * (player as f64 - middle))
            .collect();
        for seed in 0..20 {
            let mut rng = Pcg32::seed_from_u64(seed);
            let mut play = |_| {
                let mut field: Vec<usize> = (0..players).collect();
                field.shuffle(&mut rng);
                field.truncate(8);
                race(field, &real, &mut rng)
            };
            let games: Vec<_> = (0..200).map(&mut play).collect();
            let fitted = ratings(players, &games);
            assert!(fitted.is_sorted(), "seed {seed}: {fitted:?}");
            for (fitted, real) in fitted.iter().zip(&real) {
                assert!(
                    (fitted - real).abs() < step,
                    "seed {seed}: {fitted} for {real}"
                );
            }
        }
    }
}

#[test]
fn one_match_of_200_keeps_its_order_and_proves_little() {
    let fitted = ratings(200, &[game((0..200).rev())]);
    assert!(fitted.is_sorted_by(|low, high| low < high));
    assert!((1600.0..2000.0).contains(&fitted[199]), "{}", fitted[199]);
    assert!((fitted[0] + fitted[199] - 2.0 * CENTRE).abs() < 1.0);
}

#[test]
fn someone_who_has_never_lost_gains_ever_more_slowly() {
    let after = |wins| ratings(2, &vec![game([0, 1]); wins])[0];
    let [one, ten, twenty, thousand] = [1, 10, 20, 1000].map(after);
    assert!(CENTRE < one && one < ten && ten < twenty && twenty < thousand);
    assert!(twenty - ten < ten - one);
    assert!(thousand < 2300.0, "{thousand}");
}

#[test]
fn teammates_do_not_play_each_other_and_whoever_wins_in_every_team_is_best() {
    let doubles = |order: [usize; 4]| {
        let finish = |(team, player): (u16, usize)| Finish {
            player,
            place: team.into(),
            team: Some(team),
        };
        [1, 1, 2, 2].into_iter().zip(order).map(finish).collect()
    };
    let fixed = ratings(4, &vec![doubles([0, 1, 2, 3]); 5]);
    assert!((fixed[0] - fixed[1]).abs() < 1.0 && fixed[1] > fixed[2] + 200.0);

    let mixed = ratings(4, &[[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]].map(doubles));
    assert!(mixed[0] > mixed[1] + 100.0);
    assert!((mixed[1] - mixed[3]).abs() < 1.0);
}

#[test]
fn a_tie_or_a_game_without_rivals_leaves_everyone_average() {
    let mut tie = game([0, 1]);
    tie[1].place = 1;
    for rating in ratings(4, &[tie, game([2])]) {
        assert!((rating - CENTRE).abs() < 0.01, "{rating}");
    }
    assert!(ratings(0, &[]).is_empty());
}
