//! Why a match is not being played just now, in words that every screen shows.

use std::time::Duration;

use snake_protocol::{MatchState, Note, Text};

use super::{lobby, match_room::MatchRoom, matches::Wait, rounds::can_line_up};
use crate::room::{clock::Clock, members::Members};

pub fn current(matches: &MatchRoom, members: &Members, clock: &Clock) -> Option<Note> {
    if members.settings().solo {
        return None;
    }
    if let Some(name) = clock.paused_by() {
        return Some(note(format!("{name} has paused the match"), None));
    }
    match matches.playing().and_then(|playing| playing.wait(members)) {
        Some(Wait::AbsentRival(time)) => Some(note(waiting_for(members), time)),
        Some(Wait::NewRival(time)) => {
            let text = "only one side is left; the match ends unless another comes";
            Some(note(text, Some(time)))
        }
        None => why_not_starting(matches, members, clock.now())
            .or_else(|| Some(note(matches.early_end.as_ref()?, None))),
    }
}

/// Only a lobby in which everyone is ready needs explaining.
fn why_not_starting(matches: &MatchRoom, members: &Members, now: Duration) -> Option<Note> {
    let is_ready = members.has_players() && lobby::is_everyone_ready(members);
    if matches.state() != MatchState::Lobby || !is_ready {
        return None;
    }
    if can_line_up(members) {
        let owner = &matches.lobby.awaited_owner(members)?.name;
        let text = format!("the first match waits for {owner}, who owns the room");
        return Some(note(text, Some(matches.lobby.time_left(now))));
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
