//! What holds in every game, however it is played.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// For each tick, the keys pressed: a seat and a direction.
type Script = Vec<Vec<(u16, usize)>>;

fn scripts() -> impl Strategy<Value = Script> {
    prop::collection::vec(prop::collection::vec((0..4u16, 0..4usize), 0..4), 150)
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let modes = prop::sample::select(vec![Mode::Classic, Mode::Speed, Mode::Stone]);
    (modes, 4..12u8, 4..12u8, any::<bool>()).prop_map(|(mode, rows, cols, wrap)| {
        let board = Board {
            size: BoardSize::of(rows, cols),
            wrap,
        };
        Rules {
            mode,
            board,
            tick: Duration::from_millis(500),
        }
    })
}

fn positions(rules: Rules, seed: u64, script: &Script) -> Vec<Game> {
    let mut game = Game::new(rules, Dice::new(Some(seed)));
    let tick = |keys: &Vec<(u16, usize)>| {
        for &(seat, way) in keys {
            if !game.snakes.contains_key(&Seat(seat)) {
                game.spawn(Seat(seat));
            }
            game.steer(Seat(seat), Turn::next_tick(Direction::ALL[way]));
        }
        game.step();
        game.clone()
    };
    script.iter().map(tick).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn bodies_stay_connected_and_nothing_overlaps(rules in any_rules(), seed: u64, script in scripts()) {
        for game in positions(rules, seed, &script) {
            // Setting a position up checks it, and builds its grid from nothing.
            let rebuilt = Game::at(game.position(), rules, Dice::new(Some(0)));
            prop_assert_eq!(rebuilt.as_ref().err(), None);
            let rebuilt = rebuilt.unwrap();
            if !game.fruit.is_empty() {
                prop_assert!(rules.board.size.cells().all(|cell| game.grid.get(cell) == rebuilt.grid.get(cell)));
                prop_assert_eq!(game.grid.free().len(), rebuilt.grid.free().len());
            }
        }
    }

    #[test]
    fn the_same_seed_and_turns_give_the_same_game(rules in any_rules(), seed: u64, script in scripts()) {
        let run = || positions(rules, seed, &script).iter().map(Game::position).collect::<Vec<_>>();
        prop_assert_eq!(run(), run());
    }
}

#[test]
fn the_check_of_positions_can_fail() {
    let sound = game(">>A. .... .... ...o");
    let spoil = |change: fn(&mut Position)| {
        let mut position = sound.position();
        change(&mut position);
        Game::at(position, sound.rules, Dice::new(Some(0)))
            .unwrap_err()
            .0
    };
    assert_eq!(
        spoil(|it| it.fruit[0] = Cell::new(1, 0)),
        "a fruit is on top of something at [1, 0]"
    );
    assert_eq!(
        spoil(|it| it.snakes[0].1.body[2].y = 1),
        "the snake is broken between [1, 0] and [0, 1]"
    );
    assert_eq!(
        spoil(|it| it.snakes[0].1.body[2].x = 2),
        "the snake is on top of something at [2, 0]"
    );
}
