//! Who owns a room. Who has a match room's controls follows from that and from who is there.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_protocol::Role;

use super::{player::Player, roll::Members};
use crate::room::identity::{Identity, Profile};

#[derive(Clone, Copy, PartialEq)]
pub enum Ownership {
    /// `main` and its copies belong to nobody, so the player who sat down first acts as their owner.
    Server,
    /// The room has only been named, and has had players since this time.
    Unclaimed {
        since: Duration,
    },
    Owned(Owner),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    identity: Identity,
    role: Role,
}

impl Owner {
    pub fn of(profile: &Profile) -> Self {
        Self {
            identity: profile.identity,
            role: profile.role,
        }
    }
}

impl Ownership {
    pub fn belongs_to(self, identity: Identity) -> bool {
        matches!(self, Self::Owned(owner) if owner.identity.matches(identity))
    }
}

/// A wall screen's match room goes to the first player who sits down, and a script's to the first
/// person.
pub fn pass_to_senior(members: &mut Members) {
    let Ownership::Owned(owner) = members.ownership else {
        return;
    };
    if owner.role != Role::Person
        && members.settings().has_matches()
        && let Some(senior) = most_senior(members.seats.clients()).and_then(Player::client)
        && (owner.role == Role::Spectator || senior.is_person())
    {
        members.ownership = Ownership::Owned(Owner::of(&senior.profile));
    }
}

/// Finds the owner of a match room if they have a place in it, whether or not they are away.
pub fn owner(members: &Members) -> Option<&Player> {
    match members.ownership {
        _ if !members.settings().has_matches() => None,
        Ownership::Server => most_senior(members.seats.clients()),
        Ownership::Unclaimed { .. } => None,
        Ownership::Owned(owner) => {
            let own = members.with_identity(owner.identity);
            own.min_by_key(|player| player.id)
        }
    }
}

/// The owner has the controls, unless they are not there and someone else can stand in.
pub fn controller(members: &Members) -> Option<&Player> {
    let clients = || members.seats.clients();
    let owner = owner(members);
    if !members.settings().has_matches() || owner.is_some_and(|owner| !owner.is_away()) {
        return owner;
    }
    let stand_in = most_senior(clients().filter(|player| !player.is_away()));
    stand_in.or(owner).or_else(|| most_senior(clients()))
}

pub fn has_stand_in(members: &Members) -> bool {
    let id = |player: &Player| player.id;
    controller(members).map(id) != owner(members).map(id)
}

/// People come before scripts, and then whoever sat down first.
pub fn most_senior<'a>(players: impl Iterator<Item = &'a Player>) -> Option<&'a Player> {
    players.min_by_key(|player| (!player.is_person(), player.seating_order))
}

/// Tells whoever has gained the controls, and whoever had them, why that is.
pub fn tell_of_controls(members: &mut Members) {
    let Some(new) = controller(members).filter(|player| !player.is_away()) else {
        return;
    };
    let id = new.id;
    if matches!(members.mail.last_controller, Some((last, _)) if last == id) {
        return;
    }
    let name = new.name.clone();
    let is_person = new.is_person();
    let is_stand_in = has_stand_in(members);
    let Some((old_id, old_name)) = members.mail.last_controller.replace((id, name.clone())) else {
        if is_stand_in {
            members.tell(id, "you have the controls until the room's owner is back");
        }
        return;
    };
    let is_owner = !is_stand_in && members.ownership != Ownership::Server;
    let old = members.get(old_id);
    let is_old_there = old.is_some_and(|old| !old.is_away());
    let why = |who: &str| match old {
        _ if is_owner => format!("{who} own the room"),
        None => format!("{old_name} has left"),
        Some(old) if old.is_away() => format!("{old_name} is away"),
        Some(old) if old.seat().is_none() => format!("{old_name} has no seat"),
        Some(old) if is_person && !old.is_person() => "a person outranks a script".into(),
        Some(_) => format!("{who} came first"),
    };
    let for_new = format!("you have the controls, because {}", why("you"));
    let for_old = format!("{name} has the controls, because {}", why("they"));
    members.tell(id, for_new);
    if is_old_there {
        members.tell(old_id, for_old);
    }
}
