//! The five stages, as a board, some moves and the board after.

use super::*;

#[track_caller]
fn check(before: &str, ticks: &[&str], after: &str) {
    let mut game = game(before);
    assert_eq!(play(&mut game, ticks), []);
    assert_board(&game, after);
}

/// Who dies in the next tick, how and by whom, which must not depend on who joined first.
#[track_caller]
fn check_deaths(picture: &str, expected: &[&str]) {
    for heads in ["ABC", "CBA"] {
        let letter = |seat: Seat| heads.chars().nth(seat.0.into()).unwrap();
        let mut deaths = Vec::new();
        for crash in seated(picture, heads).step().crashes {
            let by = crash.by.map_or('-', letter);
            deaths.push(format!("{} {:?} {by}", letter(crash.seat), crash.cause));
        }
        deaths.sort();
        assert_eq!(deaths, expected, "seated as {heads}");
    }
}

#[test]
fn a_fast_u_turn_takes_two_ticks() {
    check(
        ".....
         >>A..
         .....
         .....",
        &["ul", ""],
        ".A<..
         ..^..
         .....
         .....",
    );
}

#[test]
fn a_lone_reversal_is_ignored() {
    check(">>A.. ..... ..... .....", &["l"], ".>>A. ..... ..... .....");
}

#[test]
fn a_held_key_does_not_delay_the_turn_after_it() {
    check(
        ">>A.. ..... ..... .....",
        &["rrrrrrrrrrrrrrrd"],
        ".>v.. ..A.. ..... .....",
    );
}

#[test]
fn the_queue_holds_nine_turns() {
    check(
        ">>A.. ..... ..... .....",
        &["rlrlrlrld"],
        ".>v.. ..A.. ..... .....",
    );
    check(
        ">>A.. ..... ..... .....",
        &["rlrlrlrlrd"],
        ".>>A. ..... ..... .....",
    );
}

#[test]
fn an_early_turn_waits_for_its_tick_but_no_more_than_ten() {
    for (stamp, x) in [(3, 3), (10, 10), (11, 10), (Tick::MAX, 10)] {
        let mut game = game(">A........... ............. ............. .............");
        game.steer(
            A,
            Turn {
                direction: Direction::Down,
                tick: stamp,
            },
        );
        play(&mut game, &vec![""; x as usize]);
        assert_eq!(game.snakes()[&A].head(), Cell::new(x, 1), "stamped {stamp}");
    }
}

#[test]
fn a_snake_on_one_cell_may_face_any_way() {
    check("..A. .... .... ....", &["l"], ".A.. .... .... ....");
    check(".Ao. .... .... ....", &["", "l"], ".A<. .... .... ....");
}

#[test]
fn eating_keeps_the_tail_still_for_the_next_tick() {
    check(">Ao.. ..... ..... .....", &[""], ".>A.. ..... ..... .....");
    check(
        ">Ao.. ..... ..... .....",
        &["", ""],
        ".>>A. ..... ..... .....",
    );
}

#[test]
fn circling_behind_your_own_tail_is_safe() {
    let circle = "v<..
                  A^..
                  ....
                  ....";
    check(circle, &["r", "u", "l", "d"], circle);
}

#[test]
fn circling_just_after_eating_is_not() {
    let mut game = game(
        "A<..
         o^..
         .^..
         ....",
    );
    let crash = Crash {
        seat: A,
        cause: Cause::Itself,
        by: None,
        at: Cell::new(1, 1),
        score: 1,
    };
    assert_eq!(play(&mut game, &["d", "r"]), [crash]);
}

#[test]
fn a_wall_kills_just_off_the_board_unless_it_wraps() {
    let mut walled = game("..>A .... .... ....");
    let mut open = walled.clone();
    open.world.board.wrap = true;
    let crash = Crash {
        seat: A,
        cause: Cause::Wall,
        by: None,
        at: Cell::new(4, 0),
        score: 0,
    };
    assert_eq!(play(&mut walled, &[""]), [crash]);
    assert_eq!(play(&mut open, &[""]), []);
    assert_board(&open, "A..> .... .... ....");
}

#[test]
fn head_on_only_a_strictly_longest_snake_lives() {
    for middle in ['.', 'o'] {
        let rest = "....... ....... .......";
        check_deaths(&format!(".>A{middle}B<. {rest}"), &["A Head B", "B Head A"]);
        check_deaths(&format!(">>A{middle}B<. {rest}"), &["B Head A"]);
        check_deaths(
            &format!(".>A{middle}B<< ...C... ...^... ......."),
            &["A Head B", "C Head B"],
        );
    }
}

#[test]
fn every_head_on_a_fruit_eats_it() {
    let mut game = game(">>AoB<. ....... ....... .......");
    assert_eq!(play(&mut game, &[""])[0].score, 1);
    assert_eq!(game.snakes()[&A].score, 1);
}

#[test]
fn swapping_cells_kills_both_whatever_their_lengths() {
    for top in [".>AB<. ......", ">>AB<. ......", ">>AB<. ..oo.."] {
        check_deaths(&format!("{top} ...... ......"), &["A Body B", "B Body A"]);
    }
}

#[test]
fn a_snake_that_hits_a_wall_or_stone_is_gone_before_others_are_judged() {
    check_deaths("..B. >A^. ..^. ....", &["B Wall -"]);
    check_deaths("..#. ..B. >A^. ..^.", &["B Stone -"]);
}

#[test]
fn a_snake_that_hits_a_body_still_kills_in_that_tick() {
    check_deaths(".>>C. ..B.. >A^.. ..^..", &["A Body B", "B Body C"]);
}

#[test]
fn following_a_rivals_tail_is_safe() {
    check(">A>B. ..... ..... .....", &[""], ".>A>B ..... ..... .....");
}

#[test]
fn a_waiting_snake_can_be_aimed_and_counts_as_body() {
    let mut game = game(">BA. .... .... ....");
    game.freeze(A, 2);
    let crash = play(&mut game, &["d"])[0];
    assert_eq!(crash.seat, Seat(1));
    assert_eq!(crash.cause, Cause::Body);
    assert_eq!(crash.by, Some(A));
    play(&mut game, &["", ""]);
    assert_board(&game, ".... ..A. .... ....");
}

#[test]
fn a_long_snake_that_waits_can_be_aimed_any_way_but_into_its_neck() {
    for (keys, after) in [
        (["u", "l"], "..A. .>^. .... ...."),
        (["u", "d"], ".... .>v. ..A. ...."),
    ] {
        let mut game = game(".... >>A. .... ....");
        game.freeze(A, 2);
        assert_eq!(play(&mut game, &[keys[0], keys[1], ""]), []);
        assert_board(&game, after);
    }
}

#[test]
fn filling_a_4x4_board_wins_and_clears_it() {
    let mut game = game("A... .... .... ....");
    let tour = "rrrdlldrrdllluuu".chars().cycle().take(16 * 16);
    let mut full_board = None;
    for key in tour {
        press(&mut game, &key.to_string());
        let report = game.step();
        assert_eq!(report.crashes, []);
        full_board = report.full_board;
        if full_board.is_some() {
            break;
        }
    }
    assert_eq!(
        full_board,
        Some(FullBoard {
            winner: Some(A),
            scores: vec![(A, 16)]
        })
    );
    assert_board(&game, ".... .... .... ....");
}

#[test]
fn equals_on_a_full_board_draw() {
    let mut game = game("v<<< >>Ao v<<< >>Bo");
    for snake in game.world.snakes.values_mut() {
        snake.grow();
    }
    assert_eq!(game.step().full_board.unwrap().winner, None);
}

#[test]
fn a_snake_spawns_stacked_and_waits_a_second_before_a_clear_run() {
    for seed in 0..200 {
        let mut game = empty_game(settings(Mode::Classic, 20, 30), seed);
        for seat in (0..8).map(Seat) {
            let before = game.clone();
            assert!(game.spawn(seat));
            let snake = &game.snakes()[&seat];
            assert_eq!(snake.length(), 3);
            assert_eq!(snake.tail(), snake.head());
            assert_eq!(snake.wait, 10);
            let ahead = |snake: &Snake| game.board().ray(snake.head(), snake.heading).take(8);
            assert!(ahead(snake).all(|cell| game.grid().get(cell).is_open()));
            assert!(
                before
                    .snakes()
                    .values()
                    .flat_map(ahead)
                    .all(|cell| cell != snake.head())
            );
        }
    }
}

#[test]
fn with_no_safe_cell_nobody_spawns() {
    assert!(!game("A... #### #### ####").spawn(Seat(1)));
}

#[test]
fn a_seed_means_the_same_in_every_release() {
    let mut rng = GameRng::new(Some(7));
    assert_eq!([(); 4].map(|()| rng.below(600)), [567, 299, 382, 472]);
    assert_eq!(GameRng::resume(7, 4).below(600), rng.below(600));
}

/// One tick in which snake A is protected. Returns whether it stopped short, and who crashed.
fn step_protected(game: &mut Game, keys: &str) -> (bool, Vec<Seat>) {
    press(game, keys);
    game.protect(A);
    let fruit = game.fruit().to_vec();
    let report = game.step();
    keep_only_fruit(game, &fruit);
    let crashed = report.crashes.iter().map(|crash| crash.seat).collect();
    (report.stopped_short == [A], crashed)
}

#[test]
fn a_protected_snake_stops_short_of_a_wall_a_stone_or_itself_for_one_tick() {
    for (picture, keys) in [
        ("..>A .... .... ....", ""),
        (">A#. .... .... ....", ""),
        ("v<.. A^.. .^.. ....", "r"),
    ] {
        let mut game = game(picture);
        assert_eq!(step_protected(&mut game, keys), (true, vec![]), "{picture}");
        assert_board(&game, picture);
        assert_eq!(play(&mut game, &[""]).len(), 1, "{picture}");
    }
}

#[test]
fn a_protected_snake_takes_a_turn_that_saves_it_and_follows_its_own_tail() {
    let mut turning = game("..>A .... .... ....");
    assert_eq!(step_protected(&mut turning, "d"), (false, vec![]));
    assert_board(&turning, "...v ...A .... ....");
    assert_eq!(
        step_protected(&mut game("v<.. A^.. .... ...."), "r"),
        (false, vec![])
    );
}

#[test]
fn protection_is_not_for_another_snakes_sake_and_rivals_can_hit_a_snake_that_stands() {
    let mut towards_a_rival = game(".... ..B. >A^. ..^.");
    assert_eq!(step_protected(&mut towards_a_rival, ""), (false, vec![A]));
    let mut saved_score = game("..>A ...B ...^ ....");
    assert_eq!(step_protected(&mut saved_score, ""), (true, vec![Seat(1)]));
}
