//! A game at one moment, as plain lists. It is checked as it is set up, since it may come from a file.

use snake_protocol::{Cell, Invalid, RuleSettings, Seat, Tick, require};

use super::{grid::Tile, snake::Snake, world::World};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub tick: Tick,
    pub snakes: Vec<(Seat, Snake)>,
    pub fruit: Vec<Cell>,
    pub gold: Vec<Cell>,
    pub stones: Vec<Cell>,
    /// These are added to the walls of the map in the settings.
    pub walls: Vec<Cell>,
    pub hazards: Vec<Cell>,
    pub rule_settings: RuleSettings,
}

impl Setup {
    pub(super) fn of(world: &World) -> Self {
        Self {
            tick: world.tick,
            snakes: world.snakes.clone().into_iter().collect(),
            fruit: world.fruit.clone(),
            gold: world.gold.cells.clone(),
            stones: world.stones.clone(),
            walls: Vec::new(),
            hazards: world.hazards.iter().copied().collect(),
            rule_settings: world.rule_settings,
        }
    }

    /// The world must be empty.
    pub(super) fn apply(self, world: &mut World) -> Result<(), Invalid> {
        for (seat, snake) in self.snakes {
            place_snake(world, seat, snake)?;
        }
        place(world, "a fruit", &self.fruit, Tile::Fruit)?;
        place(world, "gold", &self.gold, Tile::Gold)?;
        place(world, "a stone", &self.stones, Tile::Stone)?;
        place(world, "a wall", &self.walls, Tile::Wall)?;
        world.walls.extend(self.walls);
        world.hazards.extend(self.hazards);
        world.rule_settings = self.rule_settings;
        world.tick = self.tick;
        world.fruit = self.fruit;
        world.gold.cells = self.gold;
        world.stones = self.stones;
        Ok(())
    }
}

fn place_snake(world: &mut World, seat: Seat, snake: Snake) -> Result<(), Invalid> {
    require!(!snake.body.is_empty(), "the snake has no head");
    // Segments may be stacked at the tail, and nowhere else.
    let mut cells = Vec::from(snake.body.clone());
    while cells.ends_with(&[snake.tail(), snake.tail()]) {
        cells.pop();
    }
    place(world, "the snake", &cells, Tile::Snake(seat))?;

    for &[ahead, behind] in cells.array_windows() {
        let Some(direction) = world.board.direction(behind, ahead) else {
            return Err(Invalid(format!(
                "the snake is broken between {ahead} and {behind}"
            )));
        };
        if ahead == snake.head() {
            require!(
                direction == snake.heading,
                "the snake's heading does not follow from its neck"
            );
        }
    }
    world.snakes.insert(seat, snake);
    Ok(())
}

fn place(world: &mut World, what: &str, cells: &[Cell], tile: Tile) -> Result<(), Invalid> {
    for &cell in cells {
        require!(
            world.board.size.contains(cell),
            "{what} is off the board at {cell}"
        );
        require!(
            world.grid.get(cell) == Tile::Free,
            "{what} is on top of something at {cell}"
        );
        world.grid.set(cell, tile);
    }
    Ok(())
}
