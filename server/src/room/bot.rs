//! The server's own players. They head for fruit and keep out of spaces too small for them, but
//! plan nothing and expect nobody to cut them off, which is how to beat them.

use std::{cmp::Reverse, time::Duration};

use snake_protocol::{Cell, Direction, Name, PlayerId, Turn};

use super::{Kind, Room};
use crate::game::{Game, Snake, Tile};

const NAMES: [&str; 8] = [
    "adder", "boa", "cobra", "krait", "mamba", "racer", "taipan", "viper",
];
/// From a bot's death to its return.
const REST: Duration = Duration::from_secs(2);
/// The most cells that a bot counts in one direction. This bounds its work on any board.
const SIGHT: usize = 160;
const WHIM_TICKS: usize = 5;
/// How long before a ring closes a bot treats it as closed.
const RING_FEAR: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Bot {
    target: Option<Cell>,
    /// Ticks spent going for this target.
    hunger: usize,
    rested: Duration,
}

/// Scratch space for counting open cells, shared by a room's bots.
#[derive(Default)]
pub struct Scout {
    /// For each cell, the last search that reached it.
    marks: Vec<u32>,
    search: u32,
    reached: Vec<Cell>,
}

impl Room {
    pub(super) fn add_bots(&mut self) {
        let bots = self
            .members
            .all()
            .filter(|(_, member)| member.is_house_bot())
            .count();
        let wanted = usize::from(self.settings.bots).min(bots + self.members.free_seats());
        for name in NAMES.iter().cycle().take(wanted).skip(bots) {
            self.members
                .add(&Name::fitted(name), Kind::Bot(Bot::default()));
        }
        self.members.seat_from_line(self.clock);
    }

    /// The bot whose leaving would disturb the game least.
    pub(super) fn spare_bot(&self) -> Option<PlayerId> {
        let bots = self
            .members
            .seated()
            .filter(|(.., member)| member.is_house_bot());
        let score = |seat| self.game.snakes().get(&seat).map(|snake| snake.score);
        bots.min_by_key(|&(id, seat, _)| (score(seat), Reverse(id)))
            .map(|(id, ..)| id)
    }

    pub(super) fn steer_bots(&mut self) {
        for (_, member) in self.members.all_mut() {
            let (Kind::Bot(bot), Some(seat)) = (&mut member.kind, member.seat) else {
                continue;
            };
            let Some(snake) = self.game.snakes().get(&seat) else {
                bot.rested += self.game.period();
                member.wants_snake |= bot.rested >= REST;
                continue;
            };
            bot.rested = Duration::ZERO;
            if let Some(direction) = bot.choose(&self.game, snake, &mut self.scout) {
                self.game.steer(seat, Turn::next_tick(direction));
            }
        }
    }
}

impl Bot {
    fn choose(&mut self, game: &Game, snake: &Snake, scout: &mut Scout) -> Option<Direction> {
        if !snake.moving() {
            return None;
        }
        let (board, head, rings) = (game.board(), snake.head(), game.rings());
        let closing = rings
            .next
            .is_some_and(|tick| tick - game.tick() <= game.ticks_in(RING_FEAR).into());
        let lasts =
            |cell: Cell| board.size.depth(cell) >= i16::from(rings.closed) + i16::from(closing);
        let is_fruit = |&cell: &Cell| game.grid().get(cell) == Tile::Fruit && lasts(cell);
        let nearest = || {
            game.fruit()
                .iter()
                .copied()
                .filter(is_fruit)
                .min_by_key(|&it| board.distance(head, it))
        };
        let kept = self.target.filter(is_fruit);
        (self.target, self.hunger) = (
            kept.or_else(nearest),
            if kept.is_some() { self.hunger + 1 } else { 0 },
        );

        // A bot that is getting nowhere is going in circles. It grows bolder, and every so often
        // strikes out in some direction, so that it neither starves nor stalls a round.
        let starving = self.hunger.saturating_sub(
            2 * snake.body.len() + (board.size.rows() + board.size.cols()) as usize,
        );
        let whim = Direction::ALL
            .get(starving / WHIM_TICKS % 7)
            .filter(|_| starving > 0);
        let wanted = (2 * snake.body.len())
            .min(SIGHT)
            .saturating_sub(starving / WHIM_TICKS)
            .max(1);
        let options = Direction::ALL
            .into_iter()
            .filter(|&way| !snake.would_reverse(board, way));
        options.max_by_key(|&way| {
            let cell = board.step(head, way);
            // Of two who could both take a cell, the lesser gives way, as does either if the
            // other is already heading for it.
            let head_on = Direction::ALL.into_iter().any(|side| {
                let rival = game
                    .head_at(board.step(cell, side))
                    .filter(|rival| rival.head() != head);
                rival.is_some_and(|it| {
                    it.heading == side.opposite()
                        || (it.body.len(), it.head()) > (snake.body.len(), head)
                })
            });
            let distance = self.target.map(|target| board.distance(cell, target));
            let safety = (scout.space(game, cell, wanted), lasts(cell), !head_on);
            (
                safety,
                whim == Some(&way),
                Reverse(distance),
                way == snake.heading,
            )
        })
    }
}

impl Scout {
    /// How many open cells can be reached from `start`, counting no further than `most`.
    fn space(&mut self, game: &Game, start: Cell, most: usize) -> usize {
        let board = game.board();
        self.marks.resize(board.size.area(), 0);
        self.search = self.search.wrapping_add(1);
        self.reached.clear();
        self.reach(game, start);
        let mut next = 0;
        while let Some(&from) = self.reached.get(next).filter(|_| self.reached.len() < most) {
            Direction::ALL
                .into_iter()
                .for_each(|way| self.reach(game, board.step(from, way)));
            next += 1;
        }
        self.reached.len().min(most)
    }

    fn reach(&mut self, game: &Game, cell: Cell) {
        let Some(index) = game.board().size.index(cell) else {
            return;
        };
        if std::mem::replace(&mut self.marks[index], self.search) != self.search
            && game.grid().get(cell).is_open()
        {
            self.reached.push(cell);
        }
    }
}
