//! What speed, stone and royale add.

use std::collections::HashSet;

use super::*;

/// A game with one snake that has yet to move.
fn lone(mode: Mode, rows: u8, cols: u8, seed: u64) -> Game {
    let mut game = Game::new(rules(mode, rows, cols), Dice::new(Some(seed)));
    assert!(game.spawn(A));
    game
}

fn feed(game: &mut Game, seat: Seat) {
    game.snakes.get_mut(&seat).unwrap().grow();
    game.shift_stones(true);
}

#[test]
fn the_period_falls_with_each_of_100_fruit_and_never_below_the_tick() {
    for tick in [10, 100, 1000].map(Duration::from_millis) {
        let mut game = lone(Mode::Speed, 20, 30, 0);
        game.rules.tick = tick;
        assert_eq!(game.period(), 2 * tick);
        for _ in 0..100 {
            let before = game.period();
            feed(&mut game, A);
            assert!(tick < game.period() && game.period() < before);
        }
    }
}

#[test]
fn a_lifted_snake_keeps_its_stones_and_a_retired_one_takes_the_newest() {
    let mut game = lone(Mode::Stone, 20, 30, 0);
    game.spawn(Seat(1));
    [Seat(1), Seat(1), A]
        .into_iter()
        .for_each(|seat| feed(&mut game, seat));
    let stones = game.stones.clone();
    assert_eq!(stones.len(), 6);
    game.lift(Seat(1));
    game.step();
    assert_eq!(game.stones, stones);
    assert_eq!(game.retire(Seat(1)), Some(2));
    game.step();
    assert_eq!(game.stones, stones[..2]);
}

#[test]
fn over_1000_seeds_stones_neither_ambush_nor_trap() {
    for seed in 0..1000 {
        let mut game = lone(Mode::Stone, 10 + (seed % 3) as u8, 14, seed);
        game.rules.board.wrap = seed % 4 == 0;
        let (board, snake) = (game.board(), game.snakes[&A].clone());
        for eaten in 1..=25 {
            feed(&mut game, A);
            assert!(game.stones.len() == 2 * eaten || eaten > 8, "seed {seed}");
        }

        let lane: Vec<Cell> = board.ray(snake.head(), snake.heading).take(8).collect();
        let fair =
            |&stone: &Cell| board.distance(stone, snake.head()) > 3 && !lane.contains(&stone);
        assert!(game.stones.iter().all(fair), "seed {seed}");

        let open = |cell: &Cell| !matches!(game.grid.get(*cell), Tile::Wall | Tile::Stone);
        let (mut reached, mut frontier) = (HashSet::from([snake.head()]), vec![snake.head()]);
        while let Some(cell) = frontier.pop() {
            let exits: Vec<Cell> = Direction::ALL
                .map(|way| board.step(cell, way))
                .into_iter()
                .filter(open)
                .collect();
            assert!(exits.len() >= 2, "seed {seed} has a dead end at {cell}");
            frontier.extend(exits.into_iter().filter(|&exit| reached.insert(exit)));
        }
        assert_eq!(
            reached.len() + game.stones.len(),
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
    game.rings.next = Some(1);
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
    assert_eq!(game.fruit, []);
}

#[test]
fn rings_close_at_20_seconds_then_every_5_until_the_short_side_is_2_or_3() {
    for (rows, expected) in [
        (6, vec![200, 250]),
        (7, vec![200, 250]),
        (8, vec![200, 250, 300]),
    ] {
        let mut game = Game::new(rules(Mode::Royale, rows, 30), Dice::new(Some(0)));
        game.start_rings();
        let closes = |_: &Tick| {
            let before = game.rings.closed;
            game.step();
            game.rings.closed > before
        };
        assert_eq!((1..500).filter(closes).collect::<Vec<_>>(), expected);
    }
}
