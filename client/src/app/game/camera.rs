//! What to keep in sight of a board that is larger than the window.

use std::cmp::Reverse;

use snake_protocol::{Cell, PlayerId};

use crate::link::snapshot::{Snake, Snapshot};

pub struct Camera {
    /// The cell to put in the middle.
    pub focus: Cell,
    pub following: Option<PlayerId>,
    /// The viewer chose whom to follow, so a new leader does not take the camera.
    pinned: bool,
}

impl Camera {
    pub fn new(focus: Cell) -> Self {
        Self {
            focus,
            following: None,
            pinned: false,
        }
    }

    /// Looks at the first of these that there is: your snake, the one that you chose, the place
    /// where you crashed, or the leader.
    pub fn update(&mut self, snapshot: &Snapshot, yours: Option<&Snake>, your_crash: Option<Cell>) {
        let followed = self.following.and_then(|id| snapshot.snake(id));
        if followed.is_none() || yours.is_some() {
            self.pinned = false;
        }

        if let Some(snake) = yours {
            self.follow(snake);
        } else if self.pinned
            && let Some(snake) = followed
        {
            self.follow(snake);
        } else if let Some(cell) = your_crash {
            self.focus = cell;
            self.following = None;
        } else if let Some(snake) = self.leader(snapshot) {
            self.follow(snake);
        }
    }

    /// Chooses the snake after the one being followed. It takes effect at the next update.
    pub fn pin_next(&mut self, snapshot: &Snapshot) {
        let later = snapshot
            .snakes
            .iter()
            .find(|snake| Some(snake.id) > self.following);
        self.following = later.or(snapshot.snakes.first()).map(|snake| snake.id);
        self.pinned = true;
    }

    fn follow(&mut self, snake: &Snake) {
        self.focus = snake.head();
        self.following = Some(snake.id);
    }

    /// Among equals the camera stays where it is, or else takes whoever joined first.
    fn leader<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a Snake> {
        snapshot.snakes.iter().max_by_key(|snake| {
            let is_followed = self.following == Some(snake.id);
            (snake.score, is_followed, Reverse(snake.id))
        })
    }
}
