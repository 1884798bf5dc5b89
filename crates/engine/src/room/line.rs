//! The line for seats: a queue that anyone can also be found in, or leave, without a search.

use std::collections::{BTreeMap, HashMap};

use snake_protocol::PlayerId;

use super::player::Player;

#[derive(Default)]
pub struct Line {
    /// By the number that each drew on joining the line.
    order: BTreeMap<u64, PlayerId>,
    waiting: HashMap<PlayerId, Waiting>,
    numbers_drawn: u64,
}

struct Waiting {
    number: u64,
    /// Boxed, since everyone passes through the line, and the map keeps its room afterwards.
    player: Box<Player>,
}

impl Line {
    pub fn push(&mut self, player: Player) {
        self.numbers_drawn += 1;
        let number = self.numbers_drawn;
        self.order.insert(number, player.id);
        self.waiting.insert(
            player.id,
            Waiting {
                number,
                player: Box::new(player),
            },
        );
    }

    pub fn pop(&mut self) -> Option<Player> {
        let first = self.ids().next()?;
        self.remove(first)
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        let waiting = self.waiting.remove(&id)?;
        self.order.remove(&waiting.number);
        Some(*waiting.player)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        Some(&self.waiting.get(&id)?.player)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        Some(&mut self.waiting.get_mut(&id)?.player)
    }

    /// In no order.
    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.waiting
            .values_mut()
            .map(|waiting| &mut *waiting.player)
    }

    /// From the front.
    pub fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.order.values().copied()
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }
}
