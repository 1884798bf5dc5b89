//! Games written as pictures. `A` is a head, and `^ > v <` are segments, each pointing to the one
//! before it. `o` is fruit and `#` a stone or a closed ring. Rows are separated by spaces.

mod battlesnake;
mod bites;
mod maps;
mod modes;
mod party;
mod properties;
mod rules;

use std::collections::HashSet;

use snake_protocol::{BoardSize, Cause, Direction, Map, Mode};

use super::*;

/// In the order of [`Direction::ALL`], as are the keys.
const ARROWS: [char; 4] = ['^', '>', 'v', '<'];
const KEYS: &str = "urdl";
const A: Seat = Seat(0);

fn settings(mode: Mode, rows: u8, cols: u8) -> Settings {
    Settings {
        mode,
        size: BoardSize::of(rows, cols),
        ..Settings::default()
    }
}

fn empty_game(settings: Settings, seed: u64) -> Game {
    Game::new(settings, GameRng::new(Some(seed))).unwrap()
}

fn on_map(mode: Mode, map: &Map) -> Settings {
    Settings {
        mode,
        size: map.layout().unwrap().size,
        map: Some(map.clone()),
        ..Settings::default()
    }
}

/// Whether a snake could get from any cell to any other, but for walls and stones.
fn is_floor_joined_up(game: &Game) -> bool {
    let board = game.board();
    let is_floor = |cell: &Cell| !matches!(game.grid().get(*cell), Tile::Wall | Tile::Stone);
    let mut unreached: HashSet<Cell> = board.size.cells().filter(is_floor).collect();
    let mut frontier = Vec::from_iter(board.size.cells().find(is_floor));
    while let Some(cell) = frontier.pop() {
        if unreached.remove(&cell) {
            frontier.extend(board.neighbours(cell));
        }
    }
    unreached.is_empty()
}

/// As if it had eaten a fruit in this tick.
fn feed(game: &mut Game, seat: Seat) {
    game.world.snakes.get_mut(&seat).unwrap().grow();
    let head = game.snakes()[&seat].head();
    game.world.just_eaten.push(head);
    game.mode.after_crashes(&mut game.world);
}

struct Picture {
    board: Board,
    /// Row by row.
    symbols: Vec<char>,
}

impl Picture {
    fn parse(text: &str) -> Self {
        let rows: Vec<&str> = text.split_whitespace().collect();
        let size = BoardSize::of(rows.len() as u8, rows[0].len() as u8);
        Self {
            board: Board { size, wrap: false },
            symbols: rows.concat().chars().collect(),
        }
    }

    fn symbol(&self, cell: Cell) -> Option<char> {
        Some(self.symbols[self.board.size.index(cell)?])
    }

    fn cells_with(&self, symbol: char) -> Vec<Cell> {
        let cells = self.board.size.cells();
        cells
            .filter(|&cell| self.symbol(cell) == Some(symbol))
            .collect()
    }

    fn segment_behind(&self, cell: Cell) -> Option<Cell> {
        for direction in Direction::ALL {
            let behind = self.board.step(cell, direction.opposite());
            if self.symbol(behind) == Some(ARROWS[direction as usize]) {
                return Some(behind);
            }
        }
        None
    }

    /// A snake with no neck faces right.
    fn snake(&self, head_symbol: char) -> Option<Snake> {
        let head = *self.cells_with(head_symbol).first()?;
        let body = std::iter::successors(Some(head), |&cell| self.segment_behind(cell));
        let heading = self
            .segment_behind(head)
            .and_then(|neck| self.board.direction(neck, head));
        Some(Snake::new(body, heading.unwrap_or(Direction::Right), 0))
    }
}

/// The game in a picture, with the snakes seated in the order of `heads`.
fn seated(picture: &str, heads: &str) -> Game {
    let picture = Picture::parse(picture);
    let mut setup = Setup {
        fruit: picture.cells_with('o'),
        stones: picture.cells_with('#'),
        ..Setup::default()
    };
    for (seat, head) in (0..).zip(heads.chars()) {
        if let Some(snake) = picture.snake(head) {
            setup.snakes.push((Seat(seat), snake));
        }
    }
    let settings = Settings {
        size: picture.board.size,
        ..Settings::default()
    };
    let mut game = Game::from_setup(setup, settings, GameRng::new(Some(1))).unwrap();
    keep_only_fruit(&mut game, &picture.cells_with('o'));
    game
}

fn game(picture: &str) -> Game {
    seated(picture, "ABC")
}

/// Takes new fruit off again, so that chance has no part in a picture.
fn keep_only_fruit(game: &mut Game, kept: &[Cell]) {
    for cell in game.world.fruit.extract_if(.., |cell| !kept.contains(cell)) {
        game.world.grid.set(cell, Tile::Free);
    }
}

/// Types the keys (`udlr`) of each tick for snake A, and steps.
fn play(game: &mut Game, ticks: &[&str]) -> Vec<Crash> {
    let mut crashes = Vec::new();
    for keys in ticks {
        press(game, keys);
        let fruit = game.fruit().to_vec();
        crashes.extend(game.step().crashes);
        keep_only_fruit(game, &fruit);
    }
    crashes
}

fn press(game: &mut Game, keys: &str) {
    for key in keys.chars() {
        let direction = Direction::ALL[KEYS.find(key).unwrap()];
        game.steer(A, Turn::next_tick(direction));
    }
}

fn symbol_at(game: &Game, cell: Cell) -> char {
    match game.grid().get(cell) {
        Tile::Free => '.',
        Tile::Fruit => 'o',
        Tile::Gold => '$',
        Tile::Stone | Tile::Wall => '#',
        Tile::Snake(seat) => {
            let body = &game.snakes()[&seat].body;
            match body.iter().position(|&segment| segment == cell).unwrap() {
                0 => char::from(b'A' + seat.0 as u8),
                index => ARROWS[game.board().direction(cell, body[index - 1]).unwrap() as usize],
            }
        }
    }
}

#[track_caller]
fn assert_board(game: &Game, expected: &str) {
    let size = game.board().size;
    let row = |y| {
        (0..size.cols())
            .map(|x| symbol_at(game, Cell::new(x, y)))
            .collect()
    };
    let drawn: Vec<String> = (0..size.rows()).map(row).collect();
    assert_eq!(drawn, expected.split_whitespace().collect::<Vec<_>>());
}
