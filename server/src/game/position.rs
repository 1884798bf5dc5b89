//! A game set up from a description, which is checked first, since it may come from a file.

use snake_protocol::{Cell, Invalid, Seat, Tick, require};

use super::{Dice, Game, Rules, Snake, Tile};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub tick: Tick,
    pub snakes: Vec<(Seat, Snake)>,
    pub fruit: Vec<Cell>,
    pub stones: Vec<Cell>,
}

impl Game {
    /// The game at this position, with its fruit topped up.
    pub fn at(position: Position, rules: Rules, dice: Dice) -> Result<Self, Invalid> {
        let Position {
            tick,
            snakes,
            fruit,
            stones,
        } = position;
        let mut game = Self {
            tick,
            ..Self::new(rules, dice)
        };
        for (seat, snake) in snakes {
            require!(!snake.body.is_empty(), "the snake has no head");
            let stacked = snake
                .body
                .iter()
                .rev()
                .take_while(|&&cell| cell == snake.tail())
                .count()
                - 1;
            let cells: Vec<Cell> = snake
                .body
                .iter()
                .copied()
                .take(snake.body.len() - stacked)
                .collect();
            game.lay("the snake", &cells, Tile::Snake(seat))?;
            for (at, &[ahead, behind]) in cells.array_windows().enumerate() {
                let way = rules.board.direction(behind, ahead);
                require!(
                    way.is_some(),
                    "the snake is broken between {ahead} and {behind}"
                );
                require!(
                    at > 0 || way == Some(snake.heading),
                    "the snake's heading does not follow from its neck"
                );
            }
            game.snakes.insert(seat, snake);
        }
        game.lay("a fruit", &fruit, Tile::Fruit)?;
        game.lay("a stone", &stones, Tile::Stone)?;
        (game.fruit, game.stones) = (fruit, stones);
        game.refill();
        Ok(game)
    }

    pub fn position(&self) -> Position {
        let snakes = self.snakes.clone().into_iter().collect();
        Position {
            tick: self.tick,
            snakes,
            fruit: self.fruit.clone(),
            stones: self.stones.clone(),
        }
    }

    pub fn dice(&self) -> &Dice {
        &self.dice
    }

    fn lay(&mut self, what: &str, cells: &[Cell], tile: Tile) -> Result<(), Invalid> {
        for &cell in cells {
            require!(
                self.board().size.contains(cell),
                "{what} is off the board at {cell}"
            );
            require!(
                self.grid.get(cell) == Tile::Free,
                "{what} is on top of something at {cell}"
            );
            self.grid.set(cell, tile);
        }
        Ok(())
    }
}
