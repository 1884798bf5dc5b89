//! Where a game of Battlesnake's starts its snakes and its first food.

use std::ops::RangeInclusive;

use snake_protocol::{BoardSize, Cell, Direction, Ruleset, Seat};

use crate::game::{rng::GameRng, setup::Setup, snake::Snake, spawn::START_LENGTH};

/// A board is a square, whose side is one of the odd numbers among these.
pub const SIDES: RangeInclusive<i16> = 7..=25;
pub const MAX_SNAKES: usize = 8;
/// On a smaller board, with more snakes than this, there is no room for each to have its own food.
const ROOMY_SIDE: i16 = 11;
const FEW_SNAKES: usize = 4;

pub fn opening(ruleset: Ruleset, size: BoardSize, snakes: usize, rng: &mut GameRng) -> Setup {
    let heads = &places(size, rng)[..snakes];
    let mut setup = Setup::default();
    for (seat, &head) in (0..).map(Seat).zip(heads) {
        let snake = Snake::new([head; START_LENGTH], Direction::Up, 0);
        setup.snakes.push((seat, snake));
    }
    if ruleset.is_constrictor() {
        return setup;
    }
    if size.cols() >= ROOMY_SIDE || snakes <= FEW_SNAKES {
        for &head in heads {
            setup.fruit.extend(rng.choose(&places_for_food(head, size)));
        }
    }
    setup.fruit.push(size.centre());
    setup
}

/// The corners and the middles of the sides, each one cell in. One group is used up before the other.
fn places(size: BoardSize, rng: &mut GameRng) -> Vec<Cell> {
    let near = 1;
    let middle = size.centre().x;
    let far = size.cols() - 2;
    let corners = [(near, near), (near, far), (far, near), (far, far)];
    let middles = [(near, middle), (middle, near), (middle, far), (far, middle)];
    let mut groups = [corners, middles];
    rng.shuffle(&mut groups);
    for group in &mut groups {
        rng.shuffle(group);
    }
    let places = groups.as_flattened().iter();
    places.map(|&(x, y)| Cell::new(x, y)).collect()
}

/// Diagonally next to the head, on the edge of the board but not in a corner.
fn places_for_food(head: Cell, size: BoardSize) -> Vec<Cell> {
    let is_on_edge = |coordinate| coordinate == 0 || coordinate == size.cols() - 1;
    let diagonals = [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter();
    diagonals
        .map(|(right, down)| Cell::new(head.x + right, head.y + down))
        .filter(|cell| is_on_edge(cell.x) != is_on_edge(cell.y))
        .collect()
}
