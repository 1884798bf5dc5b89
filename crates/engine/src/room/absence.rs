//! Players who go away and come back, and for how long their places are held.

use std::time::Duration;

use snake_protocol::{
    PlayerId,
    limits::{AWAY_AFTER, LONG_HOLD, SEAT_HOLD},
};

use super::{client::Presence, player::Player, rounds::RoundState, state::RoomState};

/// Those in line acknowledge only once a second.
const AWAY_IN_LINE_AFTER: Duration = Duration::from_secs(3);

/// Marks the silent as away, and lets go of those who have been away for too long.
pub fn check(room: &mut RoomState) {
    let now = room.clock;
    let seat_hold = if room.settings().has_matches() {
        LONG_HOLD
    } else {
        SEAT_HOLD
    };
    let mut overdue = Vec::new();
    for player in room.members.all_mut() {
        let (silence, hold) = match player.seat() {
            Some(_) => (AWAY_AFTER, seat_hold),
            None => (AWAY_IN_LINE_AFTER, LONG_HOLD),
        };
        let Some(client) = &mut player.client else {
            continue;
        };
        match client.presence {
            Presence::Present { last_heard } if now - last_heard > silence => {
                client.mark_away(now, false);
            }
            Presence::Away(absence) if absence.held_for > hold => overdue.push(player.id),
            Presence::Present { .. } | Presence::Away(_) => {}
        }
    }
    for id in overdue {
        room.let_go(id);
    }
}

/// Counts the time to the next beat against those who are away.
pub fn pass_time(room: &mut RoomState, time: Duration) {
    if room.settings().has_matches() && room.pause.stops_clocks(room.clock) {
        return;
    }
    for player in room.members.all_mut() {
        if let Some(client) = &mut player.client
            && let Presence::Away(absence) = &mut client.presence
        {
            absence.held_for += time;
        }
    }
}

/// For any sign of life from a member.
pub fn on_heard(room: &mut RoomState, id: PlayerId) {
    let now = room.clock;
    let Some(client) = room.members.client_mut(id) else {
        return;
    };
    let was_away = client.absence().is_some();
    client.presence = Presence::Present { last_heard: now };
    if !was_away {
        return;
    }
    client.last_active = now;

    // A shared room gives this time when it puts the snake back, and a round that is not being
    // played has its snakes still already.
    let is_in_play = matches!(room.format.round(), None | Some(RoundState::Playing(_)));
    if let Some(seat) = room.members.get(id).and_then(Player::seat)
        && is_in_play
        && room.is_solo()
    {
        room.game.give_time_to_aim(seat);
    }
    room.settle();
}
