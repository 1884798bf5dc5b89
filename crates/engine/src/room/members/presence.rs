//! Whether a player is there, and for how long their place is held if they are not.

use std::time::Duration;

use snake_protocol::{
    PlayerId,
    limits::{AWAY_AFTER, LONG_HOLD, SEAT_HOLD},
};

use super::roll::Members;

/// Players wait this long for someone who is away, or who holds them up.
pub const PATIENCE: Duration = Duration::from_mins(2);

/// A client that could still run would have been heard from in this time, even from the line.
const LONG_SILENCE: Duration = Duration::from_secs(3);

/// The times are on the room's clock.
#[derive(Clone, Copy)]
pub struct Presence {
    is_connected: bool,
    last_heard: Duration,
    /// The player last pressed a key, sat down or came back at this time.
    pub last_input: Duration,
    /// A player who is away has had their place held for this long, less any pause.
    pub held_for: Option<Duration>,
}

impl Presence {
    pub fn new(now: Duration) -> Self {
        Self {
            is_connected: true,
            last_heard: now,
            last_input: now,
            held_for: None,
        }
    }

    /// The player was last there this long before the room opened.
    pub fn away_for(time: Duration) -> Self {
        Self {
            is_connected: false,
            held_for: Some(time),
            ..Self::new(Duration::ZERO)
        }
    }

    pub fn on_heard(&mut self, now: Duration) {
        if self.is_away() {
            *self = Self::new(now);
        }
        self.last_heard = now;
    }

    pub fn on_connection_lost(&mut self) {
        self.is_connected = false;
        self.held_for.get_or_insert_default();
    }

    pub fn is_connected(self) -> bool {
        self.is_connected
    }

    pub fn is_away(self) -> bool {
        self.held_for.is_some()
    }

    /// Whether the client is not coming back on this connection.
    pub fn is_gone(self, now: Duration) -> bool {
        !self.is_connected || self.silent_for(now) > LONG_SILENCE
    }

    pub fn silent_for(self, now: Duration) -> Duration {
        now - self.last_heard
    }
}

/// Marks the silent as away, and returns those who have been away for too long.
pub fn find_overdue(members: &mut Members, now: Duration) -> Vec<PlayerId> {
    let has_matches = members.settings().has_matches();
    let is_solo = members.settings().solo;
    let mut overdue = Vec::new();
    for player in members.all_mut() {
        let id = player.id;
        let is_seated = player.seat().is_some();
        let is_paused_solo = is_solo && player.is_person() && player.is_on_board();
        let is_held_long = has_matches || !is_seated || is_paused_solo;
        let hold = if is_held_long { LONG_HOLD } else { SEAT_HOLD };
        let silence = if is_seated { AWAY_AFTER } else { LONG_SILENCE };
        let Some(client) = player.client_mut() else {
            continue;
        };
        if client.presence.silent_for(now) > silence {
            client.presence.held_for.get_or_insert_default();
        }
        if client.presence.held_for > Some(hold) {
            overdue.push(id);
        }
    }
    overdue
}

/// Counts the time to the next beat against those who are away.
pub fn pass_time(members: &mut Members, time: Duration) {
    for client in members.clients_mut() {
        if let Some(held_for) = &mut client.presence.held_for {
            *held_for += time;
        }
    }
}
