//! The players who have seats, with their colours and their teams.

use std::collections::{BTreeMap, BTreeSet};

use snake_protocol::{Colour, Invalid, Outcome, PlayerId, Seat, Settings, Team, require};

use super::{colours::ColourCounts, player::Player};

#[derive(Default)]
pub struct Seats {
    players: BTreeMap<PlayerId, Player>,
    occupants: BTreeMap<Seat, PlayerId>,
    free: BTreeSet<Seat>,
    teams: u16,
    seatings: u64,
}

impl Seats {
    /// Lays out the seats and the teams. Nobody may have a snake, and all who are seated must fit.
    pub fn arrange(&mut self, settings: &Settings) {
        self.free = (0..settings.seats).map(Seat).collect();
        self.occupants.clear();
        for player in self.players.values_mut() {
            let seat = self.free.pop_first().expect("all who are seated fit");
            player.take_seat(seat);
            self.occupants.insert(seat, player.id);
        }
        if self.teams != settings.teams {
            self.teams = settings.teams;
            self.deal_into_teams(|_| true);
        }
    }

    /// There must be a free seat. The player keeps their team, and their colour if that is free.
    pub fn seat(&mut self, mut player: Player) -> &mut Player {
        let wanted = player.colour;
        let colour = wanted.filter(|&colour| self.make_colour_free(colour, player.id));
        player.colour = Some(colour.unwrap_or_else(|| self.colours_besides(player.id).rarest()));
        self.seat_in_order(player, self.seatings + 1)
    }

    /// There must be a free seat. The player keeps their colour, whoever else has it.
    pub fn seat_in_order(&mut self, mut player: Player, order: u64) -> &mut Player {
        let seat = self.free.pop_first().expect("the caller has checked");
        player.take_seat(seat);
        player.seating_order = order;
        self.seatings = self.seatings.max(order);
        let team = player.team.filter(|team| team.0 <= self.teams);
        player.team = team.or_else(|| self.smallest_team());
        self.occupants.insert(seat, player.id);
        self.players.entry(player.id).or_insert(player)
    }

    pub fn unseat(&mut self, id: PlayerId) -> Option<Player> {
        let mut player = self.players.remove(&id)?;
        if let Some(seat) = player.seat() {
            self.occupants.remove(&seat);
            self.free.insert(seat);
        }
        player.give_up_seat();
        Some(player)
    }

    pub fn change_colour(&mut self, id: PlayerId, colour: Colour) -> Result<(), Invalid> {
        self.require(id)?;
        require!(self.make_colour_free(colour, id), "{colour} is taken");
        self.require(id)?.colour = Some(colour);
        Ok(())
    }

    /// Whether this player can have the colour. One of the server's bots gives it up.
    fn make_colour_free(&mut self, colour: Colour, id: PlayerId) -> bool {
        let counts = self.colours_besides(id);
        if counts.is_free(colour) {
            return true;
        }
        let mut players = self.players.values_mut();
        let Some(bot) =
            players.find(|player| player.is_server_bot() && player.colour == Some(colour))
        else {
            return false;
        };
        bot.colour = Some(counts.rarest());
        true
    }

    fn colours_besides(&self, id: PlayerId) -> ColourCounts {
        let others = self.players().filter(|player| player.id != id);
        ColourCounts::of(others.filter_map(|player| player.colour))
    }

    /// Puts each of the chosen, in turn, in whichever team is smallest.
    pub fn deal_into_teams(&mut self, is_chosen: impl Fn(&Player) -> bool) {
        let mut sizes = self.team_sizes(|player| !is_chosen(player));
        for player in self.players_mut().filter(|player| is_chosen(player)) {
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
            self.players().filter(in_team).count()
        };
        Team::all(self.teams)
            .map(|team| (team, size(team)))
            .collect()
    }

    /// The outcome is a win for whoever is in this seat, or else a draw.
    pub fn outcome(&self, winner: Option<Seat>) -> Outcome {
        match winner.and_then(|seat| self.occupant(seat)) {
            Some(player) => Outcome::Winner(player.id),
            None => Outcome::Draw,
        }
    }

    pub fn free_count(&self) -> usize {
        self.free.len()
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(&id)
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.players.get_mut(&id)
    }

    /// The error is for a spectator, or someone in line, who has asked for what needs a seat.
    pub fn require(&mut self, id: PlayerId) -> Result<&mut Player, Invalid> {
        let player = self.get_mut(id);
        player.ok_or_else(|| Invalid("only a player with a seat can do that".into()))
    }

    pub fn occupant(&self, seat: Seat) -> Option<&Player> {
        self.players.get(self.occupants.get(&seat)?)
    }

    pub fn occupant_mut(&mut self, seat: Seat) -> Option<&mut Player> {
        self.players.get_mut(self.occupants.get(&seat)?)
    }

    /// Players come in their order of joining, here and below.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.players.values()
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.players.values_mut()
    }

    /// This leaves out the server's bots.
    pub fn clients(&self) -> impl Iterator<Item = &Player> {
        self.players().filter(|player| !player.is_server_bot())
    }

    /// This leaves out those who are away.
    pub fn present(&self) -> impl Iterator<Item = &Player> {
        self.players().filter(|player| !player.is_away())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Seat, &Player)> {
        self.players()
            .filter_map(|player| Some((player.seat()?, player)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Seat, &mut Player)> {
        self.players_mut()
            .filter_map(|player| Some((player.seat()?, player)))
    }
}
