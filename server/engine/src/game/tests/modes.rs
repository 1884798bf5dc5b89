//! What speed, stone and royale add.

use std::collections::HashSet;

use super::*;
use crate::game::modes::royale::Royale;

/// A game with one snake that has yet to move.
fn lone(settings: Settings, seed: u64) -> Game {
    let mut game = empty_game(settings, seed);
    assert!(game.spawn(A));
    game
}

fn feed(game: &mut Game, seat: Seat) {
    game.world.snakes.get_mut(&seat).unwrap().grow();
    let head = game.snakes()[&seat].head();
    game.world.just_eaten.push(head);
    game.mode.after_crashes(&mut game.world);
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
        let mut reached = HashSet::from([snake.head()]);
        let mut frontier = vec![snake.head()];
        while let Some(cell) = frontier.pop() {
            let exits: Vec<Cell> = board.neighbours(cell).into_iter().filter(is_open).collect();
            assert!(exits.len() >= 2, "seed {seed} has a dead end at {cell}");
            for exit in exits {
                if reached.insert(exit) {
                    frontier.push(exit);
                }
            }
        }
        assert_eq!(
            reached.len() + game.stones().len(),
            board.size.area(),
            "seed {seed} has a pocket"
        );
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
fn a_mode_that_this_build_lacks_is_refused_by_name() {
    let chess = Mode::Unknown("chess".parse().unwrap());
    let refusal = Game::new(settings(chess, 8, 8), GameRng::new(Some(0))).unwrap_err();
    assert!(refusal.0.contains("no mode called chess"));
}

/// Uses the parts of [`ModeRules`] that today's modes leave alone: there is no fruit but what is
/// left of the dead.
#[derive(Clone, Debug)]
struct Carrion;

impl ModeRules for Carrion {
    fn after_crashes(&mut self, world: &mut World) {
        for snake in world.just_crashed.clone() {
            for cell in snake.body {
                world.add_fruit(cell);
            }
        }
    }

    fn fruit_wanted(&self, _world: &World) -> usize {
        0
    }
}

#[test]
fn a_mode_can_decide_the_fruit_and_use_the_bodies_of_the_dead() {
    let mut game = game(".>>A >B.. .... ....");
    game.mode = Box::new(Carrion);
    game.step();
    assert_board(&game, "..oo .>B. .... ....");
}
