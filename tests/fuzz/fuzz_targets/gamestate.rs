//! A saved game that is accepted can be played on, and what is then saved is accepted too.
#![no_main]

use snake_engine::store::gamestate::{SEAT, parse, render};
use snake_protocol::{Direction, Turn};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(game) = parse(bytes) else { return };
    for direction in Direction::ALL {
        let mut game = game.clone();
        game.steer(SEAT, Turn::next_tick(direction));
        game.step();
        if !game.snakes().is_empty() {
            let saved = render(&game).expect("a game can be written");
            assert_eq!(
                parse(saved.as_bytes()).map(|again| again.setup()),
                Ok(game.setup())
            );
        }
    }
});
