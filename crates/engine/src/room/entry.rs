//! Letting a client in, as someone new or as someone whom the room knows.

use std::cmp::Reverse;

use snake_protocol::{PlayerId, Reason, Refusal, Role, limits::SEAT_HOLD};

use super::{
    absence,
    client::Client,
    departed::Dismissal,
    identity::{Applicant, Identity},
    line::Priority,
    matches::Input,
    members::MemberHandle,
    play,
    player::Player,
    seating, setup,
    state::RoomState,
};

pub fn join(room: &mut RoomState, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
    if dismissal_of(room, applicant) == Some(Dismissal::Removed) {
        return Err(Dismissal::Removed.refusal());
    }
    if applicant.join.must_be_new && is_someone_elses(room, applicant) {
        let name = &room.name;
        let why = format!("there is a room called {name} already; give yours another name");
        return Err(Reason::Failed.because(why));
    }
    let is_maker = setup::adopt_settings(room, applicant)?;
    if let (Ok(evening), Some(deed)) = (room.format.evening_mut(), applicant.join.deed)
        && evening
            .ownership
            .on_deed(deed, &applicant.identities(), room.clock)
    {
        setup::restore_owners_settings(room, applicant);
    }

    let handle = if applicant.is_spectator() {
        room.members.add_spectator(applicant)
    } else {
        admit_player(room, applicant)?
    };
    if applicant.is_back_after_restart() {
        let news = "the server has restarted, so the game has started afresh";
        room.members.tell(handle.id, news);
    }
    if let Ok(evening) = room.format.evening_mut()
        && let Some(player) = room.members.get(handle.id)
        && is_maker
        && !applicant.is_reconnecting()
    {
        evening.ownership.give_to(player);
    }
    absence::on_heard(room, handle.id);
    seating::seat_from_line(room);
    room.settle();
    Ok(handle)
}

fn is_someone_elses(room: &RoomState, applicant: &Applicant) -> bool {
    let is_just_made = room.members.newest_id() == PlayerId(0) && !room.is_main;
    let is_their_own = room.format.evening().is_some_and(|evening| {
        let mut identities = applicant.identities().into_iter();
        identities.any(|identity| evening.ownership.belongs_to(identity))
    });
    let is_free = is_just_made || setup::takes_settings_from(room, applicant);
    !is_free && !is_their_own && !applicant.is_reconnecting()
}

fn dismissal_of(room: &RoomState, applicant: &Applicant) -> Option<Dismissal> {
    room.members.departed.dismissal_of(applicant.join.token?)
}

fn admit_player(room: &mut RoomState, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
    let token = applicant.join.token;
    if let Some(handle) = token.and_then(|token| room.members.reconnect(token)) {
        return Ok(handle);
    }

    let identities = applicant.identities();
    let namesakes: Vec<&Player> = identities
        .iter()
        .filter_map(|&identity| room.members.with_identity(identity))
        .collect();
    let ghost = namesakes
        .iter()
        .find(|player| is_ghost(player, applicant, room));
    if let Some(ghost) = ghost {
        return succeed(room, ghost.id, ghost.identity, applicant);
    }
    let was_replaced = dismissal_of(room, applicant) == Some(Dismissal::Replaced);
    if was_replaced && !namesakes.is_empty() {
        return Err(Dismissal::Replaced.refusal());
    }

    let identity = best_free_identity(identities, room);
    let identity = identity.unwrap_or_else(|| applicant.anonymous_identity());
    let handle = add_player(room, identity, applicant)?;
    if applicant.is_reconnecting() && !applicant.is_back_after_restart() && !was_replaced {
        let why = "you were away for so long that your place was given up";
        room.members.tell(handle.id, why);
    }
    Ok(handle)
}

/// Of those that are not in use, the one that has the most waiting for it here.
fn best_free_identity(mut identities: Vec<Identity>, room: &RoomState) -> Option<Identity> {
    identities.retain(|&identity| room.members.with_identity(identity).is_none());
    let Some(evening) = room.format.evening() else {
        return identities.first().copied();
    };
    identities.into_iter().min_by_key(|&identity| {
        let mut in_match = room.members.departed.in_match();
        Reverse([
            evening.ownership.belongs_to(identity),
            evening.admits(identity),
            in_match.any(|record| record.identity == identity),
        ])
    })
}

/// Whether a player with the applicant's key and name is only what the applicant has left behind.
fn is_ghost(player: &Player, applicant: &Applicant, room: &RoomState) -> bool {
    let Some(absence) = player.absence() else {
        return false;
    };
    match (applicant.join.key, applicant.join.role) {
        (Some(_), Role::Person) => true,
        // A script may only be slow.
        (Some(_), _) => absence.is_final(room.clock),
        // An address and a name prove little, so they are trusted only where wins are at stake.
        (None, _) => absence.is_final(room.clock) && room.settings().has_matches(),
    }
}

/// A key gets all that the ghost has. Without one, the applicant gets what it would have left
/// behind, which is no seat and no place in line.
fn succeed(
    room: &mut RoomState,
    ghost: PlayerId,
    identity: Identity,
    applicant: &Applicant,
) -> Result<MemberHandle, Refusal> {
    let client = Client::new(applicant, room.clock);
    if client.has_key
        && let Some(handle) = room.members.replace_client(ghost, client)
    {
        return Ok(handle);
    }
    room.remove(ghost);
    let handle = add_player(room, identity, applicant)?;
    seating::seat_from_line(room);
    if room.members.line.get(handle.id).is_some() {
        let why = "you have joined afresh, so those who were waiting are ahead of you";
        room.members.tell(handle.id, why);
    }
    Ok(handle)
}

fn add_player(
    room: &mut RoomState,
    identity: Identity,
    applicant: &Applicant,
) -> Result<MemberHandle, Refusal> {
    if let Some(evening) = room.format.evening() {
        if !evening.admits(identity) {
            let why = "the room is locked; ask its owner, or join as a spectator";
            return Err(Reason::Failed.because(why));
        }
        // Bots that have been playing to nobody but spectators make way.
        if !room.members.has_players() && room.members.departed.in_match().next().is_none() {
            play::step(room, Input::Abandon);
        }
    }

    let mut client = Client::new(applicant, room.clock);
    client.was_owner = applicant.join.was_owner && setup::is_being_remade(room);
    let is_in_time = applicant.is_back_after_restart() && room.clock < SEAT_HOLD;
    let priority = match applicant.join.place_in_line {
        _ if !is_in_time => Priority::None,
        Some(place) => Priority::HadPlace(place),
        None => Priority::HadSeat(room.members.newest_id()),
    };
    let must_wait = room.vacancies() == 0 && !applicant.is_reconnecting();
    let members = &mut room.members;
    let handle = members.add_client(applicant, identity, client, priority);
    // A person's screen shows what else they can do, for as long as they wait.
    if must_wait && applicant.join.role == Role::Script {
        let advice = "the room is full, so you are in line; to play now, name another with --room";
        members.tell(handle.id, advice);
    }
    let name = members.get(handle.id).map(|player| player.name.clone());
    let asked_for = &applicant.join.name;
    // Copies of one script often share a name, and each finds itself by its id.
    let is_news = applicant.join.role == Role::Person || applicant.name_refusal.is_some();
    if let Some(name) = name.filter(|name| is_news && name.key() != asked_for.key()) {
        let is_taken = format!("someone here has a name like {asked_for}");
        let why = applicant
            .name_refusal
            .as_ref()
            .map_or(is_taken, ToString::to_string);
        members.tell(handle.id, format!("{why}, so you are {name}"));
    }
    Ok(handle)
}
