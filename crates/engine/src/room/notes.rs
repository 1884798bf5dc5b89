//! Why a match is not being played just now, in words that every screen shows.

use std::time::Duration;

use snake_protocol::{Note, Text};

use super::{
    evening::Evening, matches::Wait, members::Members, pause::Pause, rounds::can_line_up,
    state::RoomState,
};

pub fn current(room: &RoomState, evening: &Evening) -> Option<Note> {
    if room.is_solo() {
        return None;
    }
    if let Pause::On { by, .. } = &room.pause {
        return Some(note(format!("{by} has paused the match"), None));
    }
    match evening.current.wait(&room.members) {
        Some(Wait::AbsentRival(time)) => Some(note(waiting_for(&room.members), Some(time))),
        Some(Wait::NewRival(time)) => {
            let text = "only one side is left; the match ends unless another comes";
            Some(note(text, Some(time)))
        }
        None => why_not_starting(room, evening).or_else(|| {
            let why = evening.early_end.as_ref()?;
            Some(note(why, None))
        }),
    }
}

/// For a lobby in which everyone is ready.
fn why_not_starting(room: &RoomState, evening: &Evening) -> Option<Note> {
    let members = &room.members;
    let is_ready = members.has_players() && evening.is_everyone_ready(members, room.clock);
    if !evening.is_in_lobby() || !is_ready {
        return None;
    }
    if can_line_up(members) {
        let owner = &evening.awaited_owner(members, room.clock)?.name;
        let text = format!("the first match waits for {owner}, who owns the room");
        return Some(note(
            text,
            Some(evening.ownership.patience.left(room.clock)),
        ));
    }
    let text = match members.seats.present().count() {
        1 => "a match needs two players",
        _ => "everyone is on one team, and a match needs two",
    };
    Some(note(text, None))
}

fn waiting_for(members: &Members) -> String {
    let mut absent = members.seats.players().filter(|player| player.is_away());
    match (absent.next(), absent.count()) {
        (Some(only), 0) => format!("waiting for {}, who is away", only.name),
        (_, others) => format!("waiting for {} players who are away", others + 1),
    }
}

fn note(text: impl std::fmt::Display, time_left: Option<Duration>) -> Note {
    Note {
        text: Text::new(text),
        seconds_left: time_left.map(|time| time.as_secs_f64().ceil() as u16),
    }
}
