//! Which moves are sure to kill a snake, whatever its rivals do.

use snake_client::link::snapshot::{Snake, Snapshot};
use snake_engine::game::modes::battlesnake::health_after_fasting;
use snake_protocol::{Cell, Direction};

/// Gives the cell that an answer leads to. In our own modes, a turn into the neck is ignored.
pub fn destination(snake: &Snake, direction: Direction, frame: &Snapshot) -> Cell {
    let cell = frame.board.step(snake.head(), direction);
    if frame.rules.is_none() && snake.body.get(1) == Some(&cell) {
        return frame.board.step(snake.head(), snake.heading);
    }
    cell
}

/// Says what an answer would die of, if anything.
pub fn certain_death(snake: &Snake, direction: Direction, frame: &Snapshot) -> Option<String> {
    let cell = destination(snake, direction, frame);
    if frame.is_wall(cell) || frame.walls().contains(&cell) {
        return Some("the wall".into());
    }
    if frame.stones.contains(&cell) {
        return Some("a stone".into());
    }
    // A tail moves out of the way, unless another segment is stacked on it.
    let stays_on_cell = |one: &&Snake| one.body[..one.body.len() - 1].contains(&cell);
    match frame
        .snakes
        .iter()
        .find(stays_on_cell)
        .filter(|_| !snake.has_fang)
    {
        Some(other) if other.id == snake.id => return Some("its own body".into()),
        Some(other) => return Some(format!("the body of {}", other.name)),
        None => {}
    }
    let hazards = frame.hazards.iter().filter(|&&one| one == cell).count();
    let starves = frame.rules.is_some()
        && !frame.fruit.contains(&cell)
        && health_after_fasting(snake.health, hazards, frame.rule_settings) == 0;
    starves.then(|| if hazards > 0 { "a hazard" } else { "hunger" }.into())
}
