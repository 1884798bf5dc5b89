//! Where a room's settings come from: its record, a client who makes it, or its owner's changes.

use std::time::Duration;

use snake_protocol::{Invalid, Join, Reason, Refusal, RoomOptions, Settings, Target, require};

use super::{
    identity::Applicant,
    members::ownership::{Owner, Ownership},
    play::{Play, bots, seating},
    quota::Quota,
    record::{Stored, UNUSED_LIMIT},
    state::Room,
};
use crate::settings;

/// For this long, a room that was only named can be made a match room with its players in it.
const UPGRADE_TIME: Duration = Duration::from_mins(15);

/// Gives the settings for a room that this request opens, and drops what no longer applies from
/// what was stored.
pub fn opening_settings(
    join: &Join,
    quota: &Quota,
    stored: &mut Stored,
) -> Result<Settings, Invalid> {
    if let Some(of_host) = &quota.hosts_settings {
        let flags = RoomOptions::from(of_host.clone());
        stored.name = None;
        stored.setup = None;
        stored
            .game
            .take_if(|game| game.hosts_options.as_ref() != Some(&flags) && game.options != flags);
        return Ok(stored_settings(quota, stored).unwrap_or_else(|| of_host.clone()));
    }
    if stored.unused_for >= UNUSED_LIMIT && brings_options(join) {
        stored.setup = None;
    }
    if stored.setup.is_none() {
        stored.game = None;
    }
    let mut settings = match stored_settings(quota, stored) {
        Some(settings) => settings,
        None => quota.resolve(&join.options, join.room == Target::Solo)?,
    };
    settings.private = stored.private || (stored.setup.is_none() && wants_privacy(join));
    Ok(settings)
}

/// A match goes on with its own settings, even if another server has changed the room's.
fn stored_settings(quota: &Quota, stored: &mut Stored) -> Option<Settings> {
    let resolve = |options: &RoomOptions| {
        let mut options = quota.with_own_map(options);
        // The host may no longer have the file.
        options.map.take_if(|map| map.layout().is_none());
        quota.resolve(&options, false).ok()
    };
    let of_match = stored.game.as_ref().and_then(|game| resolve(&game.options));
    if of_match.as_ref().is_some_and(Settings::has_matches) {
        return of_match;
    }
    stored.game = None;
    resolve(&stored.setup.as_ref()?.options)
}

/// A client that reconnects spells out its room's settings, which is no wish to change them.
fn brings_options(join: &Join) -> bool {
    join.token.is_none() && join.options != RoomOptions::default()
}

fn wants_privacy(join: &Join) -> bool {
    !matches!(join.room, Target::Shared { private: false, .. })
}

/// Makes the room what this client asks for, if that is their right. Returns any news for them.
pub fn adopt_settings(room: &mut Room, applicant: &Applicant) -> Result<Option<String>, Refusal> {
    let join = applicant.join;
    let has_players = room.members.has_players();
    let is_new = room.members.is_new();
    if let Ownership::Unclaimed { since } = &mut room.members.ownership {
        if !has_players {
            *since = room.clock.now();
        }
        if is_new {
            // The room has just been opened with their settings.
            if brings_options(join) || *room.settings() != Settings::default() {
                room.members.ownership = Ownership::Owned(Owner::of(&applicant.profile));
            }
            return Ok(None);
        }
    }
    if applicant.is_reconnecting() {
        return Ok(None);
    }

    let name = &room.name;
    let is_owner = room
        .members
        .ownership
        .belongs_to(applicant.profile.identity);
    let is_reserved = room.settings().private && !is_owner;
    let is_free = is_free_for(room, applicant) && !is_reserved;
    if join.must_be_new && !is_free && !is_owner {
        let why = format!("there is a room called {name} already; give yours another name");
        return Err(Reason::Failed.because(why));
    }
    if is_reserved && brings_options(join) {
        let why = format!("{name} is someone else's private room, so you have joined it as it is");
        return Ok(Some(why));
    }
    if is_free {
        make_anew(room, applicant)?;
    }
    Ok(None)
}

fn is_free_for(room: &Room, applicant: &Applicant) -> bool {
    let members = &room.members;
    match members.ownership {
        Ownership::Server => false,
        _ if applicant.is_spectator() => members.is_empty(),
        _ if !members.has_players() => true,
        Ownership::Owned(_) => false,
        Ownership::Unclaimed { since } => {
            // A script with a rival may be in a contest, which nobody is to interrupt.
            let clients = || members.seats.clients();
            let has_contest = clients().count() > 1 && clients().any(|one| !one.is_person());
            let wants_matches = applicant.join.options.asks_for_matches();
            wants_matches && !has_contest && room.clock.now() - since < UPGRADE_TIME
        }
    }
}

/// Everyone stays, and a private room stays private.
fn make_anew(room: &mut Room, applicant: &Applicant) -> Result<(), Refusal> {
    let join = applicant.join;
    let mut settings = room.settings().clone();
    if brings_options(join) {
        settings = room.quota.resolve(&join.options, false)?;
    }
    settings.private = room.settings().private || wants_privacy(join);
    // A wall screen that is switched on again with the same settings takes nothing from the owner.
    let is_a_claim = brings_options(join) && !applicant.is_spectator();
    if settings == *room.settings() && !is_a_claim {
        return Ok(());
    }
    apply(room, settings)?;
    room.play = Play::new(&room.game);
    room.clock.resume_at_once();
    room.members.ownership = Ownership::Owned(Owner::of(&applicant.profile));
    if room.settings().has_matches() {
        for client in room.members.clients_mut() {
            client.tell("this room holds matches now, so your game has ended");
        }
    }
    Ok(())
}

/// The owner's changes cannot cost a client their seat. Returns whether anything has changed.
pub fn change(room: &mut Room, changes: &RoomOptions) -> Result<bool, Invalid> {
    let changes = room.quota.with_own_map(changes);
    let settings = settings::change(room.settings(), &changes, room.quota.limits)?;
    let clients = room.members.seats.clients().count();
    require!(
        usize::from(settings.seats) >= clients,
        "{clients} players have seats; remove some before taking their seats away"
    );
    if settings == *room.settings() {
        return Ok(false);
    }
    apply(room, settings).map_err(|refusal| Invalid(refusal.to_string()))?;
    Ok(true)
}

/// The settings must have been resolved. It does nothing if the server cannot spare their bots.
fn apply(room: &mut Room, settings: Settings) -> Result<(), Refusal> {
    room.quota.pay_for(&settings)?;
    let game = &mut room.game;
    let members = &mut room.members;
    members.end_runs(game.scores());
    game.restart_with(settings)?;
    seating::reduce_to_fit(game, members);
    bots::start_afresh(game, members);
    members.arrange(game.settings());
    room.search = Default::default();
    Ok(())
}
