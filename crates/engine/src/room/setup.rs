//! Changes to a room's settings: by its owner, or by a client who arrives with some.

use std::time::Duration;

use snake_protocol::{
    Invalid, PlayerId, Refusal, RoomOptions, Settings, Target, limits::SEAT_HOLD, require,
};

use super::{
    evening::Evening, format::Format, identity::Applicant, pause::Pause, seating, state::RoomState,
};
use crate::settings;

/// For how long a room that was only named can still be made a match room.
const UPGRADE_TIME: Duration = Duration::from_secs(15 * 60);

/// The owner's changes, in the lobby. They cannot cost a client their seat.
pub fn change(room: &mut RoomState, changes: &RoomOptions) -> Result<(), Invalid> {
    let changes = room.quota.with_own_map(changes);
    let settings = settings::change(room.settings(), &changes, room.quota.limits)?;
    let clients = room.members.seats.clients().count();
    require!(
        usize::from(settings.seats) >= clients,
        "{clients} players have seats; remove some before taking their seats away"
    );
    if settings != *room.settings() {
        apply(room, settings).map_err(|refusal| Invalid(refusal.to_string()))?;
        make_people_unready(room);
    }
    Ok(())
}

fn make_people_unready(room: &mut RoomState) {
    let mut unready: Vec<PlayerId> = Vec::new();
    for player in room.members.all_mut() {
        if let Some(client) = &mut player.client
            && client.ready
            && !client.is_script
        {
            client.ready = false;
            unready.push(player.id);
        }
    }
    for id in unready {
        let why = "the settings have changed, so say again when you are ready";
        room.members.tell(id, why);
    }
}

/// Makes the room what this client would have made, if that is their right. Returns whether they
/// are now its maker.
pub fn adopt_settings(room: &mut RoomState, applicant: &Applicant) -> Result<bool, Refusal> {
    let join = applicant.join;
    let has_options = brings_settings(applicant);
    if room.members.newest_id() == PlayerId(0) {
        // The room has just been made for them.
        room.only_named_since = (!has_options).then_some(room.clock);
        note_if_remade(room, applicant);
        return Ok(true);
    }
    if !room.members.has_players() {
        room.only_named_since = room.only_named_since.map(|_| room.clock);
    }
    if !takes_settings_from(room, applicant) {
        return Ok(false);
    }

    let mut settings = room.settings().clone();
    if has_options {
        let options = room.quota.with_own_map(&join.options);
        settings = settings::resolve(&options, room.quota.limits, false)?;
    }
    let wants_privacy = matches!(join.room, Target::Shared { private: true, .. });
    settings.private = wants_privacy || room.settings().private;
    let is_changed = settings != *room.settings();
    // A wall screen that is switched on again takes nothing from the owner.
    let is_maker = has_options && (is_changed || !applicant.is_spectator());
    if is_changed || is_maker {
        start_over(room, settings, applicant, is_maker)?;
    }
    Ok(is_maker)
}

/// A client that reconnects spells out its room's settings, even if nobody ever chose any.
fn brings_settings(applicant: &Applicant) -> bool {
    let options = &applicant.join.options;
    if applicant.is_reconnecting() {
        return options.applied_to(&Settings::default()) != Settings::default();
    }
    *options != RoomOptions::default()
}

/// After a restart, whoever came back first may have slept through a change. The owner cannot have.
pub fn restore_owners_settings(room: &mut RoomState, applicant: &Applicant) {
    let options = room.quota.with_own_map(&applicant.join.options);
    let Ok(mut settings) = settings::resolve(&options, room.quota.limits, false) else {
        return;
    };
    settings.private = room.settings().private;
    let is_in_lobby = room.format.evening().is_some_and(Evening::is_in_lobby);
    if is_in_lobby && settings.has_matches() && settings != *room.settings() {
        // If they cannot be had, the room stays as it is.
        let _ = apply(room, settings);
    }
}

pub fn takes_settings_from(room: &RoomState, applicant: &Applicant) -> bool {
    let members = &room.members;
    if room.is_main || room.is_solo() {
        return false;
    }
    if room.settings().has_matches() {
        let identities = applicant.identities();
        let mut in_match = members.departed.in_match();
        let has_wins_here = in_match.any(|record| identities.contains(&record.identity));
        let is_free = if applicant.is_spectator() {
            members.is_empty()
        } else {
            !members.has_players()
        };
        return is_free && !applicant.is_reconnecting() && !has_wins_here;
    }
    let wants_matches = applicant.join.options.first_to.is_some();
    if wants_matches && applicant.is_reconnecting() {
        // The first to come after a restart did not know that the room had matches.
        return is_being_remade(room) || can_be_upgraded(room);
    }
    let may_upgrade = wants_matches && can_be_upgraded(room);
    !applicant.is_spectator() && (may_upgrade || !members.has_players())
}

/// A script with a rival may be in a contest, which nobody is to interrupt.
fn can_be_upgraded(room: &RoomState) -> bool {
    let clients = || room.members.seats.clients();
    let has_contest = clients().any(|player| !player.is_person()) && clients().count() > 1;
    let since = room.only_named_since;
    since.is_some_and(|since| room.clock - since < UPGRADE_TIME) && !has_contest
}

pub fn is_being_remade(room: &RoomState) -> bool {
    room.remade_at.is_some_and(|at| room.clock - at < SEAT_HOLD)
}

fn note_if_remade(room: &mut RoomState, applicant: &Applicant) {
    room.remade_at = applicant.is_reconnecting().then_some(room.clock);
    if let (Ok(evening), Some(now)) = (room.format.evening_mut(), room.remade_at) {
        evening.ownership.on_remade(now);
    }
}

/// Everyone stays. Only a new maker takes a match room from its owner.
fn start_over(
    room: &mut RoomState,
    settings: Settings,
    applicant: &Applicant,
    is_maker: bool,
) -> Result<(), Refusal> {
    apply(room, settings)?;
    room.pause = Pause::Off;
    match room.format.evening_mut() {
        Ok(evening) if !is_maker => evening.current = Default::default(),
        _ => room.format = Format::new(&room.game, true),
    }
    if !is_maker {
        return Ok(());
    }
    room.only_named_since = None;
    note_if_remade(room, applicant);
    let players: Vec<PlayerId> = room.members.all().map(|player| player.id).collect();
    for id in players {
        let news = "this room holds matches now, so your game has ended";
        room.members.tell(id, news);
    }
    Ok(())
}

/// The settings must have been resolved. It does nothing if the server cannot spare their bots.
fn apply(room: &mut RoomState, settings: Settings) -> Result<(), Refusal> {
    room.quota.pay_for(&settings)?;
    room.members.end_runs(room.game.scores());
    room.save_runs();
    room.game.restart_with(settings.clone())?;

    seating::reduce_to(room, settings.seats);
    let seats_left = usize::from(settings.seats) - room.members.seats.clients().count();
    while room.bots.count() > seats_left.min(settings.bots.into())
        && let Some(bot) = room.bots.most_expendable(&room.game, &room.members)
    {
        room.remove(bot);
    }
    room.bots.start_afresh(&room.game);
    room.members.arrange(&settings);
    Ok(())
}
