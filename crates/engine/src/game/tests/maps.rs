//! Games on maps.

use snake_protocol::{Frame, Update, limits::MAX_TO_CLIENT};

use super::*;
use crate::game::modes::royale::Royale;

/// The game in a picture whose `#` are a map's walls.
fn with_walls(mode: Mode, picture: &str) -> Game {
    let lines: Vec<&str> = picture.split_whitespace().collect();
    let drawing = lines
        .join("\n")
        .replace(|symbol| !"#\n".contains(symbol), ".");
    let map = Map::from_drawing("test", &drawing).unwrap();
    let setup = game(&picture.replace('#', ".")).setup();
    let mut game = Game::from_setup(setup, on_map(mode, &map), GameRng::new(Some(1))).unwrap();
    keep_only_fruit(&mut game, &[]);
    game
}

#[test]
fn a_maps_wall_kills_as_a_wall_and_is_back_when_the_board_is_cleared() {
    let mut game = with_walls(Mode::Classic, "..... >A.#. ..... .....");
    let crash = Crash {
        seat: A,
        cause: Cause::Wall,
        by: None,
        at: Cell::new(3, 1),
        score: 0,
    };
    assert_eq!(play(&mut game, &["", ""]), [crash]);
    game.clear();
    assert_board(&game, "..... ...#. ..... .....");
}

#[test]
fn a_ring_knocks_down_the_walls_that_would_have_sealed_a_snake_in() {
    let mut game = with_walls(
        Mode::Royale,
        ".........
         ....#....
         >A..#....
         ....#....
         .#######.
         ....#....
         ....#....
         ....#....
         .........",
    );
    let rings = Rings {
        closed: 0,
        next: Some(1),
    };
    game.mode = Box::new(Royale { rings });
    play(&mut game, &[""]);
    assert_board(
        &game,
        "#########
         #.......#
         #>A.....#
         #...#...#
         #..###..#
         #...#...#
         #.......#
         #.......#
         #########",
    );
    assert_eq!(game.walls().len(), 5);
}

#[test]
fn every_map_fits_the_standard_window_and_has_no_dead_end() {
    assert!(Map::built_in().len() >= 5);
    for map in Map::built_in() {
        let game = empty_game(on_map(Mode::Classic, map), 0);
        assert_eq!(game.board().size, Settings::DEFAULT_SIZE, "{map}");
        let is_open = |cell: &Cell| game.grid().get(*cell).is_open();
        for cell in game.board().size.cells().filter(is_open) {
            let exits = game.board().neighbours(cell).into_iter().filter(is_open);
            assert!(exits.count() >= 2, "{map} at {cell}");
        }
    }
}

#[test]
fn on_every_map_twelve_snakes_spawn_at_once_each_with_a_clear_run() {
    for map in Map::built_in() {
        for seed in 0..200 {
            let mut game = empty_game(on_map(Mode::Trail, map), seed);
            for seat in (0..12).map(Seat) {
                assert!(game.spawn(seat), "{map}, seed {seed}");
            }
            for snake in game.snakes().values() {
                let mut run = game.board().ray(snake.head(), snake.heading).take(8);
                assert!(
                    run.all(|cell| game.grid().get(cell).is_open()),
                    "{map}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn on_every_map_neither_stones_nor_rings_seal_anything_off() {
    for map in Map::built_in() {
        for seed in 0..20 {
            let wrap = seed % 2 == 1;
            let mut game = empty_game(
                Settings {
                    wrap,
                    ..on_map(Mode::Stone, map)
                },
                seed,
            );
            game.spawn(A);
            for _ in 0..60 {
                feed(&mut game, A);
            }
            assert!(game.stones().len() > 40, "{map}, seed {seed}");
            assert!(is_floor_joined_up(&game), "{map}, seed {seed}");
        }
        let mut game = empty_game(on_map(Mode::Royale, map), 0);
        game.start_round();
        while let Some(due) = game.rings().next {
            while game.tick() < due {
                game.step();
            }
            assert!(is_floor_joined_up(&game), "{map} at tick {due}");
        }
        assert_eq!(game.rings().closed, 9);
    }
}

#[test]
fn the_check_of_the_floor_can_fail() {
    assert!(!is_floor_joined_up(&game(".#.. #... .... ...A")));
}

/// No mode can have more of anything than this: all the snakes that a room may have with the largest
/// numbers, bodies that cover the board, and on top of that all the fruit or all the stones.
#[test]
fn the_largest_game_of_any_mode_or_map_fits_a_message() {
    const SNAKES: usize = 500;
    let board = settings(Mode::Feast, 250, 250).board();
    let cells: Vec<Cell> = board.size.cells().collect();
    let snake = |(seat, body): (u16, &[Cell])| {
        let mut snake = Snake::new(body.iter().copied(), Direction::Left, u32::MAX);
        snake.wait = u16::MAX;
        snake.frame(Seat(seat), board)
    };
    let most_fruit = SNAKES + crate::game::remains::MAX_REMAINS;
    let frame = Frame {
        tick: Tick::MAX,
        snakes: (0..)
            .zip(cells.chunks(cells.len() / SNAKES))
            .map(snake)
            .collect(),
        fruit: cells[cells.len() - most_fruit..].to_vec(),
    };
    for update in [Update::Frame(frame), Update::Stones(cells)] {
        assert!(update.encode().len() <= MAX_TO_CLIENT);
    }
}
