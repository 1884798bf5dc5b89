//! The hard bot. It takes the move that leaves it the most cells that it can get to before its
//! rivals, and them the fewest. Cutting someone off needs no rule of its own: it is that, at its best.

use std::cmp::Reverse;

use snake_protocol::{Cell, Direction};

use super::{
    fangs,
    health::{can_afford, is_starving},
    moves::{moves, safe_depth},
    search::Search,
};
use crate::game::{Game, Snake};

/// These bound its work for a move.
const CELLS_SHARED_OUT: usize = 300;
const MAX_SPACE_NEEDED: usize = 120;
const MAX_RIVALS: usize = 4;
/// A rival whose head is further off than this is not contested.
const RIVAL_RANGE: u16 = 14;
/// What a step towards a fruit is worth, in cells. A longer snake wins a head-on, so it is hungry
/// until it has this many segments more than any rival near it.
const HUNGER: i32 = 20;
const APPETITE: i32 = 4;
const SAFE_LEAD: usize = 3;
/// What a fruit that it cannot get to first counts as, in steps.
const NO_FRUIT: u16 = 20;
/// What a step towards gold or a bite is worth, in cells.
const QUARRY_WORTH: i32 = 12;

/// How good a move is. The fields are in order of priority, and more is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MoveRank {
    is_affordable: bool,
    /// The cells beyond it, up to as many as the snake needs.
    space: usize,
    cannot_lose_a_head_on: bool,
    /// None unless it is starving. A fruit that it can get to first comes before any other.
    nearness_to_a_meal: Option<Reverse<(u16, Option<u16>)>>,
    is_clear_of_rings: bool,
    bites: bool,
    steps_in_hazards: Reverse<u16>,
    /// In cells.
    gain: i32,
    is_towards_fruit: bool,
    /// Keeping close to things wastes the least of a space that it has to itself.
    closed_sides: usize,
}

pub fn choose(game: &Game, snake: &Snake, search: &mut Search) -> Option<Direction> {
    let board = game.board();
    let rivals = nearest_rivals(game, snake);
    let has_lead = rivals
        .iter()
        .all(|rival| snake.length() >= rival.length() + SAFE_LEAD);
    let fruit_worth = if has_lead { APPETITE } else { HUNGER };
    let space_needed = (2 * snake.length()).min(MAX_SPACE_NEEDED);
    let safe_depth = safe_depth(game);
    let nearest_fruit = game
        .fruit()
        .iter()
        .min_by_key(|&&fruit| board.distance(snake.head(), fruit));
    let route = nearest_fruit.and_then(|&fruit| way_to(fruit, game, snake, search));
    let is_starving = is_starving(game, snake);
    let quarry = fangs::quarry(game, snake);

    let rank = |&direction: &Direction| {
        let cell = board.step(snake.head(), direction);
        let territory = search.territory(game, snake, direction, &rivals, CELLS_SHARED_OUT);
        let mut space = territory
            .own
            .max(fangs::space_opened(game, snake, cell, space_needed));
        if space < space_needed {
            let alone = search.territory(game, snake, direction, &[], space_needed);
            space = space.max(alone.own);
        }
        // With nobody to contest it, space beyond what it needs would only keep it from the fruit.
        let lead_in_cells = if rivals.is_empty() { 0 } else { territory.lead };
        let steps_to_fruit = territory.steps_to_fruit.unwrap_or(NO_FRUIT).min(NO_FRUIT);
        let way_to_meal = (
            territory.steps_to_fruit.unwrap_or(u16::MAX),
            nearest_fruit.map(|&fruit| board.distance(cell, fruit)),
        );
        let steps_to_quarry = quarry.map_or(0, |quarry| board.distance(cell, quarry));
        let sides = board.neighbours(cell).into_iter();
        MoveRank {
            is_affordable: can_afford(game, snake, cell),
            space: space.min(space_needed),
            cannot_lose_a_head_on: !rivals
                .iter()
                .any(|rival| could_win_at(cell, rival, snake, game)),
            nearness_to_a_meal: is_starving.then_some(Reverse(way_to_meal)),
            is_clear_of_rings: board.size.depth(cell) >= safe_depth,
            bites: fangs::is_worth_biting(game, snake, cell),
            steps_in_hazards: Reverse(search.steps_in_hazards(game, cell)),
            gain: lead_in_cells
                - fruit_worth * i32::from(steps_to_fruit)
                - QUARRY_WORTH * i32::from(steps_to_quarry),
            is_towards_fruit: route == Some(direction),
            closed_sides: sides
                .filter(|&side| !game.grid().get(side).is_open())
                .count(),
        }
    };
    moves(game, snake).max_by_key(rank)
}

/// Whether a rival could meet it head-on at this cell, and kill it.
fn could_win_at(cell: Cell, rival: &Snake, snake: &Snake, game: &Game) -> bool {
    rival.length() >= snake.length()
        && rival.is_moving()
        && game.board().distance(rival.head(), cell) == 1
}

fn nearest_rivals<'a>(game: &'a Game, snake: &Snake) -> Vec<&'a Snake> {
    let distance = |rival: &&Snake| game.board().distance(snake.head(), rival.head());
    let mut rivals: Vec<&Snake> = game
        .snakes()
        .values()
        .filter(|rival| (1..=RIVAL_RANGE).contains(&distance(rival)))
        .collect();
    rivals.sort_by_key(distance);
    rivals.truncate(MAX_RIVALS);
    rivals
}

/// The first move. It is searched for only where there are walls to go round.
fn way_to(target: Cell, game: &Game, snake: &Snake, search: &mut Search) -> Option<Direction> {
    if !game.walls().is_empty() {
        return search.first_step(game, snake.head(), target);
    }
    let board = game.board();
    moves(game, snake)
        .min_by_key(|&direction| board.distance(board.step(snake.head(), direction), target))
}
