//! In a large room, what concerns the viewer. `crowd.js` is the same for the page.

use snake_protocol::{Bite, Death, Phase};

use crate::link::snapshot::Snapshot;

/// With more players than this, news of everyone would scroll past unread.
const MAX_SMALL_ROOM: usize = 32;
/// When a round is down to so many, everyone is watching them.
const FINALISTS: usize = 8;

pub fn is_crowd(snapshot: &Snapshot) -> bool {
    snapshot.players.len() > MAX_SMALL_ROOM
}

pub fn is_news(death: &Death, snapshot: &Snapshot) -> bool {
    let is_yours = snapshot.is_you(death.id) || death.by.is_some_and(|id| snapshot.is_you(id));
    let is_final = is_knockout(snapshot) && snapshot.snakes.len() < FINALISTS;
    !is_crowd(snapshot) || is_yours || is_final
}

pub fn is_bite_news(bite: &Bite, snapshot: &Snapshot) -> bool {
    !is_crowd(snapshot) || snapshot.is_you(bite.id) || snapshot.is_you(bite.by)
}

/// The place, such as "21st", of whoever has just gone out of a crowd's round.
pub fn finishing_place(snapshot: &Snapshot) -> Option<String> {
    let has_teams = snapshot.players.iter().any(|player| player.team.is_some());
    let has_places = is_crowd(snapshot) && is_knockout(snapshot) && !has_teams;
    has_places.then(|| ordinal(snapshot.snakes.len() + 1))
}

/// Whether your place on the scoreboard is worth a line. While a crowd is being knocked out, how
/// many are left says more.
pub fn shows_place(snapshot: &Snapshot) -> bool {
    is_crowd(snapshot) && !(is_knockout(snapshot) && snapshot.phase() == Some(Phase::Playing))
}

fn is_knockout(snapshot: &Snapshot) -> bool {
    snapshot.round.is_some_and(|round| !round.timed)
}

fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}
