//! Who is in a room: those with seats, those in line for one, and those who only watch.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use snake_protocol::{
    Colour, Invalid, Name, Outcome, PlayerId, Seat, Settings, Team, Token,
    limits::{AWAY_AFTER, SEAT_HOLD},
    require,
};

use super::{
    colours::ColourCounts,
    line::Line,
    member::{Client, FinishedRun, Member, Presence},
    names::Names,
    spectators::Spectators,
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
    teams: u16,
    pub spectators: Spectators,
    finished_runs: Vec<FinishedRun>,
}

impl Members {
    /// Lays out the seats and the teams. Nobody may have a snake, and all who are seated must fit.
    pub fn arrange(&mut self, settings: &Settings) {
        self.free_seats = (0..settings.seats).map(Seat).collect();
        self.occupants.clear();
        for member in self.seated.values_mut() {
            let seat = self.free_seats.pop_first().expect("all who are seated fit");
            member.start_afresh(Some(seat));
            self.occupants.insert(seat, member.id);
        }
        for client in self.all_mut().filter_map(|member| member.client.as_mut()) {
            client.forget_best();
        }
        if self.teams != settings.teams {
            self.teams = settings.teams;
            self.deal_into_teams(|_| true);
        }
    }

    pub fn add_spectator(&mut self, name: &Name, token: Token) -> MemberHandle {
        let id = self.new_id();
        self.spectators.add(id, name.clone(), token);
        MemberHandle {
            id,
            token,
            generation: None,
        }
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
        let name = self.names.claim(wanted_name, id);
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
            return self.spectators.get(handle.id).is_some();
        };
        let client = self
            .get(handle.id)
            .and_then(|member| member.client.as_ref());
        client.is_some_and(|client| client.generation == generation)
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Member> {
        let member = self.unseat(id).or_else(|| self.line.remove(id))?;
        self.names.release(&member.name);
        if let Some(client) = &member.client {
            self.by_token.remove(&client.token.0);
        }
        Some(member)
    }

    /// Hands the free seats to those at the front of the line.
    pub fn seat_from_line(&mut self, now: Duration) {
        while let Some(&seat) = self.free_seats.first()
            && let Some(mut member) = self.line.pop()
        {
            member.take_seat(seat, now);
            let wanted = member
                .client
                .as_ref()
                .and_then(|client| client.wanted_colour);
            member.colour = wanted
                .filter(|&colour| self.make_colour_free(colour, member.id))
                .unwrap_or_else(|| self.colours_besides(member.id).rarest());
            member.team = member
                .team
                .filter(|team| team.0 <= self.teams)
                .or_else(|| self.smallest_team());
            self.free_seats.remove(&seat);
            self.occupants.insert(seat, member.id);
            self.seated.insert(member.id, member);
        }
    }

    pub fn change_colour(&mut self, id: PlayerId, colour: Colour) -> Result<(), Invalid> {
        self.player_mut(id)?;
        require!(self.make_colour_free(colour, id), "{colour} is taken");
        self.player_mut(id)?.colour = colour;
        Ok(())
    }

    /// Whether this player can have the colour. One of the server's bots gives it up.
    fn make_colour_free(&mut self, colour: Colour, id: PlayerId) -> bool {
        let counts = self.colours_besides(id);
        if counts.is_free(colour) {
            return true;
        }
        let mut seated = self.seated.values_mut();
        let Some(bot) = seated.find(|member| member.is_server_bot() && member.colour == colour)
        else {
            return false;
        };
        bot.colour = counts.rarest();
        true
    }

    fn colours_besides(&self, id: PlayerId) -> ColourCounts {
        let others = self.seated.values().filter(|member| member.id != id);
        ColourCounts::of(others.map(|member| member.colour))
    }

    /// Puts each of the chosen, in turn, in whichever team is smallest.
    pub fn deal_into_teams(&mut self, is_chosen: impl Fn(&Member) -> bool) {
        let mut sizes = self.team_sizes(|member| !is_chosen(member));
        for member in self.seated.values_mut().filter(|member| is_chosen(member)) {
            let smallest = sizes.iter_mut().min_by_key(|(_, size)| **size);
            member.team = smallest.map(|(&team, size)| {
                *size += 1;
                team
            });
        }
    }

    fn smallest_team(&self) -> Option<Team> {
        let sizes = self.team_sizes(|_| true);
        let (team, _) = sizes.into_iter().min_by_key(|&(_, size)| size)?;
        Some(team)
    }

    fn team_sizes(&self, counts: impl Fn(&Member) -> bool) -> BTreeMap<Team, usize> {
        let size = |team| {
            let in_team = |member: &&Member| member.team == Some(team) && counts(member);
            self.seated.values().filter(in_team).count()
        };
        Team::all(self.teams)
            .map(|team| (team, size(team)))
            .collect()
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
            Some(Presence::Away { since, .. }) => now - since > SEAT_HOLD,
            None => false,
        };
        let players = self.seated().map(|(_, member)| member);
        players.filter(is_overdue).map(|member| member.id).collect()
    }

    /// The player who has gone longest without a key, if that is long enough to lose a seat.
    /// Rounds count against a player only when none is under way.
    pub fn idlest(&self, is_between_rounds: bool, exempt: Option<PlayerId>) -> Option<PlayerId> {
        let is_idle = |member: &&Member| {
            let has_sat_out_rounds = is_between_rounds && member.idle_rounds >= IDLE_ROUNDS_LIMIT;
            let is_excused = member.is_away() || exempt == Some(member.id);
            !is_excused && (member.idle >= IDLE_LIMIT || has_sat_out_rounds)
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
        self.spectators.len() == 0 && !self.has_players()
    }

    /// Whether any client has a seat or is in line for one.
    pub fn has_players(&self) -> bool {
        !self.by_token.is_empty()
    }

    /// Whoever has been here longest, of those who can give commands: first those who are not
    /// away, and of them people before scripts.
    pub fn owner(&self) -> Option<&Member> {
        let mut candidates = Vec::new();
        for member in self.seated.values() {
            if let Some(client) = member.client.as_ref().filter(|client| client.knows_matches) {
                let rank = [member.is_away(), !member.is_person(), !client.was_owner];
                candidates.push((rank, member));
            }
        }
        let (_, owner) = candidates.into_iter().min_by_key(|&(rank, _)| rank)?;
        Some(owner)
    }

    /// Anyone who comes later has a higher one.
    pub fn newest_id(&self) -> PlayerId {
        PlayerId(self.last_id)
    }

    /// Not a spectator.
    pub fn named(&self, name: &Name) -> Option<&Member> {
        self.get(self.names.holder(name)?)
    }

    pub fn free_seats(&self) -> usize {
        self.free_seats.len()
    }

    /// How many of so many seats the seated clients would leave. Fails if they need more.
    pub fn seats_left_of(&self, seats: u16) -> Result<u16, Invalid> {
        let clients = self.seated_clients();
        require!(
            seats >= clients,
            "{clients} players have seats; remove some before taking their seats away"
        );
        Ok(seats - clients)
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
        (self.spectators.len() + self.line.len()) as u32
    }

    pub fn get(&self, id: PlayerId) -> Option<&Member> {
        self.seated.get(&id).or_else(|| self.line.get(id))
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Member> {
        self.seated.get_mut(&id).or_else(|| self.line.get_mut(id))
    }

    /// The error is for a spectator, or someone in line, who has asked for what needs a seat.
    pub fn player_mut(&mut self, id: PlayerId) -> Result<&mut Member, Invalid> {
        let player = self.seated.get_mut(&id);
        player.ok_or_else(|| Invalid("only a player with a seat can do that".into()))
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

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.seated.values_mut().chain(self.line.members_mut())
    }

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
