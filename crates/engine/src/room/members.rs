//! A room's members: its players, who have a seat or are in line for one, and its spectators.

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
    names::Names,
    player::{Client, FinishedRun, Player, Presence},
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
    seated: BTreeMap<PlayerId, Player>,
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
        for player in self.seated.values_mut() {
            let seat = self.free_seats.pop_first().expect("all who are seated fit");
            player.start_afresh(Some(seat));
            self.occupants.insert(seat, player.id);
        }
        for client in self.all_mut().filter_map(|player| player.client.as_mut()) {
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

    /// Adds a player at the back of the line.
    fn add(&mut self, wanted_name: &Name, client: Option<Client>) -> PlayerId {
        let id = self.new_id();
        let name = self.names.claim(wanted_name, id);
        self.line.push(Player::new(id, name, client));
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
            .and_then(|player| player.client.as_ref());
        client.is_some_and(|client| client.generation == generation)
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        let player = self.unseat(id).or_else(|| self.line.remove(id))?;
        self.names.release(&player.name);
        if let Some(client) = &player.client {
            self.by_token.remove(&client.token.0);
        }
        Some(player)
    }

    /// Hands the free seats to those at the front of the line.
    pub fn seat_from_line(&mut self, now: Duration) {
        while let Some(&seat) = self.free_seats.first()
            && let Some(mut player) = self.line.pop()
        {
            player.take_seat(seat, now);
            let wanted = player
                .client
                .as_ref()
                .and_then(|client| client.wanted_colour);
            player.colour = wanted
                .filter(|&colour| self.make_colour_free(colour, player.id))
                .unwrap_or_else(|| self.colours_besides(player.id).rarest());
            player.team = player
                .team
                .filter(|team| team.0 <= self.teams)
                .or_else(|| self.smallest_team());
            self.free_seats.remove(&seat);
            self.occupants.insert(seat, player.id);
            self.seated.insert(player.id, player);
        }
    }

    pub fn change_colour(&mut self, id: PlayerId, colour: Colour) -> Result<(), Invalid> {
        self.seated_player_mut(id)?;
        require!(self.make_colour_free(colour, id), "{colour} is taken");
        self.seated_player_mut(id)?.colour = colour;
        Ok(())
    }

    /// Whether this player can have the colour. One of the server's bots gives it up.
    fn make_colour_free(&mut self, colour: Colour, id: PlayerId) -> bool {
        let counts = self.colours_besides(id);
        if counts.is_free(colour) {
            return true;
        }
        let mut seated = self.seated.values_mut();
        let Some(bot) = seated.find(|player| player.is_server_bot() && player.colour == colour)
        else {
            return false;
        };
        bot.colour = counts.rarest();
        true
    }

    fn colours_besides(&self, id: PlayerId) -> ColourCounts {
        let others = self.seated.values().filter(|player| player.id != id);
        ColourCounts::of(others.map(|player| player.colour))
    }

    /// Puts each of the chosen, in turn, in whichever team is smallest.
    pub fn deal_into_teams(&mut self, is_chosen: impl Fn(&Player) -> bool) {
        let mut sizes = self.team_sizes(|player| !is_chosen(player));
        for player in self.seated.values_mut().filter(|player| is_chosen(player)) {
            let smallest = sizes.iter_mut().min_by_key(|(_, size)| **size);
            player.team = smallest.map(|(&team, size)| {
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

    fn team_sizes(&self, counts: impl Fn(&Player) -> bool) -> BTreeMap<Team, usize> {
        let size = |team| {
            let in_team = |player: &&Player| player.team == Some(team) && counts(player);
            self.seated.values().filter(in_team).count()
        };
        Team::all(self.teams)
            .map(|team| (team, size(team)))
            .collect()
    }

    pub fn send_to_back_of_line(&mut self, id: PlayerId) {
        if let Some(player) = self.unseat(id) {
            self.line.push(player);
        }
    }

    fn unseat(&mut self, id: PlayerId) -> Option<Player> {
        let mut player = self.seated.remove(&id)?;
        if let Some(seat) = player.seat() {
            self.occupants.remove(&seat);
            self.free_seats.insert(seat);
        }
        player.give_up_seat();
        Some(player)
    }

    /// Counts this time against all who could have played in it. The dead could not, unless they
    /// may respawn.
    pub fn add_idle_time(&mut self, time: Duration, may_respawn: bool) {
        for (_, player) in self.seated_mut() {
            let could_play = may_respawn || player.is_on_board();
            if could_play && !player.is_away() {
                player.idle += time;
            }
        }
    }

    /// The players who have been silent for long enough to be away, or away for long enough to
    /// lose their seats.
    pub fn overdue(&self, now: Duration) -> Vec<PlayerId> {
        let is_overdue = |player: &&Player| match player.presence() {
            Some(Presence::Present { last_heard }) => now - last_heard > AWAY_AFTER,
            Some(Presence::Away { since, .. }) => now - since > SEAT_HOLD,
            None => false,
        };
        let players = self.seated().map(|(_, player)| player);
        players.filter(is_overdue).map(|player| player.id).collect()
    }

    /// The player who has gone longest without a key, if that is long enough to lose a seat.
    /// Rounds count against a player only when none is under way.
    pub fn idlest(&self, is_between_rounds: bool, exempt: Option<PlayerId>) -> Option<PlayerId> {
        let is_idle = |player: &&Player| {
            let has_sat_out_rounds = is_between_rounds && player.idle_rounds >= IDLE_ROUNDS_LIMIT;
            let is_excused = player.is_away() || exempt == Some(player.id);
            !is_excused && (player.idle >= IDLE_LIMIT || has_sat_out_rounds)
        };
        let idlest = self
            .seated
            .values()
            .filter(is_idle)
            .max_by_key(|player| player.idle)?;
        Some(idlest.id)
    }

    /// However a run ends, it comes through here.
    pub fn end_runs(&mut self, scores: impl IntoIterator<Item = (Seat, u32)>) {
        for (seat, score) in scores {
            if let Some(player) = self.in_seat_mut(seat)
                && let Some(run) = player.on_run_ended(seat, score)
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
            Some(player) => Outcome::Winner(player.id),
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
    pub fn owner(&self) -> Option<&Player> {
        let mut candidates = Vec::new();
        for player in self.seated.values() {
            if let Some(client) = player.client.as_ref().filter(|client| client.knows_matches) {
                let rank = [player.is_away(), !player.is_person(), !client.was_owner];
                candidates.push((rank, player));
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
    pub fn named(&self, name: &Name) -> Option<&Player> {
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
        let clients = self.seated().filter(|(_, player)| !player.is_server_bot());
        clients.count() as u16
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    /// Spectators, and those in line.
    pub fn watching(&self) -> u32 {
        (self.spectators.len() + self.line.len()) as u32
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.seated.get(&id).or_else(|| self.line.get(id))
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.seated.get_mut(&id).or_else(|| self.line.get_mut(id))
    }

    /// The error is for a spectator, or someone in line, who has asked for what needs a seat.
    pub fn seated_player_mut(&mut self, id: PlayerId) -> Result<&mut Player, Invalid> {
        let player = self.seated.get_mut(&id);
        player.ok_or_else(|| Invalid("only a player with a seat can do that".into()))
    }

    pub fn client_mut(&mut self, id: PlayerId) -> Option<&mut Client> {
        self.get_mut(id)?.client.as_mut()
    }

    pub fn in_seat(&self, seat: Seat) -> Option<&Player> {
        self.seated.get(self.occupants.get(&seat)?)
    }

    pub fn in_seat_mut(&mut self, seat: Seat) -> Option<&mut Player> {
        self.seated.get_mut(self.occupants.get(&seat)?)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.seated.values_mut().chain(self.line.members_mut())
    }

    pub fn all(&self) -> impl Iterator<Item = &Player> {
        let in_line = self.line.ids().filter_map(|id| self.line.get(id));
        self.seated.values().chain(in_line)
    }

    /// In order of joining.
    pub fn seated(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.seated
            .values()
            .filter_map(|player| Some((player.seat()?, player)))
    }

    pub fn seated_mut(&mut self) -> impl Iterator<Item = (Seat, &mut Player)> {
        self.seated
            .values_mut()
            .filter_map(|player| Some((player.seat()?, player)))
    }
}
