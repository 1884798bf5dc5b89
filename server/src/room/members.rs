//! Who is in a room: those with seats, those in line for one, and a count of those who only watch.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    time::Duration,
};

use snake_protocol::{Name, PlayerId, Seat, Standing, Token};

use super::{bot::Bot, lag::Lag};

pub enum Kind {
    Client {
        /// Without any number added to tell it from another.
        given_name: Name,
        script: bool,
        token: Token,
        /// Goes up when a new connection takes over.
        connection: u32,
    },
    Bot(Bot),
}

pub struct Member {
    pub name: Name,
    pub kind: Kind,
    pub seat: Option<Seat>,
    /// A snake is due, as soon as there is a safe place for it.
    pub wants_snake: bool,
    pub turns_received: u8,
    pub lag: Lag,
    pub heard_at: Duration,
    pub away_since: Option<Duration>,
    /// This run has had its one interruption.
    pub was_lifted: bool,
    /// Time spent able to play since the last key.
    pub idle: Duration,
    pub wins: u32,
    pub last_score: Option<u32>,
    pub standing: Option<Standing>,
}

impl Member {
    pub fn is_house_bot(&self) -> bool {
        matches!(self.kind, Kind::Bot(_))
    }

    pub fn is_person(&self) -> bool {
        matches!(self.kind, Kind::Client { script: false, .. })
    }
}

pub struct Members {
    by_id: BTreeMap<PlayerId, Member>,
    seats: Vec<Option<PlayerId>>,
    line: VecDeque<PlayerId>,
    name_keys: HashSet<String>,
    last_id: u32,
    pub spectators: u32,
}

impl Members {
    pub fn new(seats: u16) -> Self {
        let (by_id, line, name_keys) = Default::default();
        Self {
            by_id,
            seats: vec![None; seats.into()],
            line,
            name_keys,
            last_id: 0,
            spectators: 0,
        }
    }

    pub fn new_id(&mut self) -> PlayerId {
        self.last_id += 1;
        PlayerId(self.last_id)
    }

    /// Adds a member at the back of the line, under a name that nobody else here has.
    pub fn add(&mut self, wanted: &Name, kind: Kind) -> PlayerId {
        let (mut name, mut number) = (wanted.clone(), 1);
        while !self.name_keys.insert(name.key()) {
            number += 1;
            name = wanted.numbered(number);
        }
        let member = Member {
            name,
            kind,
            seat: None,
            wants_snake: false,
            turns_received: 0,
            lag: Lag::default(),
            heard_at: Duration::ZERO,
            away_since: None,
            was_lifted: false,
            idle: Duration::ZERO,
            wins: 0,
            last_score: None,
            standing: None,
        };
        let id = self.new_id();
        self.by_id.insert(id, member);
        self.line.push_back(id);
        id
    }

    pub fn remove(&mut self, id: PlayerId) {
        let Some(member) = self.by_id.remove(&id) else {
            return;
        };
        self.name_keys.remove(&member.name.key());
        match member.seat {
            Some(seat) => self.seats[usize::from(seat.0)] = None,
            None => self.line.retain(|&other| other != id),
        }
    }

    /// Gives the free seats to those at the front of the line.
    pub fn seat_from_line(&mut self, now: Duration) {
        for (seat, holder) in (0..)
            .zip(&mut self.seats)
            .filter(|(_, holder)| holder.is_none())
        {
            *holder = self.line.pop_front();
            let Some(member) = holder.and_then(|id| self.by_id.get_mut(&id)) else {
                return;
            };
            (member.seat, member.wants_snake) = (Some(Seat(seat)), true);
            (member.heard_at, member.idle) = (now, Duration::ZERO);
        }
    }

    pub fn send_to_back_of_line(&mut self, id: PlayerId) {
        if let Some(seat) = self
            .by_id
            .get_mut(&id)
            .and_then(|member| member.seat.take())
        {
            self.seats[usize::from(seat.0)] = None;
            self.line.push_back(id);
        }
    }

    pub fn free_seats(&self) -> usize {
        self.seats.len() + self.line.len() - self.by_id.len()
    }

    pub fn line(&self) -> &VecDeque<PlayerId> {
        &self.line
    }

    pub fn watching(&self) -> u32 {
        self.spectators + self.line.len() as u32
    }

    pub fn get(&self, id: PlayerId) -> Option<&Member> {
        self.by_id.get(&id)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Member> {
        self.by_id.get_mut(&id)
    }

    pub fn in_seat(&self, seat: Seat) -> Option<(PlayerId, &Member)> {
        let id = (*self.seats.get(usize::from(seat.0))?)?;
        Some((id, self.by_id.get(&id)?))
    }

    /// In order of joining.
    pub fn all(&self) -> impl Iterator<Item = (PlayerId, &Member)> {
        self.by_id.iter().map(|(&id, member)| (id, member))
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = (PlayerId, &mut Member)> {
        self.by_id.iter_mut().map(|(&id, member)| (id, member))
    }

    pub fn seated(&self) -> impl Iterator<Item = (PlayerId, Seat, &Member)> {
        self.all()
            .filter_map(|(id, member)| Some((id, member.seat?, member)))
    }
}
