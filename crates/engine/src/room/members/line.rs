//! The line for seats.

use std::collections::{BTreeMap, VecDeque};

use snake_protocol::PlayerId;

use super::player::Player;

#[derive(Default)]
pub struct Line {
    /// They are boxed, since everyone passes through the line, and a map keeps its room afterwards.
    players: BTreeMap<PlayerId, Box<Player>>,
    order: VecDeque<PlayerId>,
}

impl Line {
    pub fn push_back(&mut self, player: Player) {
        self.order.push_back(player.id);
        self.players.insert(player.id, Box::new(player));
    }

    pub fn move_to_front(&mut self, id: PlayerId) {
        if self.players.contains_key(&id) {
            self.order.retain(|&other| other != id);
            self.order.push_front(id);
        }
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        let player = self.players.remove(&id)?;
        self.order.retain(|&other| other != id);
        Some(*player)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        Some(self.players.get(&id)?)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        Some(self.players.get_mut(&id)?)
    }

    /// This starts from the front.
    pub fn iter(&self) -> impl Iterator<Item = &Player> {
        self.order.iter().filter_map(|&id| self.get(id))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.values_mut().map(Box::as_mut)
    }

    /// Those who are away keep their places, and are passed over.
    pub fn waiting(&self) -> impl Iterator<Item = &Player> {
        self.iter().filter(|player| !player.is_away())
    }

    pub fn next(&self) -> Option<PlayerId> {
        Some(self.waiting().next()?.id)
    }
}
