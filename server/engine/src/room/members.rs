//! Who is in a room: those with seats, those in line for one, and a count of those who only watch.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    time::Duration,
};

use snake_protocol::{
    Name, Outcome, PlayerId, Seat, Token,
    limits::{AWAY_AFTER, SEAT_HOLD},
};

use super::member::{Client, FinishedRun, Member, Presence};

/// A player who could play and does not makes way, after this long, for someone who is waiting.
const IDLE_LIMIT: Duration = Duration::from_secs(60);

/// One connection's claim to its place in a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemberHandle {
    pub id: PlayerId,
    pub token: Token,
    /// Which of a player's connections this is. A spectator has none, since nobody can take a
    /// spectator's place over.
    generation: Option<u32>,
}

impl MemberHandle {
    pub fn is_spectator(self) -> bool {
        self.generation.is_none()
    }
}

#[derive(Default)]
pub struct Members {
    by_id: BTreeMap<PlayerId, Member>,
    seats: Vec<Option<PlayerId>>,
    line: VecDeque<PlayerId>,
    /// The [`Name::key`] of every member's name.
    names_taken: HashSet<String>,
    last_id: u32,
    spectators: u32,
    finished_runs: Vec<FinishedRun>,
}

impl Members {
    pub fn new(seats: u16) -> Self {
        Self {
            seats: vec![None; seats.into()],
            ..Self::default()
        }
    }

    pub fn add_spectator(&mut self, token: Token) -> MemberHandle {
        self.spectators += 1;
        MemberHandle {
            id: self.new_id(),
            token,
            generation: None,
        }
    }

    pub fn remove_spectator(&mut self) {
        self.spectators -= 1;
    }

    pub fn add_client(&mut self, name: &Name, client: Client) -> MemberHandle {
        let token = client.token;
        let generation = Some(client.generation);
        MemberHandle {
            id: self.add(name, Some(client)),
            token,
            generation,
        }
    }

    pub fn add_bot(&mut self, name: &Name) -> PlayerId {
        self.add(name, None)
    }

    /// Adds a member at the back of the line.
    fn add(&mut self, wanted_name: &Name, client: Option<Client>) -> PlayerId {
        let id = self.new_id();
        let name = self.claim_name(wanted_name);
        self.by_id.insert(id, Member::new(id, name, client));
        self.line.push_back(id);
        id
    }

    fn new_id(&mut self) -> PlayerId {
        self.last_id += 1;
        PlayerId(self.last_id)
    }

    /// The name itself if nobody here has it, and otherwise with the first number that is free.
    fn claim_name(&mut self, wanted: &Name) -> Name {
        let mut name = wanted.clone();
        let mut number = 1;
        while self.names_taken.contains(&name.key()) {
            number += 1;
            name = wanted.numbered(number);
        }
        self.names_taken.insert(name.key());
        name
    }

    /// Returns the place of the client who has this token to a new connection.
    pub fn take_over(&mut self, token: Token) -> Option<MemberHandle> {
        for member in self.by_id.values_mut() {
            if let Some(client) = &mut member.client
                && client.token == token
            {
                client.reconnect();
                return Some(MemberHandle {
                    id: member.id,
                    token,
                    generation: Some(client.generation),
                });
            }
        }
        None
    }

    /// False once its member has gone, or another connection has taken over.
    pub fn is_current(&self, handle: MemberHandle) -> bool {
        let Some(generation) = handle.generation else {
            // A spectator's place cannot be taken over.
            return true;
        };
        let client = self
            .get(handle.id)
            .and_then(|member| member.client.as_ref());
        client.is_some_and(|client| client.generation == generation)
    }

    pub fn remove(&mut self, id: PlayerId) {
        let Some(member) = self.by_id.remove(&id) else {
            return;
        };
        self.names_taken.remove(&member.name.key());
        match member.seat() {
            Some(seat) => self.seats[usize::from(seat.0)] = None,
            None => self.line.retain(|&other| other != id),
        }
    }

    /// Returns the free seats to those at the front of the line.
    pub fn seat_from_line(&mut self, now: Duration) {
        for (number, occupant) in (0..).zip(&mut self.seats) {
            if occupant.is_some() {
                continue;
            }
            let Some(id) = self.line.pop_front() else {
                break;
            };
            *occupant = Some(id);
            if let Some(member) = self.by_id.get_mut(&id) {
                member.take_seat(Seat(number), now);
            }
        }
    }

    pub fn send_to_back_of_line(&mut self, id: PlayerId) {
        if let Some(member) = self.by_id.get_mut(&id)
            && let Some(seat) = member.seat()
        {
            member.give_up_seat();
            self.seats[usize::from(seat.0)] = None;
            self.line.push_back(id);
        }
    }

    /// Counts this time against all who could have played in it. The dead could not, unless they
    /// may respawn.
    pub fn add_idle_time(&mut self, time: Duration, may_respawn: bool) {
        for (_, member) in self.seated_mut() {
            let could_play = may_respawn || member.is_on_board();
            if could_play && !member.is_away() {
                member.idle += time;
            }
        }
    }

    /// The players who have been silent for long enough to be away, or away for long enough to
    /// lose their seats.
    pub fn overdue(&self, now: Duration) -> Vec<PlayerId> {
        let is_overdue = |member: &&Member| match member.presence() {
            Some(Presence::Present { last_heard }) => now - last_heard > AWAY_AFTER,
            Some(Presence::Away { since }) => now - since > SEAT_HOLD,
            None => false,
        };
        let players = self.seated().map(|(_, member)| member);
        players.filter(is_overdue).map(|member| member.id).collect()
    }

    /// The player who has gone longest without a key, if that is long enough to lose a seat.
    pub fn idlest(&self) -> Option<PlayerId> {
        let idle = self
            .seated()
            .filter(|(_, member)| member.idle >= IDLE_LIMIT && !member.is_away());
        let (_, idlest) = idle.max_by_key(|(_, member)| member.idle)?;
        Some(idlest.id)
    }

    /// However a run ends, it comes through here.
    pub fn end_runs(&mut self, scores: impl IntoIterator<Item = (Seat, u32)>) {
        for (seat, score) in scores {
            if let Some(member) = self.in_seat_mut(seat)
                && let Some(run) = member.on_run_ended(seat, score)
            {
                self.finished_runs.push(run);
            }
        }
    }

    pub fn take_finished_runs(&mut self) -> Vec<FinishedRun> {
        std::mem::take(&mut self.finished_runs)
    }

    /// A win for whoever is in this seat, or else a draw.
    pub fn outcome(&self, winner: Option<Seat>) -> Outcome {
        match winner.and_then(|seat| self.in_seat(seat)) {
            Some(member) => Outcome::Winner(member.id),
            None => Outcome::Draw,
        }
    }

    /// Bots alone do not count.
    pub fn is_empty(&self) -> bool {
        self.spectators == 0 && self.all().all(Member::is_server_bot)
    }

    pub fn free_seats(&self) -> usize {
        let seated = self.by_id.len() - self.line.len();
        self.seats.len() - seated
    }

    pub fn seated_clients(&self) -> u16 {
        let clients = self.seated().filter(|(_, member)| !member.is_server_bot());
        clients.count() as u16
    }

    pub fn line(&self) -> &VecDeque<PlayerId> {
        &self.line
    }

    /// Spectators, and those in line.
    pub fn watching(&self) -> u32 {
        self.spectators + self.line.len() as u32
    }

    pub fn get(&self, id: PlayerId) -> Option<&Member> {
        self.by_id.get(&id)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Member> {
        self.by_id.get_mut(&id)
    }

    pub fn in_seat(&self, seat: Seat) -> Option<&Member> {
        self.get(self.occupant(seat)?)
    }

    pub fn in_seat_mut(&mut self, seat: Seat) -> Option<&mut Member> {
        self.get_mut(self.occupant(seat)?)
    }

    fn occupant(&self, seat: Seat) -> Option<PlayerId> {
        *self.seats.get(usize::from(seat.0))?
    }

    /// In order of joining.
    pub fn all(&self) -> impl Iterator<Item = &Member> {
        self.by_id.values()
    }

    /// In order of joining.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, &Member)> {
        self.all()
            .filter_map(|member| Some((member.seat()?, member)))
    }

    pub fn seated_mut(&mut self) -> impl Iterator<Item = (Seat, &mut Member)> {
        self.by_id
            .values_mut()
            .filter_map(|member| Some((member.seat()?, member)))
    }
}
