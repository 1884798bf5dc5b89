//! The line for seats: a queue that anyone can also be found in, or leave, without a search.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use snake_protocol::{PlayerId, limits::SEAT_HOLD};

use super::player::Player;

/// What puts one player ahead of another who came earlier, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Owner,
    /// Of these, whoever came first is first.
    HadSeat(PlayerId),
    /// This place, before the server restarted.
    HadPlace(u32),
    None,
}

/// A priority, and the number that was drawn on joining the line.
type Position = (Priority, u64);

#[derive(Default)]
pub struct Line {
    /// Boxed, since everyone passes through the line, and a map keeps its room afterwards.
    players: BTreeMap<Position, Box<Player>>,
    positions: HashMap<PlayerId, Position>,
    numbers_drawn: u64,
}

impl Line {
    pub fn push(&mut self, player: Player, priority: Priority) {
        self.numbers_drawn += 1;
        let position = (priority, self.numbers_drawn);
        self.positions.insert(player.id, position);
        self.players.insert(position, Box::new(player));
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        let position = self.positions.remove(&id)?;
        Some(*self.players.remove(&position)?)
    }

    /// Who is to have the next seat. Those who are away are passed over. For a while after a
    /// restart, those who were in line wait for those who had the seats.
    pub fn next(&self, now: Duration) -> Option<PlayerId> {
        let mut players = self.players.iter();
        let ((priority, _), first) = players.find(|(_, player)| !player.is_away())?;
        let must_wait = matches!(priority, Priority::HadPlace(_)) && now < SEAT_HOLD;
        (!must_wait).then_some(first.id)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        Some(self.players.get(self.positions.get(&id)?)?)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        Some(self.players.get_mut(self.positions.get(&id)?)?)
    }

    /// From the front.
    pub fn iter(&self) -> impl Iterator<Item = &Player> {
        self.players.values().map(Box::as_ref)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.values_mut().map(Box::as_mut)
    }

    /// Those who are not away, from the front.
    pub fn waiting(&self) -> impl Iterator<Item = &Player> {
        self.iter().filter(|player| !player.is_away())
    }
}
