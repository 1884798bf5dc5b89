//! Who is in a room: those with seats, those in line for one, and a count of those who only watch.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use snake_protocol::{
    Name, Outcome, PlayerId, Seat, Token,
    limits::{AWAY_AFTER, SEAT_HOLD},
};

use super::{
    line::Line,
    member::{Client, FinishedRun, Member, Presence},
    names::Names,
};

/// A player who could play and does not makes way, after this long, for someone who is waiting.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// Or after this many rounds, in which a snake that is not steered is soon out.
const IDLE_ROUNDS_LIMIT: u8 = 2;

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

/// Any number may be in line, so only the seated are ever gone through to find one.
#[derive(Default)]
pub struct Members {
    seated: BTreeMap<PlayerId, Member>,
    occupants: BTreeMap<Seat, PlayerId>,
    free_seats: BTreeSet<Seat>,
    line: Line,
    by_token: HashMap<[u8; 16], PlayerId>,
    names: Names,
    last_id: u32,
    spectators: u32,
    finished_runs: Vec<FinishedRun>,
}

impl Members {
    pub fn new(seats: u16) -> Self {
        Self {
            free_seats: (0..seats).map(Seat).collect(),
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
        let id = self.add(name, Some(client));
        self.by_token.insert(token.0, id);
        MemberHandle {
            id,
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
        let name = self.names.claim(wanted_name);
        self.line.push(Member::new(id, name, client));
        id
    }

    fn new_id(&mut self) -> PlayerId {
        self.last_id += 1;
        PlayerId(self.last_id)
    }

    /// Hands the place of the client who has this token to a new connection.
    pub fn take_over(&mut self, token: Token) -> Option<MemberHandle> {
        let id = *self.by_token.get(&token.0)?;
        let client = self.client_mut(id)?;
        client.reconnect();
        Some(MemberHandle {
            id,
            token,
            generation: Some(client.generation),
        })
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
        let Some(member) = self.unseat(id).or_else(|| self.line.remove(id)) else {
            return;
        };
        self.names.release(&member.name);
        if let Some(client) = member.client {
            self.by_token.remove(&client.token.0);
        }
    }

    /// Hands the free seats to those at the front of the line.
    pub fn seat_from_line(&mut self, now: Duration) {
        while let Some(&seat) = self.free_seats.first()
            && let Some(mut member) = self.line.pop()
        {
            member.take_seat(seat, now);
            self.free_seats.remove(&seat);
            self.occupants.insert(seat, member.id);
            self.seated.insert(member.id, member);
        }
    }

    pub fn send_to_back_of_line(&mut self, id: PlayerId) {
        if let Some(member) = self.unseat(id) {
            self.line.push(member);
        }
    }

    fn unseat(&mut self, id: PlayerId) -> Option<Member> {
        let mut member = self.seated.remove(&id)?;
        if let Some(seat) = member.seat() {
            self.occupants.remove(&seat);
            self.free_seats.insert(seat);
        }
        member.give_up_seat();
        Some(member)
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
    /// Rounds count against a player only when none is under way.
    pub fn idlest(&self, is_between_rounds: bool) -> Option<PlayerId> {
        let is_idle = |member: &&Member| {
            let has_sat_out_rounds = is_between_rounds && member.idle_rounds >= IDLE_ROUNDS_LIMIT;
            !member.is_away() && (member.idle >= IDLE_LIMIT || has_sat_out_rounds)
        };
        let idlest = self
            .seated
            .values()
            .filter(is_idle)
            .max_by_key(|member| member.idle)?;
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
        self.spectators == 0 && self.by_token.is_empty()
    }

    pub fn free_seats(&self) -> usize {
        self.free_seats.len()
    }

    pub fn seated_clients(&self) -> u16 {
        let clients = self.seated().filter(|(_, member)| !member.is_server_bot());
        clients.count() as u16
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    /// Spectators, and those in line.
    pub fn watching(&self) -> u32 {
        self.spectators + self.line.len() as u32
    }

    pub fn get(&self, id: PlayerId) -> Option<&Member> {
        self.seated.get(&id).or_else(|| self.line.get(id))
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Member> {
        self.seated.get_mut(&id).or_else(|| self.line.get_mut(id))
    }

    pub fn client_mut(&mut self, id: PlayerId) -> Option<&mut Client> {
        self.get_mut(id)?.client.as_mut()
    }

    pub fn in_seat(&self, seat: Seat) -> Option<&Member> {
        self.seated.get(self.occupants.get(&seat)?)
    }

    pub fn in_seat_mut(&mut self, seat: Seat) -> Option<&mut Member> {
        self.seated.get_mut(self.occupants.get(&seat)?)
    }

    #[cfg(test)]
    pub fn all(&self) -> impl Iterator<Item = &Member> {
        let in_line = self.line.ids().filter_map(|id| self.line.get(id));
        self.seated.values().chain(in_line)
    }

    /// In order of joining.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, &Member)> {
        self.seated
            .values()
            .filter_map(|member| Some((member.seat()?, member)))
    }

    pub fn seated_mut(&mut self) -> impl Iterator<Item = (Seat, &mut Member)> {
        self.seated
            .values_mut()
            .filter_map(|member| Some((member.seat()?, member)))
    }
}
