//! What a room remembers of those who are no longer in it.

use std::collections::VecDeque;

use snake_protocol::{Colour, Name, Reason, Refusal, Team, Token};

use super::{
    identity::Identity,
    player::{Player, Side},
};
use crate::scoring::Tally;

// Past each of these, the oldest is forgotten.
const MAX_IN_MATCH: usize = 1000;
const MAX_OTHERS: usize = 64;
const MAX_DISMISSALS: usize = 256;

/// The part of a player that outlasts their stay.
pub struct Record {
    pub identity: Identity,
    pub name: Name,
    pub colour: Option<Colour>,
    pub team: Option<Team>,
    pub tally: Tally,
    pub has_played: bool,
}

impl Record {
    pub fn of(player: &Player) -> Self {
        let client = player.client.as_ref();
        Self {
            identity: player.identity,
            name: player.name.clone(),
            colour: match player.seat() {
                Some(_) => Some(player.colour),
                None => client.and_then(|client| client.wanted_colour),
            },
            team: player.team,
            tally: player.tally,
            has_played: player.has_played,
        }
    }

    pub fn restore(self, player: &mut Player) {
        player.team = self.team;
        player.tally = self.tally;
        player.has_played = self.has_played;
        if let Some(client) = &mut player.client {
            client.wanted_colour = client.wanted_colour.or(self.colour);
        }
    }

    pub fn side(&self) -> Side {
        Side::of(self.identity, self.team)
    }
}

/// Why a token is no longer good for a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dismissal {
    Removed,
    Replaced,
}

impl Dismissal {
    pub fn refusal(self) -> Refusal {
        Reason::Failed.because(match self {
            Self::Removed => "the room's owner has removed you",
            Self::Replaced => "another connection has taken over this seat",
        })
    }
}

#[derive(Default)]
pub struct Departed {
    /// Those who have played in this match. They are in its results, and nobody else gets their names.
    in_match: VecDeque<(String, Record)>,
    others: VecDeque<Record>,
    dismissals: VecDeque<(Token, Dismissal)>,
}

impl Departed {
    pub fn remember(&mut self, record: Record, is_in_match: bool) {
        if is_in_match {
            push_within(
                MAX_IN_MATCH,
                &mut self.in_match,
                (record.name.look_key(), record),
            );
        } else {
            push_within(MAX_OTHERS, &mut self.others, record);
        }
    }

    pub fn take(&mut self, identity: Identity) -> Option<Record> {
        let is_theirs = |record: &Record| record.identity == identity;
        if let Some(index) = self.others.iter().position(is_theirs) {
            return self.others.remove(index);
        }
        let index = self.in_match().position(is_theirs)?;
        let (_, record) = self.in_match.remove(index)?;
        Some(record)
    }

    /// For a new match. They keep their teams.
    pub fn start_afresh(&mut self) {
        for (_, record) in self.in_match.drain(..) {
            push_within(MAX_OTHERS, &mut self.others, record);
        }
        for record in &mut self.others {
            record.tally = Tally::default();
            record.has_played = false;
        }
    }

    pub fn in_match(&self) -> impl Iterator<Item = &Record> {
        self.in_match.iter().map(|(_, record)| record)
    }

    pub fn all(&self) -> impl Iterator<Item = &Record> {
        self.in_match().chain(&self.others)
    }

    /// By its [`Name::look_key`].
    pub fn reserves_name(&self, key: &str) -> bool {
        self.in_match.iter().any(|(reserved, _)| reserved == key)
    }

    pub fn dismiss(&mut self, token: Token, why: Dismissal) {
        push_within(MAX_DISMISSALS, &mut self.dismissals, (token, why));
    }

    pub fn dismissal_of(&self, token: Token) -> Option<Dismissal> {
        let mut dismissals = self.dismissals.iter();
        let &(_, why) = dismissals.rfind(|(dismissed, _)| *dismissed == token)?;
        Some(why)
    }
}

fn push_within<T>(limit: usize, queue: &mut VecDeque<T>, item: T) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
