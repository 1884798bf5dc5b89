//! Games written as pictures. `A` is a head, and `^ > v <` are segments, each pointing to the one
//! before it. `o` is fruit and `#` a stone or a closed ring. Rows are separated by spaces.

mod modes;
mod properties;
mod rules;

use snake_protocol::{BoardSize, Direction};

use super::*;

const ARROWS: [char; 4] = ['^', '>', 'v', '<'];
const A: Seat = Seat(0);

fn rules(mode: Mode, rows: u8, cols: u8) -> Rules {
    let board = Board {
        size: BoardSize::of(rows, cols),
        wrap: false,
    };
    Rules {
        mode,
        board,
        tick: Duration::from_millis(100),
    }
}

/// The game in a picture, with the snakes seated in the order of `heads`.
fn seated(picture: &str, heads: &str) -> Game {
    let rows: Vec<&str> = picture.split_whitespace().collect();
    let rules = rules(Mode::Classic, rows.len() as u8, rows[0].len() as u8);
    let board = rules.board;
    let at = |cell: Cell| {
        board
            .size
            .index(cell)
            .map(|index| rows.concat().as_bytes()[index] as char)
    };
    let all = |symbol| {
        board
            .size
            .cells()
            .filter(|&cell| at(cell) == Some(symbol))
            .collect::<Vec<_>>()
    };
    let behind = |&cell: &Cell| {
        let points_here =
            |way: &Direction| at(board.step(cell, way.opposite())) == Some(ARROWS[*way as usize]);
        Direction::ALL
            .into_iter()
            .find(points_here)
            .map(|way| board.step(cell, way.opposite()))
    };
    let snakes = heads.chars().zip(0..).filter_map(|(head, seat)| {
        let body: Vec<Cell> = std::iter::successors(Some(*all(head).first()?), behind).collect();
        let heading = body.get(1).and_then(|&neck| board.direction(neck, body[0]));
        Some((
            Seat(seat),
            Snake::new(body, heading.unwrap_or(Direction::Right), 0),
        ))
    });
    let position = Position {
        tick: 0,
        snakes: snakes.collect(),
        fruit: all('o'),
        stones: all('#'),
    };
    let mut game = Game::at(position, rules, Dice::new(Some(1))).unwrap();
    for extra in game.fruit.split_off(all('o').len()) {
        game.grid.set(extra, Tile::Free);
    }
    game
}

fn game(picture: &str) -> Game {
    seated(picture, "ABC")
}

/// Types the keys (`udlr`) of each tick for snake A, and steps. New fruit is taken off again, so
/// that chance has no part in the picture.
fn play(game: &mut Game, ticks: &[&str]) -> Vec<Crash> {
    let mut crashes = Vec::new();
    for keys in ticks {
        press(game, keys);
        let before = game.fruit.clone();
        crashes.extend(game.step().crashes);
        for cell in game.fruit.extract_if(.., |cell| !before.contains(cell)) {
            game.grid.set(cell, Tile::Free);
        }
    }
    crashes
}

fn press(game: &mut Game, keys: &str) {
    for key in keys.chars() {
        game.steer(
            A,
            Turn::next_tick(Direction::ALL["urdl".find(key).unwrap()]),
        );
    }
}

#[track_caller]
fn assert_board(game: &Game, expected: &str) {
    let board = game.board();
    let symbol = |cell| match game.grid.get(cell) {
        Tile::Free => '.',
        Tile::Fruit => 'o',
        Tile::Stone | Tile::Wall => '#',
        Tile::Snake(seat) => {
            let body = &game.snakes[&seat].body;
            match body.iter().position(|&segment| segment == cell).unwrap() {
                0 => (b'A' + seat.0 as u8) as char,
                at => ARROWS[board.direction(cell, body[at - 1]).unwrap() as usize],
            }
        }
    };
    let row = |y| {
        (0..board.size.cols())
            .map(|x| symbol(Cell::new(x, y)))
            .collect()
    };
    let drawn: Vec<String> = (0..board.size.rows()).map(row).collect();
    assert_eq!(drawn, expected.split_whitespace().collect::<Vec<_>>());
}
