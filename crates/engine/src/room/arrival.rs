//! Letting a client in: to a place that is theirs already, or as a newcomer.

use snake_protocol::{Name, NameClaim, PlayerId, Reason, Refusal, Role, Update};

use super::{
    identity::{Applicant, Digest},
    members::{MemberHandle, client::Client, mail::Audience, ownership, player::Player},
    play::{rounds::RoundState, seating},
    setup,
    state::Room,
};
use crate::origin::Via;

pub fn join(room: &mut Room, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
    let news = setup::adopt_settings(room, applicant)?;
    let handle = if applicant.is_spectator() {
        room.members.add_spectator(applicant)
    } else if let Some(handle) = return_to_place(room, applicant) {
        resend_missed_chat(room, handle.id);
        handle
    } else {
        add_player(room, applicant)?
    };
    if let Some(news) = news {
        room.members.tell(handle.id, news);
    }
    on_heard(room, handle.id);
    seating::seat_from_line(&mut room.members, room.clock.now());
    room.members.mail.is_frame_owed = true;
    Ok(handle)
}

fn resend_missed_chat(room: &mut Room, id: PlayerId) {
    let now = room.clock.now();
    if let Some(chat) = &room.chat
        && let Some(client) = room.members.client_mut(id)
    {
        for line in chat.said_in_last(client.presence.silent_for(now), now) {
            room.members
                .mail
                .send(Audience::Only(id), Update::Chat(line.clone()));
        }
    }
}

/// Any sign of life brings a player back from being away.
pub fn on_heard(room: &mut Room, id: PlayerId) {
    let Some(client) = room.members.client_mut(id) else {
        return;
    };
    let was_away = client.presence.is_away();
    client.presence.on_heard(room.clock.now());

    // A shared room gives this time when it puts the snake back, and a round that is not being
    // played has its snakes still already.
    if was_away
        && room.settings().solo
        && matches!(room.play.round(), None | Some(RoundState::Playing(_)))
        && let Some(seat) = room.members.get(id).and_then(Player::seat)
    {
        room.game.give_time_to_aim(seat);
    }
}

/// A token leads back to its place at any time. Another program must wait until the place is free.
fn return_to_place(room: &mut Room, applicant: &Applicant) -> Option<MemberHandle> {
    if let Some(token) = applicant.join.token
        && let Some(handle) = room.members.reconnect(token)
    {
        return Some(handle);
    }
    let id = find_own_place(room, applicant)?;
    let client = room.members.client_mut(id)?;
    client.hand_to(applicant.profile.clone());
    Some(MemberHandle::of_player(id, applicant.new_token, client))
}

/// Finds a player with the applicant's identity, whose connection the applicant has left behind.
pub fn find_own_place(room: &Room, applicant: &Applicant) -> Option<PlayerId> {
    let has_key = applicant.join.key.is_some();
    let is_left_behind = |client: &Client| {
        let is_gone = client.presence.is_gone(room.clock.now());
        match applicant.join.role {
            // An SSH visitor's client runs on the server, and so is not away when their line freezes.
            Role::Person if has_key && applicant.origin.via == Via::Ssh => true,
            Role::Person if has_key => client.presence.is_away(),
            // A script that is away may only be slow.
            _ if has_key => is_gone,
            // An address and a name prove little, so they are trusted only where wins are at stake.
            _ => is_gone && room.settings().has_matches(),
        }
    };
    let mut own = room.members.with_identity(applicant.profile.identity);
    let found = own.find(|player| player.client().is_some_and(is_left_behind))?;
    Some(found.id)
}

/// Puts the applicant in line, with whatever they had when they left.
fn add_player(room: &mut Room, applicant: &Applicant) -> Result<MemberHandle, Refusal> {
    let token = applicant.join.token.map(Digest::of_token);
    let has_replaced_it = |client: &Client| token.is_some() && client.replaced_token == token;
    let players = room.members.all();
    if players.filter_map(Player::client).any(has_replaced_it) {
        return Err(Reason::Failed.because("another connection has taken over this seat"));
    }
    let former = room.members.former.find(token, applicant.profile.identity);
    check_lock(room, applicant, former)?;

    let is_known = former.is_some();
    let former_id = former.map(|player| player.id);
    let name = match former.filter(|player| player.has_played) {
        Some(player) => player.name.clone(),
        None => choose_name(room, applicant)?,
    };
    let must_wait = room.vacancies() == 0 && !room.play.is_locked();
    let now = room.clock.now();
    let members = &mut room.members;
    let handle = members.add_client(applicant, name, former_id, now);
    if applicant.is_reconnecting() && is_known {
        let why = "you were away for so long that your place was given up";
        members.tell(handle.id, why);
    } else if applicant.is_reconnecting() {
        let why = "the server has restarted or you were away for too long, so you start afresh";
        members.tell(handle.id, why);
    } else if must_wait && applicant.join.role == Role::Script {
        // A person's screen shows what else they can do, for as long as they wait.
        let advice = "the room is full, so you are in line; to play now, name another with --room";
        members.tell(handle.id, advice);
    }
    explain_number(room, applicant, handle.id);
    Ok(handle)
}

fn check_lock(room: &Room, applicant: &Applicant, former: Option<&Player>) -> Result<(), Refusal> {
    let members = &room.members;
    let is_owner = members.ownership.belongs_to(applicant.profile.identity);
    let may_pass = former.is_some_and(|player| player.may_pass_lock)
        || (is_owner && ownership::owner(members).is_none());
    if room.play.is_locked() && !may_pass {
        let why = "the room is locked; ask its owner, or join as a spectator";
        return Err(Reason::Failed.because(why));
    }
    Ok(())
}

/// Standings go by name, so a person keeps the name that they have scored under, and does not get
/// one that someone else has scored under unless they claim it.
fn choose_name(room: &mut Room, applicant: &Applicant) -> Result<Name, Refusal> {
    let join = applicant.join;
    let identity = applicant.profile.identity;
    let scorers = &room.memory.scorers;
    let own_name = scorers.name_of(identity.device);
    let first_choice = own_name.unwrap_or(&applicant.profile.given_name);
    let needs_claim = room.settings().has_matches() && join.role == Role::Person;
    let is_anothers = |name: &Name| {
        let is_claimed = join.name_claim == NameClaim::Yes || identity.code.is_some();
        let is_excused = !needs_claim || (is_claimed && name == first_choice);
        !is_excused && scorers.is_anothers(name, identity.device)
    };
    let names = &mut room.members.names;
    if join.name_claim == NameClaim::Ask && names.is_free(first_choice) && is_anothers(first_choice)
    {
        let question = format!("Are you the {first_choice} who played earlier?");
        return Err(Reason::NameInUse.because(question));
    }
    Ok(names.find_free(first_choice, &join.name, is_anothers))
}

fn explain_number(room: &mut Room, applicant: &Applicant, id: PlayerId) {
    let asked_for = &applicant.join.name;
    let name = room.members.name_of(id);
    let Some(name) = name.filter(|name| name.key() != asked_for.key()) else {
        return;
    };
    let why = match &applicant.name_refusal {
        Some(refusal) => refusal.to_string(),
        // Copies of one script often share a name, and each finds itself by its id.
        None if applicant.join.role == Role::Script => return,
        None if room.members.names.is_free(asked_for) => {
            format!("someone else has played here as {asked_for}")
        }
        None => format!("someone here has a name like {asked_for}"),
    };
    room.members.tell(id, format!("{why}, so you are {name}"));
}
