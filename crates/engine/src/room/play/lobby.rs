//! When a match starts by itself.

use std::time::Duration;

use super::rounds::can_line_up;
use crate::room::members::{Members, ownership, player::Player, presence::PATIENCE};

#[derive(Default)]
pub struct Lobby {
    pub has_had_a_match: bool,
    /// Since this time, ready players have waited only for whoever is in charge.
    held_up_since: Option<Duration>,
}

impl Lobby {
    /// This is asked at every tick in the lobby.
    pub fn is_due_to_start(&mut self, members: &Members, now: Duration) -> bool {
        let held_up_since = self.held_up_since.take();
        if !can_line_up(members) {
            return false;
        }
        let mut since = held_up_since.unwrap_or(now);
        if !is_everyone_ready(members) {
            let Some(last_input) = last_input_of_only_holdout(members) else {
                return false;
            };
            since = since.max(last_input);
        } else if self.awaited_owner(members).is_none() {
            return true;
        }
        self.held_up_since = Some(since);
        now - since >= PATIENCE
    }

    pub fn on_match_started(&mut self, members: &Members) {
        self.has_had_a_match |= members.has_players();
        self.held_up_since = None;
    }

    /// Only the room's first match waits for an owner who is away.
    pub fn awaited_owner<'a>(&self, members: &'a Members) -> Option<&'a Player> {
        ownership::owner(members).filter(|owner| owner.is_away() && !self.has_had_a_match)
    }

    pub fn time_left(&self, now: Duration) -> Duration {
        PATIENCE.saturating_sub(now - self.held_up_since.unwrap_or(now))
    }
}

/// Those who are away hold nobody up, unless they are the only clients.
pub fn is_everyone_ready(members: &Members) -> bool {
    are_ready(members.seats.present()) || !members.has_players()
}

/// Returns None unless everyone is ready but whoever has the controls.
fn last_input_of_only_holdout(members: &Members) -> Option<Duration> {
    let controller = ownership::controller(members)?;
    let others = members
        .seats
        .present()
        .filter(|one| one.id != controller.id);
    are_ready(others).then_some(controller.client()?.presence.last_input)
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
