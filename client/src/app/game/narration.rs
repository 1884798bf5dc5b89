//! What has happened, in words, as the viewer would say it.

use std::collections::HashMap;

use snake_protocol::{
    Bite, Cause, ChatLine, Death, Join, Name, NameCode, Note, Outcome, PlayerId, PlayerInfo,
    PlayerResult, RoomInfo, Settings, Target, settings::SettingsForm,
};

use super::{crowd, sentence::Sentence};
use crate::link::snapshot::Snapshot;

/// How your run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// A sentence without its full stop.
    pub how: String,
    pub score: u32,
    pub won: bool,
}

impl Ending {
    /// If your run ended from one snapshot to the next.
    pub fn between(before: &Snapshot, now: &Snapshot) -> Option<Self> {
        if let Some(death) = now.your_death() {
            return Some(Self {
                how: describe_death(death, now).text,
                score: death.score,
                won: false,
            });
        }
        // In a round, it is the round's result that is shown.
        if before.personal.last_score.is_some() || now.round.is_some() {
            return None;
        }
        let score = now.personal.last_score?;
        let how = match describe_outcome(now) {
            Some(outcome) => format!("{outcome}: the board is full"),
            None => "Your run ended while you were away".into(),
        };
        Some(Self {
            how,
            score,
            won: now.you_won(),
        })
    }
}

/// Who won, if that has just been decided.
pub fn describe_outcome(snapshot: &Snapshot) -> Option<String> {
    let winner = snapshot.winner().and_then(|id| snapshot.player(id));
    if let Some(team) = winner.and_then(|player| player.team) {
        return Some(format!("{team} wins"));
    }
    Some(match snapshot.outcome? {
        Outcome::Draw => "A draw".into(),
        Outcome::Winner(id) if snapshot.is_called_you(id) => "You win".into(),
        Outcome::Winner(id) => format!(
            "{} wins",
            snapshot.name_of(id).map_or("Someone", Name::as_str)
        ),
    })
}

/// The name of the player or the team that won a match.
pub fn describe_champion(results: &[PlayerResult]) -> String {
    match results.iter().find(|player| player.champion) {
        Some(PlayerResult {
            team: Some(team), ..
        }) => team.to_string(),
        Some(player) => player.name.to_string(),
        None => "Nobody".into(),
    }
}

/// To the minute, as `2026-03-01 19:30 UTC`.
pub fn describe_time(seconds_since_1970: u64) -> String {
    let timestamp = snake_cli::timestamp(seconds_since_1970);
    format!("{} {} UTC", &timestamp[..10], &timestamp[11..16])
}

/// A note that waits for something includes the time that is left.
pub fn describe_note(note: &Note) -> String {
    match note.seconds_left {
        Some(seconds) => format!("{} ({}:{:02})", note.text, seconds / 60, seconds % 60),
        None => note.text.to_string(),
    }
}

pub fn describe_protection(name: &Name, code: &NameCode) -> String {
    let code = code.reveal();
    format!("The name {name} is protected. Keep its code, which other devices will ask for: {code}")
}

/// A spectator may have a player's name, so is marked.
pub fn describe_speaker(line: &ChatLine) -> String {
    match line.colour {
        _ if line.is_from_host => "The host says".into(),
        Some(_) => line.name.to_string(),
        None => format!("{} (watching)", line.name),
    }
}

/// Who hit what.
pub fn describe_death(death: &Death, snapshot: &Snapshot) -> Sentence {
    let who = subject(death.id, snapshot);
    let hit = |who: Sentence, verb| name_as_object(who.words(verb), death.by, snapshot);
    let how = match death.cause {
        Cause::Wall => who.words(" hit the wall"),
        Cause::Stone => who.words(" hit a stone"),
        Cause::Itself if snapshot.is_called_you(death.id) => who.words(" ran into your own body"),
        Cause::Itself => who.words(" ran into their own body"),
        Cause::Body => hit(who, " ran into "),
        Cause::Head => hit(who, " hit ").words(" head-on"),
        Cause::Hunger => who.words(" starved"),
        Cause::Hazard => who.words(" stayed too long in the hazards"),
        Cause::Unknown => who.words(" crashed"),
    };
    // After "you", it would read as your own place.
    let is_by_you = death.by.is_some_and(|id| snapshot.is_called_you(id));
    match crowd::finishing_place(snapshot).filter(|_| !is_by_you) {
        Some(place) => how.words(&format!(", and came {place}")),
        None => how,
    }
}

pub fn describe_bite(bite: &Bite, snapshot: &Snapshot) -> Sentence {
    let who = subject(bite.by, snapshot);
    match bite.id {
        id if id != bite.by => name_as_object(
            who.words(&format!(" bit {} off ", bite.lost)),
            Some(id),
            snapshot,
        ),
        id if snapshot.is_called_you(id) => who.words(" bit off your own tail"),
        _ => who.words(" bit off their own tail"),
    }
}

fn subject(id: PlayerId, snapshot: &Snapshot) -> Sentence {
    let name = match snapshot.name_of(id) {
        _ if snapshot.is_called_you(id) => "You",
        name => name.map_or("Someone", Name::as_str),
    };
    Sentence::about(name, snapshot.player(id).map(|player| player.colour))
}

fn name_as_object(start: Sentence, id: Option<PlayerId>, snapshot: &Snapshot) -> Sentence {
    let name = match id {
        Some(id) if snapshot.is_called_you(id) => "you",
        _ => id
            .and_then(|id| snapshot.name_of(id))
            .map_or("a rival", Name::as_str),
    };
    let player = id.and_then(|id| snapshot.player(id));
    start.name(name, player.map(|player| player.colour))
}

/// Names the sides that would be champion by winning this round, if there are any.
pub fn describe_match_point(snapshot: &Snapshot) -> Option<String> {
    let name = |player: &PlayerInfo| match player.team {
        Some(team) => team.to_string(),
        None if snapshot.is_called_you(player.id) => "you".into(),
        None => player.name.to_string(),
    };
    let names = match snapshot.at_match_point()[..] {
        [] => return None,
        [only] => name(only),
        [one, other] => format!("{} and {}", name(one), name(other)),
        ref many => format!("{} sides", many.len()),
    };
    Some(format!("Match point for {names}"))
}

/// Says who else has come or gone between two snapshots. In a crowd, that is no news.
pub fn describe_arrivals<'a>(before: &'a Snapshot, now: &'a Snapshot) -> Vec<Sentence> {
    if crowd::is_crowd(before) || crowd::is_crowd(now) {
        return Vec::new();
    }
    let others = |snapshot: &'a Snapshot| {
        let is_other = |player: &&PlayerInfo| !snapshot.is_you(player.id);
        snapshot.players.iter().filter(is_other)
    };
    // By name, since a server that restarts gives out new ids.
    let by_name = |snapshot: &'a Snapshot| -> HashMap<&str, &PlayerInfo> {
        let players = snapshot.players.iter();
        players.map(|one| (one.name.as_str(), one)).collect()
    };
    let were_here = by_name(before);
    let are_here = by_name(now);

    let about = |player: &PlayerInfo| Sentence::about(player.name.as_str(), Some(player.colour));
    let mut news = Vec::new();
    for player in others(before) {
        if !are_here.contains_key(player.name.as_str()) {
            news.push(about(player).words(" left"));
        }
    }
    for player in others(now) {
        let change = match were_here.get(player.name.as_str()) {
            None => " joined",
            Some(earlier) if earlier.away == player.away => continue,
            Some(_) if player.away => " is away",
            Some(_) => " is back",
        };
        news.push(about(player).words(change));
    }
    news
}

/// Your score, and how the run ended if it has.
pub fn run_summary(snapshot: &Snapshot, ending: Option<&Ending>) -> Option<String> {
    if let Some(ending) = ending {
        return Some(format!("{}. Score: {}", ending.how, ending.score));
    }
    let Some(snake) = snapshot.your_snake() else {
        return Some(format!("Score: {}", snapshot.personal.last_score?));
    };
    Some(match describe_outcome(snapshot) {
        Some(outcome) => format!("{outcome}. Score: {}", snake.score),
        None => format!("Score: {}", snake.score),
    })
}

/// If a room that already existed is not as it was asked for, says how it is.
pub fn describe_mismatch(asked: &Join, room: &RoomInfo) -> Option<String> {
    let RoomInfo { name, settings, .. } = room;
    let asked_for_private = matches!(asked.room, Target::Shared { private: true, .. });
    if asked_for_private && !settings.private {
        return Some(format!("{name} was already open, and is not private"));
    }
    if settings.solo || asked.options.applied_to(settings) == *settings {
        return None;
    }
    let Settings {
        mode,
        size,
        seats,
        bots,
        tick_ms,
        ..
    } = settings;
    let edges = describe_edges(settings);
    let mut text = format!(
        "{name} keeps its settings: \
         {mode}, {size}, seats {seats}, bots {bots}, {tick_ms} ms, {edges}"
    );
    // The other settings are named only where they are of interest.
    let named = ["mode", "size", "seats", "bots", "tick-ms", "wrap"];
    let wanted = asked.options.applied_to(settings);
    for setting in SettingsForm::rows_for(settings) {
        let is_unusual = setting.differs(settings, &Settings::default());
        if !named.contains(&setting.name) && (is_unusual || setting.differs(settings, &wanted)) {
            text += &format!(", {}", (setting.phrase)(settings));
        }
    }
    Some(text)
}

pub fn describe_edges(settings: &Settings) -> &'static str {
    if settings.wrap { "wrap" } else { "walls" }
}
