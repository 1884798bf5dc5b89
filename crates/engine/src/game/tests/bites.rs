//! Fangs and bites.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const B: Seat = Seat(1);
const C: Seat = Seat(2);

fn armed(picture: &str, seats: &[Seat]) -> Game {
    let mut game = game(picture);
    for &seat in seats {
        game.give_fang(seat);
    }
    game
}

/// Steps once, and keeps only the fruit that a bite has left.
fn bite(game: &mut Game) -> Report {
    let before = game.clone();
    let report = game.step();
    let remains = report
        .bites
        .iter()
        .flat_map(|bite| bite.lost.iter().skip(1).step_by(2));
    let kept: Vec<Cell> = remains.chain(before.fruit()).copied().collect();
    keep_only_fruit(game, &kept);
    report
}

fn summary(report: &Report) -> Vec<(Seat, Seat, usize)> {
    report
        .bites
        .iter()
        .map(|bite| (bite.by, bite.seat, bite.lost.len()))
        .collect()
}

fn causes(report: &Report) -> Vec<(Seat, Cause)> {
    report
        .crashes
        .iter()
        .map(|crash| (crash.seat, crash.cause))
        .collect()
}

#[test]
fn a_bite_cuts_a_body_spends_the_fang_and_leaves_fruit() {
    let mut game = armed(">>>>>>>B. ....A.... ....^.... ....^....", &[A]);
    game.world.snakes.get_mut(&B).unwrap().score = 5;
    let report = bite(&mut game);
    assert_board(&game, ".o.oA>>>B ....^.... ....^.... .........");
    assert_eq!(summary(&report), [(A, B, 4)]);
    assert_eq!(report.crashes, []);
    assert!(!game.snakes()[&A].has_fang);
    assert_eq!(game.snakes()[&B].score, 5);
}

#[test]
fn without_a_fang_the_same_move_is_a_crash() {
    let mut game = armed(">>>>>>>B. ....A.... ....^.... ....^....", &[B]);
    assert_eq!(causes(&bite(&mut game)), [(A, Cause::Body)]);
    assert!(game.snakes()[&B].has_fang);
}

#[test]
fn a_bite_of_a_neck_leaves_three_segments_on_one_cell() {
    let mut game = armed(">>>B.. ...A.. ...^.. ......", &[A]);
    assert_eq!(summary(&bite(&mut game)), [(A, B, 3)]);
    assert_board(&game, "..oAB. ...^.. ...... ......");
    assert_eq!(game.snakes()[&B].body, [Cell::new(4, 0); 3]);
}

#[test]
fn two_bites_on_one_snake_cut_it_at_the_one_nearer_its_head() {
    let mut game = armed(">>>>>>>>B. ...A..C... ...^..^... ..........", &[A, C]);
    assert_eq!(summary(&bite(&mut game)), [(A, B, 3), (C, B, 3)]);
    assert_board(&game, "..oA.oC>>B ...^..^... .......... ..........");
}

#[test]
fn a_biter_can_be_bitten_in_the_same_tick() {
    let mut game = armed(">>>>>B. ...A... ...^... .>C^... ...^... ...^...", &[A, C]);
    let report = bite(&mut game);
    assert_eq!(summary(&report), [(A, B, 3), (C, A, 2)]);
    assert_board(&game, "..oA>>B ...^... ...^... ..>C... ...o... .......");
}

#[test]
fn a_snake_can_bite_itself() {
    let mut game = armed(">>>>v. ...A<. ...... ......", &[A]);
    press(&mut game, "u");
    assert_eq!(summary(&bite(&mut game)), [(A, A, 3)]);
    assert_board(&game, "..oAv. ...^<. ...... ......");
}

#[test]
fn what_is_bitten_off_kills_nobody_in_that_tick() {
    let mut game = armed(">>>>>>B. ..C..A.. ..^..^.. ........", &[A]);
    assert_eq!(bite(&mut game).crashes, []);
    assert_board(&game, "..C.oA>B ..^..^.. ........ ........");
}

#[test]
fn walls_stones_heads_and_a_swap_still_kill() {
    for (picture, expected) in [
        ("..>A .... .... ....", vec![(A, Cause::Wall)]),
        (">A#. .... .... ....", vec![(A, Cause::Stone)]),
        (">A.B<< ...... ...... ......", vec![(A, Cause::Head)]),
        (
            ">AB< .... .... ....",
            vec![(A, Cause::Body), (B, Cause::Body)],
        ),
        (
            "..... ..C.. ..^.. >A^B< ..^.. ..^..",
            vec![(A, Cause::Body), (B, Cause::Body)],
        ),
    ] {
        let report = bite(&mut armed(picture, &[A, B]));
        assert_eq!(causes(&report), expected, "{picture}");
        assert_eq!(report.bites, []);
    }
}

#[test]
fn in_trail_a_bite_leaves_no_fruit_and_the_new_tail_stays() {
    let mut game = armed(">>>>>B... ...A..... ...^..... .........", &[A]);
    game.mode = crate::game::modes::rules_for(&Mode::Trail).unwrap();
    game.mode.after_crashes(&mut game.world);
    assert_eq!(summary(&game.step()), [(A, B, 4)]);
    press(&mut game, "l");
    game.step();
    assert_board(&game, "..A<>>>B. ...^..... ...^..... .........");
}

#[test]
fn a_bite_reaches_across_a_wrapped_edge() {
    let mut game = armed("v.... v.... v..>A v.... B.... .....", &[A]);
    game.world.board.wrap = true;
    assert_eq!(summary(&bite(&mut game)), [(A, B, 2)]);
    assert_board(&game, "..... o.... A...> v.... v.... B....");
}

#[test]
fn a_snake_that_stops_short_in_a_stall_keeps_its_tail_and_its_fang() {
    let mut game = armed(">>>>v. ...A<. ...... ......", &[A]);
    press(&mut game, "u");
    game.protect(A);
    let report = bite(&mut game);
    assert_eq!(report.stopped_short, [A]);
    assert_eq!(report.bites, []);
    assert!(game.snakes()[&A].has_fang);
}

#[test]
fn the_body_of_a_stalled_snake_can_be_bitten_but_not_its_head() {
    let mut game = armed(">>>>B ..A.C ..^.^ .....", &[A, C]);
    game.protect(B);
    let report = bite(&mut game);
    assert_eq!(summary(&report), [(A, B, 3)]);
    assert_eq!(causes(&report), [(C, Cause::Body)]);
}

/// Four snakes in a small space, which get a fang again at every tick and are long from the start.
fn melee(settings: Settings, seed: u64, mut check: impl FnMut(&Game, &Game, &Report)) {
    let mut game = empty_game(settings, seed);
    let mut keys = GameRng::new(Some(seed));
    for _ in 0..120 {
        for seat in (0..4).map(Seat) {
            if !game.snakes().contains_key(&seat) && game.spawn(seat) {
                let snake = game.world.snakes.get_mut(&seat).unwrap();
                snake.body.resize(8, snake.tail());
            }
            game.give_fang(seat);
            game.steer(seat, Turn::next_tick(Direction::ALL[keys.below(4)]));
            if keys.below(10) == 0 {
                game.protect(seat);
            }
        }
        let before = game.clone();
        let report = game.step();
        check(&before, &game, &report);
    }
}

fn check_bites(before: &Game, after: &Game, report: &Report) {
    let mut setup = after.setup();
    // A snake that stands still can be aimed away from the line of its neck, which no saved one is.
    for (_, snake) in &mut setup.snakes {
        let along_neck = after.board().direction(snake.body[1], snake.head());
        snake.heading = along_neck.unwrap_or(snake.heading);
    }
    let rebuilt = Game::from_setup(setup, after.settings().clone(), GameRng::new(Some(0)));
    assert_eq!(rebuilt.err(), None);
    for cell in after.board().size.cells() {
        if let Tile::Snake(seat) = after.grid().get(cell) {
            assert!(after.snakes()[&seat].body.contains(&cell));
        }
    }
    for bite in &report.bites {
        let biter = &after.snakes()[&bite.by];
        assert!(!biter.has_fang && biter.head() == bite.lost[0]);
        let was = &before.snakes()[&bite.seat];
        assert!(bite.lost.iter().all(|cell| was.body.contains(cell)));
        if let Some(victim) = after.snakes().get(&bite.seat) {
            assert!(victim.length() >= START_LENGTH && victim.score >= was.score);
            assert!(
                !bite.lost[1..]
                    .iter()
                    .any(|cell| victim.body.contains(cell) && *cell != victim.head())
            );
        }
    }
    for (seat, snake) in after.snakes() {
        assert_eq!(
            snake.has_fang,
            !report.bites.iter().any(|bite| bite.by == *seat)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn whatever_is_bitten_the_board_stays_sound(
        mode in prop::sample::select(Mode::all()), wrap: bool, seed: u64,
    ) {
        let settings = Settings { wrap, tick_ms: 1000, ..settings(mode, 8, 8) };
        let mut bites = 0;
        melee(settings, seed, |before, after, report| {
            check_bites(before, after, report);
            bites += report.bites.len();
        });
        prop_assert!(bites > 0);
    }
}
