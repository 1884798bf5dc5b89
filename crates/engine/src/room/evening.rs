//! One match after another in a room, and what lasts between them.

use std::time::Duration;

use snake_protocol::{Invalid, MatchState, PlayerResult, require};

use super::{
    identity::Identity,
    lock::Lock,
    matches::{Event, Input, Match},
    members::Members,
    ownership::Ownership,
    patience::Patience,
    player::Player,
    rounds::can_line_up,
    tonight::TonightCache,
};
use crate::game::Game;

pub struct Evening {
    pub current: Match,
    pub ownership: Ownership,
    pub lock: Option<Lock>,
    pub tonight: TonightCache,
    /// These two are of the last match, until the next one starts.
    pub results: Vec<PlayerResult>,
    pub early_end: Option<String>,
    has_had_a_match: bool,
    patience_with_stand_in: Patience,
}

impl Evening {
    pub fn new(ownership: Ownership) -> Self {
        Self {
            current: Match::Lobby,
            ownership,
            lock: None,
            tonight: TonightCache::default(),
            results: Vec::new(),
            early_end: None,
            has_had_a_match: false,
            patience_with_stand_in: Patience::default(),
        }
    }

    pub fn step(&mut self, input: Input, game: &mut Game, members: &mut Members) -> Vec<Event> {
        let events = self.current.step(input, game, members);
        for event in &events {
            match event {
                Event::Started => {
                    self.has_had_a_match |= members.has_players();
                    self.results.clear();
                    self.early_end = None;
                }
                Event::Won(results) => {
                    self.results.clone_from(results);
                    self.tonight.expire();
                }
                Event::EndedEarly(why) => self.early_end = Some(why.clone()),
                Event::Decided(_) | Event::RoundVoided | Event::BackInLobby => {}
            }
        }
        events
    }

    pub fn is_in_lobby(&self) -> bool {
        self.current.state() == MatchState::Lobby
    }

    pub fn require_lobby(&self, what: &str) -> Result<(), Invalid> {
        require!(
            self.is_in_lobby(),
            "{what} can be changed only in the lobby, between matches"
        );
        Ok(())
    }

    /// Whether a match should start by itself now.
    pub fn is_due_to_start(&self, members: &Members, now: Duration) -> bool {
        self.is_in_lobby()
            && can_line_up(members)
            && self.is_everyone_ready(members, now)
            && self.awaited_owner(members, now).is_none()
    }

    /// Those who are away hold nobody up, unless they are the only clients. Nor does an owner who
    /// does nothing, if nobody can stand in and start without them, and nor does such a stand-in.
    pub fn is_everyone_ready(&self, members: &Members, now: Duration) -> bool {
        if self.patience_with_stand_in.has_run_out(now) {
            return self.is_all_up_to_stand_in(members);
        }
        let has_timed_out = self.ownership.patience.has_run_out(now);
        if has_timed_out && !self.ownership.has_stand_in(members) {
            return self.are_others_ready(members);
        }
        are_ready(members.seats.present()) || !members.has_players()
    }

    fn are_others_ready(&self, members: &Members) -> bool {
        let present = members.seats.present();
        are_ready(present.filter(|player| !self.ownership.belongs_to(player.identity)))
    }

    fn is_all_up_to_stand_in(&self, members: &Members) -> bool {
        let is_in_charge = |player: &Player| {
            self.ownership.belongs_to(player.identity)
                || self.ownership.controller() == Some(player.id)
        };
        are_ready(
            members
                .seats
                .present()
                .filter(|player| !is_in_charge(player)),
        )
    }

    /// An owner who is away, and for whom the room's first match would still wait.
    pub fn awaited_owner<'a>(&self, members: &'a Members, now: Duration) -> Option<&'a Player> {
        let would_wait = !self.has_had_a_match && !self.ownership.patience.has_run_out(now);
        let owner = self.ownership.owner(members);
        owner.filter(|owner| would_wait && owner.is_away())
    }

    pub fn update_ownership(&mut self, members: &mut Members, now: Duration) {
        let is_held_up =
            self.is_in_lobby() && self.are_others_ready(members) && can_line_up(members);
        self.ownership.update(members, is_held_up, now);

        let controller = self.ownership.controller().and_then(|id| members.get(id));
        let stand_in =
            controller.filter(|_| self.is_in_lobby() && self.ownership.has_stand_in(members));
        let is_held_up = stand_in.is_some() && self.is_all_up_to_stand_in(members);
        self.patience_with_stand_in
            .update(stand_in, is_held_up, now);
    }

    pub fn admits(&self, identity: Identity) -> bool {
        let lock = self.lock.as_ref();
        lock.is_none_or(|lock| lock.players.contains(&identity))
            || self.ownership.belongs_to(identity)
    }
}

/// At least one of them must be a client.
fn are_ready<'a>(players: impl Iterator<Item = &'a Player>) -> bool {
    let mut has_a_client = false;
    for player in players {
        if !player.is_ready() {
            return false;
        }
        has_a_client |= !player.is_server_bot();
    }
    has_a_client
}
