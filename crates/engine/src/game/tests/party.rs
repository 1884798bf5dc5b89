//! A party's rounds, and its gold.

use super::*;

fn party(change: impl FnOnce(&mut Settings)) -> Game {
    let mut settings = settings(Mode::Party, 20, 30);
    change(&mut settings);
    empty_game(settings, 1)
}

fn draws(mut game: Game) -> Vec<Settings> {
    let draw = |_| {
        game.draw_round();
        game.party_round().unwrap().clone()
    };
    (0..400).map(draw).collect()
}

/// Gives a round in this mode that has started, with snakes that keep still.
fn round_of(mode: &Mode, snakes: u16) -> Game {
    let mut game = party(|settings| settings.size = BoardSize::of(40, 40));
    while game.party_round().is_none_or(|round| round.mode != *mode) {
        game.draw_round();
    }
    for seat in (0..snakes).map(Seat) {
        assert!(game.spawn(seat));
        game.freeze(seat, u16::MAX);
    }
    game.start_round();
    game
}

fn ticks_until(game: &mut Game, is_done: impl Fn(&Game) -> bool) -> usize {
    (1..1000)
        .find(|_| {
            game.step();
            is_done(game)
        })
        .unwrap()
}

#[test]
fn five_modes_are_drawn_never_twice_running_and_half_are_on_maps() {
    let rounds = draws(party(|_| ()));
    let modes = BTreeSet::from_iter(rounds.iter().map(|round| round.mode.name()));
    assert_eq!(
        Vec::from_iter(modes),
        ["feast", "royale", "speed", "stone", "trail"]
    );
    assert!(
        rounds
            .array_windows()
            .all(|[one, next]| one.mode != next.mode)
    );
    let on_maps = rounds.iter().filter(|round| round.map.is_some()).count();
    assert!((170..230).contains(&on_maps), "{on_maps}");
}

#[test]
fn a_round_is_drawn_only_from_what_the_room_allows() {
    assert!(
        draws(party(|room| room.wrap = true))
            .iter()
            .all(|round| round.mode != Mode::Royale)
    );
    assert!(
        draws(party(|room| room.size = BoardSize::of(20, 20)))
            .iter()
            .all(|round| round.map.is_none())
    );
    assert!(
        draws(party(|room| room.seats = 34))
            .iter()
            .all(|round| round.max_seats() >= 34)
    );
}

#[test]
fn a_speed_round_halves_the_tick_down_to_50_ms() {
    for (tick_ms, in_speed) in [(200, 100), (100, 50), (70, 50), (20, 20)] {
        for round in draws(party(|room| room.tick_ms = tick_ms)) {
            assert_eq!(
                round.tick_ms,
                if round.mode == Mode::Speed {
                    in_speed
                } else {
                    tick_ms
                }
            );
        }
    }
}

#[test]
fn rings_start_at_10_seconds_and_come_every_2() {
    let mut game = round_of(&Mode::Royale, 0);
    assert_eq!(ticks_until(&mut game, |game| game.rings().closed == 1), 100);
    assert_eq!(ticks_until(&mut game, |game| game.rings().closed == 2), 20);
}

#[test]
fn in_trail_they_start_at_18_seconds() {
    let game = round_of(&Mode::Trail, 2);
    assert_eq!(game.rings().next, Some(game.tick() + 180));
}

#[test]
fn there_is_a_piece_of_gold_for_each_8_snakes_after_5_seconds() {
    for (snakes, pieces) in [(2, 1), (15, 1), (16, 2)] {
        let mut game = round_of(&Mode::Feast, snakes);
        assert_eq!(ticks_until(&mut game, |game| !game.gold().is_empty()), 50);
        assert_eq!(game.gold().len(), pieces);
    }
}

#[test]
fn gold_gives_a_fang_and_nothing_else_and_comes_again_5_seconds_later() {
    let mut game = round_of(&Mode::Feast, 0);
    ticks_until(&mut game, |game| !game.gold().is_empty());
    let beside = game.board().step(game.gold()[0], Direction::Left);
    game.world.grid.set(beside, Tile::Snake(A));
    game.world
        .snakes
        .insert(A, Snake::new([beside; 3], Direction::Right, 0));
    game.step();
    let snake = &game.snakes()[&A];
    assert_eq!((snake.has_fang, snake.score, snake.length()), (true, 0, 3));

    game.lift(A);
    assert_eq!(ticks_until(&mut game, |game| !game.gold().is_empty()), 50);
    assert!(game.spawn(A) && game.snakes()[&A].has_fang);
    game.end_round();
    assert!(!game.snakes()[&A].has_fang);
}

#[test]
fn no_other_room_has_gold() {
    let mut game = empty_game(settings(Mode::Royale, 20, 30), 1);
    game.draw_round();
    game.start_round();
    for _ in 0..100 {
        game.step();
    }
    assert_eq!((game.gold(), game.party_round()), (&[][..], None));
}
