//! What each mode adds.

use super::*;
use crate::game::modes::{royale::Royale, rules_for};

/// A game with one snake that has yet to move.
fn lone(settings: Settings, seed: u64) -> Game {
    let mut game = empty_game(settings, seed);
    assert!(game.spawn(A));
    game
}

#[test]
fn the_period_falls_with_each_of_100_fruit_and_never_below_the_tick() {
    for tick_ms in [10, 100, 1000] {
        let tick = Duration::from_millis(tick_ms.into());
        let mut game = lone(
            Settings {
                tick_ms,
                ..settings(Mode::Speed, 20, 30)
            },
            0,
        );
        assert_eq!(game.period(), 2 * tick);
        for _ in 0..100 {
            let before = game.period();
            feed(&mut game, A);
            assert!(game.period() > tick);
            assert!(game.period() < before);
        }
    }
}

#[test]
fn a_lifted_snake_keeps_its_stones_and_a_retired_one_takes_the_newest() {
    let mut game = lone(settings(Mode::Stone, 20, 30), 0);
    game.spawn(Seat(1));
    for seat in [Seat(1), Seat(1), A] {
        feed(&mut game, seat);
    }
    let stones = game.stones().to_vec();
    assert_eq!(stones.len(), 6);
    game.lift(Seat(1));
    game.step();
    assert_eq!(game.stones(), stones);
    assert_eq!(game.retire(Seat(1)), Some(2));
    game.step();
    assert_eq!(game.stones(), &stones[..2]);
}

#[test]
fn over_1000_seeds_stones_neither_ambush_nor_trap() {
    for seed in 0..1000 {
        let rows = 10 + (seed % 3) as u8;
        let mut game = lone(settings(Mode::Stone, rows, 14), seed);
        game.world.board.wrap = seed % 4 == 0;
        for eaten in 1..=25 {
            feed(&mut game, A);
            assert!(game.stones().len() == 2 * eaten || eaten > 8, "seed {seed}");
        }

        let board = game.board();
        let snake = &game.snakes()[&A];
        let lane: Vec<Cell> = board.ray(snake.head(), snake.heading).take(8).collect();
        for &stone in game.stones() {
            assert!(board.distance(stone, snake.head()) > 3, "seed {seed}");
            assert!(!lane.contains(&stone), "seed {seed}");
        }

        let is_open = |cell: &Cell| !matches!(game.grid().get(*cell), Tile::Wall | Tile::Stone);
        for cell in board.size.cells().filter(is_open) {
            let exits = board.neighbours(cell).into_iter().filter(is_open);
            assert!(exits.count() >= 2, "seed {seed} has a dead end at {cell}");
        }
        assert!(is_floor_joined_up(&game), "seed {seed} has a pocket");
    }
}

#[test]
fn a_ring_kills_heads_spares_tails_and_takes_fruit() {
    let mut game = game(
        "v....o
         >A....
         ......
         ......
         ......
         ..>B..",
    );
    let rings = Rings {
        closed: 0,
        next: Some(1),
    };
    game.mode = Box::new(Royale { rings });
    let crash = Crash {
        seat: Seat(1),
        cause: Cause::Wall,
        by: None,
        at: Cell::new(3, 5),
        score: 0,
    };
    assert_eq!(play(&mut game, &[""]), [crash]);
    assert_board(
        &game,
        "######
         #>A..#
         #....#
         #....#
         #....#
         ######",
    );
    assert_eq!(game.fruit(), []);
}

#[test]
fn rings_close_at_20_seconds_then_every_5_until_the_short_side_is_2_or_3() {
    for (rows, expected) in [
        (6, vec![200, 250]),
        (7, vec![200, 250]),
        (8, vec![200, 250, 300]),
    ] {
        let mut game = empty_game(settings(Mode::Royale, rows, 30), 0);
        game.start_round();
        let mut closing_ticks = Vec::new();
        for tick in 1..500 {
            let before = game.rings().closed;
            game.step();
            if game.rings().closed > before {
                closing_ticks.push(tick);
            }
        }
        assert_eq!(closing_ticks, expected);
    }
}

#[test]
fn in_a_hall_every_ring_has_closed_by_150_seconds() {
    for (side, tick_ms) in [(44, 100), (100, 100), (100, 1000), (224, 100), (250, 70)] {
        let hall = Settings {
            seats: 38,
            tick_ms,
            ..settings(Mode::Royale, side, side)
        };
        let mut game = empty_game(hall, 0);
        game.start_round();
        for _ in 0..150_000 / u32::from(tick_ms) {
            game.step();
        }
        assert_eq!(game.rings().closed, side / 2 - 1, "{side} {tick_ms}");
    }
}

#[test]
fn a_mode_that_this_build_lacks_is_refused_by_name() {
    let chess = Mode::Unknown("chess".parse().unwrap());
    let refusal = Game::new(settings(chess, 8, 8), GameRng::new(Some(0))).unwrap_err();
    assert!(refusal.0.contains("no mode called chess"));
}

fn in_mode(mode: Mode, picture: &str) -> Game {
    let mut game = game(picture);
    game.mode = rules_for(&mode).unwrap();
    game
}

/// Steps, and takes away any fruit that fell by chance, which is all that is not on these cells.
fn step_keeping(game: &mut Game, cells: &[(i16, i16)]) {
    game.step();
    let cells: Vec<Cell> = cells.iter().copied().map(Cell::from).collect();
    keep_only_fruit(game, &cells);
}

#[test]
fn in_feast_every_second_cell_of_a_crashed_snake_is_fruit_that_a_rival_can_eat() {
    let mut game = in_mode(
        Mode::Feast,
        ">>>>>A
         ......
         ......
         .....B",
    );
    game.world.snakes.get_mut(&Seat(1)).unwrap().heading = Direction::Up;
    let top_row: Vec<_> = (0..6).map(|x| (x, 0)).collect();
    step_keeping(&mut game, &top_row);
    assert_board(
        &game,
        ".o.o.o
         ......
         .....B
         ......",
    );
    step_keeping(&mut game, &top_row);
    step_keeping(&mut game, &top_row);
    assert_eq!(game.snakes()[&Seat(1)].score, 1);
}

#[test]
fn in_feast_remains_come_beside_the_usual_fruit_and_last_15_seconds() {
    let mut game = in_mode(Mode::Feast, ">>>>>A ...... ...... ......");
    game.step();
    let usual = game.fruit()[3];
    for _ in 0..150 {
        assert_eq!(game.fruit().len(), 4);
        game.step();
    }
    assert_eq!(game.fruit(), [usual]);
}

#[test]
fn in_feast_crashes_leave_at_most_2000_fruit() {
    let mut game = empty_game(settings(Mode::Feast, 250, 250), 0);
    for row in 0..40 {
        let body = (0..250).rev().map(|x| Cell::new(x, row));
        game.world
            .just_crashed
            .push(Snake::new(body, Direction::Right, 0));
    }
    game.mode.after_crashes(&mut game.world);
    assert_eq!(game.fruit().len(), 2000);
}

#[test]
fn in_trail_a_tail_never_moves_and_no_fruit_falls() {
    let mut game = lone(settings(Mode::Trail, 20, 30), 0);
    let start = game.snakes()[&A].head();
    for _ in 0..18 {
        game.step();
        assert_eq!(game.fruit(), []);
    }
    assert_eq!(game.snakes()[&A].tail(), start);

    let mut game = in_mode(Mode::Trail, ">A... ..... ..... .....");
    game.mode.after_crashes(&mut game.world);
    assert_eq!(play(&mut game, &["", "d", "l", ""]), []);
    assert_board(
        &game,
        ">>v..
         A<<..
         .....
         .....",
    );
    // In any other mode it is safe to follow a tail.
    assert_eq!(play(&mut game, &["u"])[0].cause, Cause::Itself);
}
