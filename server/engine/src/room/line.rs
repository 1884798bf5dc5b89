//! The line for seats: a queue that anyone can also be found in, or leave, without a search.

use std::collections::{BTreeMap, HashMap};

use snake_protocol::PlayerId;

use super::member::Member;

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
    member: Box<Member>,
}

impl Line {
    pub fn push(&mut self, member: Member) {
        self.numbers_drawn += 1;
        let number = self.numbers_drawn;
        self.order.insert(number, member.id);
        self.waiting.insert(
            member.id,
            Waiting {
                number,
                member: Box::new(member),
            },
        );
    }

    pub fn pop(&mut self) -> Option<Member> {
        let first = self.ids().next()?;
        self.remove(first)
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Member> {
        let waiting = self.waiting.remove(&id)?;
        self.order.remove(&waiting.number);
        Some(*waiting.member)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Member> {
        Some(&self.waiting.get(&id)?.member)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Member> {
        Some(&mut self.waiting.get_mut(&id)?.member)
    }

    /// In no order.
    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.waiting
            .values_mut()
            .map(|waiting| &mut *waiting.member)
    }

    /// From the front.
    pub fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.order.values().copied()
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }
}
