//! The normal bot. It heads for fruit or gold, uses a fang, and keeps out of spaces too small
//! for it, but plans nothing and expects nobody to cut it off, which is how to beat it.

use std::cmp::Reverse;

use snake_protocol::{Cell, Direction};

use super::{
    fangs,
    health::{can_afford, is_starving},
    moves::{moves, safe_depth},
    search::Search,
};
use crate::game::{Game, Snake, Tile};

/// The most cells that a bot counts in one direction. This bounds its work on any board.
const MAX_SPACE_COUNTED: usize = 160;
/// A bot that is stuck grows one level more impatient in this many ticks.
const TICKS_PER_IMPATIENCE: usize = 5;
/// As its impatience grows it tries each direction for one level, and then rests for three.
const DETOUR_CYCLE: usize = Direction::ALL.len() + 3;

#[derive(Default)]
pub struct Normal {
    /// The fruit that it is going for.
    target: Option<Cell>,
    ticks_on_target: usize,
}

/// How good a move is. The fields are in order of priority, and more is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MoveRank {
    is_affordable: bool,
    /// The open cells beyond it, up to as many as the snake needs.
    space: usize,
    is_clear_of_rings: bool,
    avoids_head_on: bool,
    bites: bool,
    /// None while it is starving, and must cross them if the food is there.
    steps_in_hazards: Option<Reverse<u16>>,
    is_the_detour: bool,
    is_the_way_round_walls: bool,
    nearness_to_target: Reverse<Option<u16>>,
    goes_straight: bool,
}

impl Normal {
    pub fn choose(&mut self, game: &Game, snake: &Snake, search: &mut Search) -> Option<Direction> {
        let board = game.board();
        let safe_depth = safe_depth(game);
        self.update_target(game, snake, safe_depth);

        // A bot that is getting nowhere is going in circles. It settles for less space, and every
        // so often strikes out in some direction, so that it neither starves nor stalls a round.
        let ticks_stuck = self.ticks_stuck(game, snake);
        let impatience = ticks_stuck / TICKS_PER_IMPATIENCE;
        let is_fed = !is_starving(game, snake);
        let detour = Direction::ALL.get(impatience % DETOUR_CYCLE).copied();
        let detour = detour.filter(|_| ticks_stuck > 0 && is_fed);
        let comfortable_space = (2 * snake.length()).min(MAX_SPACE_COUNTED);
        let space_needed = comfortable_space.saturating_sub(impatience).max(1);

        let target = fangs::quarry(game, snake).or(self.target);
        let route = target
            .filter(|_| !game.walls().is_empty())
            .and_then(|target| search.first_step(game, snake.head(), target));

        let rank = |&direction: &Direction| {
            let cell = board.step(snake.head(), direction);
            let space = search.count_open(game, cell, space_needed);
            MoveRank {
                is_affordable: can_afford(game, snake, cell),
                space: space.max(fangs::space_opened(game, snake, cell, space_needed)),
                is_clear_of_rings: board.size.depth(cell) >= safe_depth,
                avoids_head_on: !must_give_way(game, snake, cell),
                bites: fangs::is_worth_biting(game, snake, cell),
                steps_in_hazards: is_fed.then(|| Reverse(search.steps_in_hazards(game, cell))),
                is_the_detour: detour == Some(direction),
                is_the_way_round_walls: route == Some(direction),
                nearness_to_target: Reverse(target.map(|target| board.distance(cell, target))),
                goes_straight: direction == snake.heading,
            }
        };
        moves(game, snake).max_by_key(rank)
    }

    /// Keeps its target while that is there to be eaten, and otherwise takes the nearest safe fruit.
    fn update_target(&mut self, game: &Game, snake: &Snake, safe_depth: i16) {
        let board = game.board();
        let is_edible = |cell: Cell| {
            game.grid().get(cell) == Tile::Fruit && board.size.depth(cell) >= safe_depth
        };
        if self.target.is_some_and(is_edible) {
            self.ticks_on_target += 1;
            return;
        }
        let edible = game.fruit().iter().copied().filter(|&cell| is_edible(cell));
        let cost = |cell: &Cell| {
            (
                game.hazards().contains(cell),
                board.distance(snake.head(), *cell),
            )
        };
        self.target = edible.min_by_key(cost);
        self.ticks_on_target = 0;
    }

    /// The ticks spent on this target beyond what any journey to it should take.
    fn ticks_stuck(&self, game: &Game, snake: &Snake) -> usize {
        let size = game.board().size;
        let longest_journey = (size.rows() + size.cols()) as usize + 2 * snake.length();
        self.ticks_on_target.saturating_sub(longest_journey)
    }
}

/// Of two who could both take a cell, the shorter gives way, as does either if the other is already
/// heading for it. Their heads' positions break a tie, so that only one of two equals does.
fn must_give_way(game: &Game, snake: &Snake, cell: Cell) -> bool {
    let priority = |snake: &Snake| (snake.length(), snake.head());
    for side in Direction::ALL {
        let Some(rival) = game.head_at(game.board().step(cell, side)) else {
            continue;
        };
        if rival.head() == snake.head() {
            continue;
        }
        let is_heading_here = rival.heading == side.opposite();
        if is_heading_here || priority(rival) > priority(snake) {
            return true;
        }
    }
    false
}
