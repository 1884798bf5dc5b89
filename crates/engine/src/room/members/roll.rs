//! The roll of a room's members: how they come and go, and how they are found.

use std::{collections::BTreeMap, fmt::Display, time::Duration};

use snake_protocol::{Name, PlayerId, Refusal, Seat, Settings, Text, Token, Update};

use super::{
    client::Client,
    former::FormerPlayers,
    line::Line,
    mail::{Audience, Mail},
    names::Names,
    ownership::Ownership,
    player::{Pilot, Player},
    presence::Presence,
    seats::Seats,
    spectators::Spectators,
};
use crate::room::{
    identity::{Applicant, Digest, Identity, Profile},
    record::Place,
    requests::StoreRequest,
};

/// A handle is one connection's claim to its place in a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemberHandle {
    pub id: PlayerId,
    pub token: Token,
    /// This says which of a player's connections it is. Nobody can take a spectator's place over.
    generation: Option<u32>,
}

impl MemberHandle {
    pub(in crate::room) fn of_player(id: PlayerId, token: Token, client: &Client) -> Self {
        let generation = Some(client.generation);
        Self {
            id,
            token,
            generation,
        }
    }
}

pub struct Members {
    pub seats: Seats,
    pub line: Line,
    pub former: FormerPlayers,
    pub spectators: Spectators,
    pub names: Names,
    pub ownership: Ownership,
    pub mail: Mail,
    settings: Settings,
    last_id: u32,
}

impl Members {
    pub fn new(settings: &Settings, ownership: Ownership) -> Self {
        let mut seats = Seats::default();
        seats.arrange(settings);
        Self {
            seats,
            line: Line::default(),
            former: FormerPlayers::default(),
            spectators: Spectators::default(),
            names: Names::default(),
            ownership,
            mail: Mail::default(),
            settings: settings.clone(),
            last_id: 0,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Takes on new settings. Nobody may have a snake, and all who are seated must fit.
    pub fn arrange(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        self.seats.arrange(settings);
        self.start_afresh();
        self.forget_bests();
    }

    pub fn forget_bests(&mut self) {
        for client in self.clients_mut() {
            client.forget_best();
        }
    }

    /// Clears everyone's score between matches, when nobody has a snake.
    pub fn start_afresh(&mut self) {
        for player in self.former.iter().filter(|player| player.has_played) {
            self.names.release(&player.name);
        }
        for player in self.everyone_mut() {
            player.start_afresh();
        }
    }

    // Coming and going

    pub fn add_spectator(&mut self, applicant: &Applicant) -> MemberHandle {
        let id = self.new_id();
        self.spectators.add(id, applicant.profile.clone());
        MemberHandle {
            id,
            token: applicant.new_token,
            generation: None,
        }
    }

    /// Puts the applicant in line, as a former player or as a new one. The name must be theirs to have.
    pub fn add_client(
        &mut self,
        applicant: &Applicant,
        name: Name,
        former: Option<PlayerId>,
        now: Duration,
    ) -> MemberHandle {
        let former = former.and_then(|id| self.former.take(id));
        let mut client = Client::new(applicant.profile.clone(), Presence::new(now));
        if let Some(earlier) = former.as_ref().and_then(Player::client) {
            client.generation = earlier.generation + 1;
        }
        let id = former.as_ref().map_or_else(|| self.new_id(), |one| one.id);
        let handle = MemberHandle::of_player(id, applicant.new_token, &client);
        self.names.take(&name);
        let mut player = match former {
            Some(former) => former.come_back(name, client),
            None => Player::new(id, name, Pilot::Client(Box::new(client))),
        };
        player.colour = applicant.join.colour.or(player.colour);
        self.line.push_back(player);
        handle
    }

    /// Puts a player from a record back in their place. One who cannot be right is left out.
    pub fn put_back(&mut self, player: Player, place: Place) {
        let is_repeated = self.get(player.id).is_some() || !self.names.is_free(&player.name);
        let holds_name = place != Place::Left || player.has_played;
        if is_repeated && holds_name {
            return;
        }
        self.last_id = self.last_id.max(player.id.0);
        if holds_name {
            self.names.take(&player.name);
        }
        match place {
            Place::Seated { order } if self.seats.free_count() > 0 => {
                self.seats.seat_in_order(player, order);
            }
            Place::Seated { .. } | Place::InLine => self.line.push_back(player),
            Place::Left => self.former.remember(player, &mut self.names),
        }
    }

    pub fn new_id(&mut self) -> PlayerId {
        self.last_id += 1;
        PlayerId(self.last_id)
    }

    /// Hands the place of the client who has this token to its new connection.
    pub fn reconnect(&mut self, token: Token) -> Option<MemberHandle> {
        let digest = Digest::of_token(token);
        let id = self.all().find(|player| player.has_token(digest))?.id;
        let client = self.client_mut(id)?;
        client.reconnect();
        Some(MemberHandle::of_player(id, token, client))
    }

    /// Tells the server that this member's token is to be refused from now on.
    pub fn dismiss(&mut self, id: PlayerId, why: &Refusal) {
        if let Some(token) = self.profile_of(id).map(|profile| profile.token) {
            self.mail.dismissals.push((token, why.clone()));
        }
    }

    /// Their run must have ended.
    pub fn remove(&mut self, id: PlayerId) {
        self.spectators.remove(id);
        let Some(player) = self.seats.unseat(id).or_else(|| self.line.remove(id)) else {
            return;
        };
        if player.is_server_bot() || !player.has_played {
            self.names.release(&player.name);
        }
        if !player.is_server_bot() {
            self.former.remember(player, &mut self.names);
        }
    }

    // What happens to them

    /// Everyone who is here or has played in this match may pass the lock that is being put on.
    pub fn give_out_passes(&mut self) {
        self.spectators.give_out_passes();
        for player in self.all_mut() {
            player.may_pass_lock = true;
        }
        for player in self.former.iter_mut() {
            player.may_pass_lock &= player.has_played;
        }
    }

    pub fn tell(&mut self, id: PlayerId, text: impl Display) {
        match self.client_mut(id) {
            Some(client) => client.tell(text),
            None => self
                .mail
                .send(Audience::Only(id), Update::Notice(Text::new(text))),
        }
    }

    /// Notices for someone who is away wait until they are back.
    pub fn take_events(&mut self) -> Vec<(Audience, Update)> {
        let mut events = self.mail.take_events();
        for player in self.all_mut() {
            let audience = Audience::Only(player.id);
            if let Some(client) = player.client_mut().filter(|one| !one.presence.is_away()) {
                let notices = client.notices.drain(..);
                events.extend(notices.map(|text| (audience, Update::Notice(text))));
            }
        }
        events
    }

    /// However a run ends, it comes through here.
    pub fn end_runs(&mut self, scores: impl IntoIterator<Item = (Seat, u32)>) {
        for (seat, score) in scores {
            let player = self.seats.occupant_mut(seat);
            let run = player.and_then(|player| player.on_run_ended(seat, score));
            // A party's runs are in many modes, and no table could compare them.
            if let Some(run) = run.filter(|_| !self.settings.is_party()) {
                let request = StoreRequest::SaveRun(self.settings.clone(), run);
                self.mail.for_store.push(request);
            }
        }
    }

    /// Copies everyone's kills and fruit to their score, with the fruit of the snakes still running.
    pub fn count_tallies(&mut self, running: BTreeMap<Seat, u32>) {
        for player in self.everyone_mut() {
            let uncounted = player.seat().and_then(|seat| running.get(&seat));
            player.score.kills = player.tally.kills;
            player.score.fruit = player.tally.fruit + uncounted.unwrap_or(&0);
        }
    }

    // Finding them

    pub fn is_current(&self, handle: MemberHandle) -> bool {
        let Some(generation) = handle.generation else {
            return self.spectators.get(handle.id).is_some();
        };
        let client = self.get(handle.id).and_then(Player::client);
        client.is_some_and(|client| client.generation == generation)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.seats.get(id).or_else(|| self.line.get(id))
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.seats.get_mut(id).or_else(|| self.line.get_mut(id))
    }

    pub fn client_mut(&mut self, id: PlayerId) -> Option<&mut Client> {
        self.get_mut(id)?.client_mut()
    }

    pub fn profile_of(&self, id: PlayerId) -> Option<&Profile> {
        match self.get(id) {
            Some(player) => Some(&player.client()?.profile),
            None => Some(&self.spectators.get(id)?.profile),
        }
    }

    pub fn name_of(&self, id: PlayerId) -> Option<&Name> {
        match self.get(id) {
            Some(player) => Some(&player.name),
            None => Some(&self.profile_of(id)?.given_name),
        }
    }

    pub fn named(&self, name: &Name) -> Option<&Player> {
        let key = name.key();
        self.all().find(|player| player.name.key() == key)
    }

    /// Someone who plays in two windows at once is two players with one identity.
    pub fn with_identity(&self, identity: Identity) -> impl Iterator<Item = &Player> {
        self.all().filter(move |player| player.is(identity))
    }

    /// These are the players who have a seat or a place in line.
    pub fn all(&self) -> impl Iterator<Item = &Player> {
        self.seats.players().chain(self.line.iter())
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.seats.players_mut().chain(self.line.iter_mut())
    }

    pub fn clients_mut(&mut self) -> impl Iterator<Item = &mut Client> {
        self.all_mut().filter_map(Player::client_mut)
    }

    /// This includes the players who have left.
    pub fn everyone(&self) -> impl Iterator<Item = &Player> {
        self.all().chain(self.former.iter())
    }

    pub fn everyone_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        let here = self.seats.players_mut().chain(self.line.iter_mut());
        here.chain(self.former.iter_mut())
    }

    pub fn ids(&self) -> Vec<PlayerId> {
        let players = self.all().map(|player| player.id);
        players.chain(self.spectators.ids()).collect()
    }

    // Counting them

    pub fn is_new(&self) -> bool {
        self.last_id == 0
    }

    /// Whether any client has a seat, or is in line and connected.
    pub fn has_players(&self) -> bool {
        let mut in_line = self.line.iter().filter_map(Player::client);
        self.seats.clients().next().is_some() || in_line.any(|one| one.presence.is_connected())
    }

    pub fn is_empty(&self) -> bool {
        self.spectators.len() == 0 && !self.has_players()
    }

    /// Counts the spectators, and those who are waiting in line.
    pub fn watching(&self) -> u32 {
        (self.spectators.len() + self.line.waiting().count()) as u32
    }
}
