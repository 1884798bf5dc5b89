//! A room's members: its players, who have a seat or are in line for one, and its spectators.

use std::{collections::HashMap, fmt::Display, time::Duration};

use snake_protocol::{Name, PlayerId, Seat, Settings, Text, Token};

use super::{
    client::Client,
    departed::{Departed, Dismissal, Record},
    identity::{Applicant, Identity},
    line::{Line, Priority},
    names::Names,
    outbox::FinishedRun,
    player::Player,
    seats::Seats,
    spectators::Spectators,
};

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
    fn of_player(id: PlayerId, client: &Client) -> Self {
        Self {
            id,
            token: client.token,
            generation: Some(client.generation),
        }
    }

    pub fn is_spectator(self) -> bool {
        self.generation.is_none()
    }
}

#[derive(Default)]
pub struct Members {
    pub seats: Seats,
    pub line: Line,
    pub spectators: Spectators,
    pub departed: Departed,
    by_token: HashMap<[u8; 16], PlayerId>,
    by_identity: HashMap<Identity, PlayerId>,
    names: Names,
    last_id: u32,
    has_matches: bool,
    /// One for somebody who is away waits here until they are back.
    notices: Vec<(PlayerId, Text)>,
    pub finished_runs: Vec<FinishedRun>,
}

impl Members {
    /// For new settings. Nobody may have a snake, and all who are seated must fit.
    pub fn arrange(&mut self, settings: &Settings) {
        self.has_matches = settings.has_matches();
        self.seats.arrange(settings);
        self.start_afresh();
        self.forget_bests();
    }

    pub fn forget_bests(&mut self) {
        for client in self.all_mut().filter_map(|player| player.client.as_mut()) {
            client.forget_best();
        }
    }

    /// Between matches, when nobody has a snake.
    pub fn start_afresh(&mut self) {
        self.departed.start_afresh();
        for player in self.all_mut() {
            player.start_afresh(player.seat());
        }
    }

    // Coming and going

    pub fn add_spectator(&mut self, applicant: &Applicant) -> MemberHandle {
        let id = self.new_id();
        self.spectators.add(id, applicant);
        MemberHandle {
            id,
            token: applicant.new_token,
            generation: None,
        }
    }

    /// Puts them in line, with whatever they left here.
    pub fn add_client(
        &mut self,
        applicant: &Applicant,
        identity: Identity,
        client: Client,
        priority: Priority,
    ) -> MemberHandle {
        let id = self.new_id();
        let handle = MemberHandle::of_player(id, &client);
        let record = self.departed.take(identity);
        let first_choice = match &record {
            Some(record) => record.name.clone(),
            None => applicant.preferred_name(),
        };
        let name = self.claim_name(first_choice, &applicant.join.name, id);
        let mut player = Player::new(id, identity, name, Some(client));
        if let Some(record) = record {
            record.restore(&mut player);
        }
        self.by_token.insert(handle.token.0, id);
        self.by_identity.insert(identity, id);
        self.line.push(player, priority);
        handle
    }

    /// Gives it a seat, of which one must be free.
    pub fn add_bot(&mut self, name: &Name, now: Duration) -> PlayerId {
        let id = self.new_id();
        let name = self.claim_name(name.clone(), name, id);
        let bot = Player::new(id, Identity::of_bot(id), name, None);
        self.by_identity.insert(bot.identity, id);
        self.seats.seat(bot, now).id
    }

    fn claim_name(&mut self, first_choice: Name, stem: &Name, id: PlayerId) -> Name {
        let is_reserved = |key: &str| self.departed.reserves_name(key);
        self.names.claim(first_choice, stem, id, is_reserved)
    }

    fn new_id(&mut self) -> PlayerId {
        self.last_id += 1;
        PlayerId(self.last_id)
    }

    /// Hands the place of the client who has this token to its new connection.
    pub fn reconnect(&mut self, token: Token) -> Option<MemberHandle> {
        let id = *self.by_token.get(&token.0)?;
        let client = self.client_mut(id)?;
        client.reconnect();
        Some(MemberHandle::of_player(id, client))
    }

    /// Hands a player's place to another client. The old one's token no longer leads to it.
    pub fn replace_client(&mut self, id: PlayerId, new: Client) -> Option<MemberHandle> {
        let client = self.client_mut(id)?;
        let old_token = client.token;
        client.replace_with(new);
        let handle = MemberHandle::of_player(id, client);
        self.by_token.remove(&old_token.0);
        self.by_token.insert(handle.token.0, id);
        self.departed.dismiss(old_token, Dismissal::Replaced);
        Some(handle)
    }

    /// Their run must have ended.
    pub fn remove(&mut self, id: PlayerId) {
        let Some(player) = self.seats.unseat(id).or_else(|| self.line.remove(id)) else {
            return;
        };
        self.names.release(&player.name);
        self.by_identity.remove(&player.identity);
        if let Some(client) = &player.client {
            self.by_token.remove(&client.token.0);
            let is_in_match = self.has_matches && player.has_played;
            self.departed.remember(Record::of(&player), is_in_match);
        }
    }

    // What happens to them

    pub fn tell(&mut self, id: PlayerId, text: impl Display) {
        let notice = (id, Text::new(text));
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Those that can be heard now.
    pub fn take_notices(&mut self) -> Vec<(PlayerId, Text)> {
        let notices = std::mem::take(&mut self.notices).into_iter();
        let is_for_later = |(id, _): &(PlayerId, Text)| self.get(*id).is_some_and(Player::is_away);
        let (later, now) = notices.partition(is_for_later);
        self.notices = later;
        now
    }

    /// However a run ends, it comes through here.
    pub fn end_runs(&mut self, scores: impl IntoIterator<Item = (Seat, u32)>) {
        for (seat, score) in scores {
            if let Some(player) = self.seats.occupant_mut(seat) {
                self.finished_runs.extend(player.on_run_ended(seat, score));
            }
        }
    }

    // Finding them

    /// False once its member has gone, or another connection has taken over.
    pub fn is_current(&self, handle: MemberHandle) -> bool {
        let Some(generation) = handle.generation else {
            return self.spectators.get(handle.id).is_some();
        };
        let player = self.get(handle.id);
        let client = player.and_then(|player| player.client.as_ref());
        client.is_some_and(|client| client.generation == generation)
    }

    pub fn get(&self, id: PlayerId) -> Option<&Player> {
        self.seats.get(id).or_else(|| self.line.get(id))
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut Player> {
        self.seats.get_mut(id).or_else(|| self.line.get_mut(id))
    }

    pub fn client_mut(&mut self, id: PlayerId) -> Option<&mut Client> {
        self.get_mut(id)?.client.as_mut()
    }

    pub fn named(&self, name: &Name) -> Option<&Player> {
        self.get(self.names.holder(name)?)
    }

    pub fn with_identity(&self, identity: Identity) -> Option<&Player> {
        self.get(*self.by_identity.get(&identity)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Player> {
        self.seats.players().chain(self.line.iter())
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.seats.players_mut().chain(self.line.iter_mut())
    }

    // Counting them

    /// Whether any client has a seat, or is in line and connected.
    pub fn has_players(&self) -> bool {
        let is_connected = |player: &Player| player.absence().is_none_or(|away| !away.is_lost);
        self.seats.clients().next().is_some() || self.line.iter().any(is_connected)
    }

    pub fn is_empty(&self) -> bool {
        self.spectators.len() == 0 && !self.has_players()
    }

    /// Spectators, and those who are waiting in line.
    pub fn watching(&self) -> u32 {
        (self.spectators.len() + self.line.waiting().count()) as u32
    }

    /// Anyone who comes later has a higher one.
    pub fn newest_id(&self) -> PlayerId {
        PlayerId(self.last_id)
    }
}
