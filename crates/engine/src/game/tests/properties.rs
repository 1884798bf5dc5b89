//! What holds in every game, however it is played.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// For each tick, the keys pressed: a seat and a direction.
type Script = Vec<Vec<(u16, usize)>>;

fn scripts() -> impl Strategy<Value = Script> {
    let key = (0..4u16, 0..4usize);
    let keys_in_a_tick = prop::collection::vec(key, 0..4);
    prop::collection::vec(keys_in_a_tick, 150)
}

fn any_settings() -> impl Strategy<Value = Settings> {
    let modes = prop::sample::select(Mode::all());
    (modes, 4..12u8, 4..12u8, any::<bool>()).prop_map(|(mode, rows, cols, wrap)| Settings {
        wrap,
        tick_ms: 500,
        ..settings(mode, rows, cols)
    })
}

/// The game after each tick. A key for a seat with no snake spawns one.
fn history(settings: &Settings, seed: u64, script: &Script) -> Vec<Game> {
    let mut game = empty_game(settings.clone(), seed);
    let mut history = Vec::new();
    for keys in script {
        for &(seat, direction) in keys {
            if !game.snakes().contains_key(&Seat(seat)) {
                game.spawn(Seat(seat));
            }
            game.steer(Seat(seat), Turn::next_tick(Direction::ALL[direction]));
        }
        game.step();
        history.push(game.clone());
    }
    history
}

/// Setting a position up checks it, and builds its grid from nothing.
fn rebuild(setup: Setup, settings: &Settings) -> Result<Game, Invalid> {
    Game::from_setup(setup, settings.clone(), GameRng::new(Some(0)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn bodies_stay_connected_and_nothing_overlaps(
        settings in any_settings(),
        seed: u64,
        script in scripts(),
    ) {
        for game in history(&settings, seed, &script) {
            let rebuilt = rebuild(game.setup(), &settings);
            prop_assert_eq!(rebuilt.as_ref().err(), None);
            let rebuilt = rebuilt.unwrap();
            if !game.fruit().is_empty() {
                for cell in settings.size.cells() {
                    prop_assert_eq!(game.grid().get(cell), rebuilt.grid().get(cell));
                }
                prop_assert_eq!(game.grid().free_count(), rebuilt.grid().free_count());
            }
        }
    }

    #[test]
    fn the_same_seed_and_turns_give_the_same_game(
        settings in any_settings(),
        seed: u64,
        script in scripts(),
    ) {
        let positions = || -> Vec<Setup> {
            history(&settings, seed, &script).iter().map(Game::setup).collect()
        };
        prop_assert_eq!(positions(), positions());
    }
}

#[test]
fn on_every_map_in_every_mode_nothing_overlaps_or_stands_in_a_wall() {
    let mut rng = GameRng::new(Some(1));
    for mode in Mode::all() {
        for map in Map::built_in() {
            let mut key = || (rng.below(8) as u16, rng.below(4));
            let script: Script = (0..300).map(|_| vec![key(), key()]).collect();
            let settings = on_map(mode.clone(), map);
            let games = history(&settings, 1, &script);
            for game in &games {
                let complaint = rebuild(game.setup(), &settings).err();
                assert_eq!(complaint, None, "{mode} on {map}");
            }
            let has_crash = |game: &Game| !game.world.just_crashed.is_empty();
            assert!(games.iter().any(has_crash), "{mode} on {map}");
        }
    }
}

#[test]
fn the_check_of_positions_can_fail() {
    let sound = game(">>A. .... .... ...o");
    let complaint_after = |spoil: fn(&mut Setup)| {
        let mut setup = sound.setup();
        spoil(&mut setup);
        rebuild(setup, sound.settings()).unwrap_err().0
    };
    assert_eq!(
        complaint_after(|setup| setup.fruit[0] = Cell::new(1, 0)),
        "a fruit is on top of something at [1, 0]"
    );
    assert_eq!(
        complaint_after(|setup| setup.snakes[0].1.body[2].y = 1),
        "the snake is broken between [1, 0] and [0, 1]"
    );
    assert_eq!(
        complaint_after(|setup| setup.snakes[0].1.body[2].x = 2),
        "the snake is on top of something at [2, 0]"
    );
}
