//! Who owns a match room, and who has its controls just now.

use std::time::Duration;

use snake_protocol::{
    Invalid, Name, PlayerId, Token,
    limits::{LONG_HOLD, SEAT_HOLD},
    require,
};

use super::{identity::Identity, members::Members, patience::Patience, player::Player};

pub struct Ownership {
    /// False in `main`, which belongs to nobody, so that seniority alone decides.
    can_be_owned: bool,
    owner: Option<Owner>,
    /// The owner, or whoever stands in.
    controller: Option<PlayerId>,
    /// The last who had the controls and was there to know it.
    last_told: Option<(PlayerId, Name)>,
    /// With the owner.
    pub patience: Patience,
    /// When the room was made again by a client that was reconnecting, until its owner is certain.
    remade_at: Option<Duration>,
}

struct Owner {
    identity: Identity,
    is_script: bool,
    has_key: bool,
    /// A deed has named them, and they have not been seen since.
    is_by_deed: bool,
}

impl Owner {
    fn of(player: &Player) -> Self {
        Self {
            identity: player.identity,
            is_script: !player.is_person(),
            has_key: player.client.as_ref().is_some_and(|client| client.has_key),
            is_by_deed: false,
        }
    }
}

impl Ownership {
    pub fn new(can_be_owned: bool) -> Self {
        Self {
            can_be_owned,
            owner: None,
            controller: None,
            last_told: None,
            patience: Patience::default(),
            remade_at: None,
        }
    }

    // Changes of owner

    pub fn give_to(&mut self, player: &Player) {
        if self.can_be_owned {
            self.owner = Some(Owner::of(player));
            self.patience = Patience::default();
            self.remade_at = None;
        }
    }

    pub fn on_remade(&mut self, now: Duration) {
        self.remade_at = Some(now);
    }

    /// In a room that has been made again, the first deed that anyone brings says whose it was. But
    /// its bringer may have slept through a handover, so either party to one can correct it. Returns
    /// whether the bringer, who has one of these identities, is such a party.
    pub fn on_deed(&mut self, deed: Token, bringer: &[Identity], now: Duration) -> bool {
        let is_open = self.remade_at.is_some_and(|at| now - at < LONG_HOLD);
        if !self.can_be_owned || !is_open {
            return false;
        }
        let identity = Identity::from_deed(deed);
        let by_deed = self.owner.as_ref().filter(|owner| owner.is_by_deed);
        let is_party = bringer.contains(&identity)
            || by_deed.is_some_and(|owner| bringer.contains(&owner.identity));
        if is_party || by_deed.is_none() {
            self.owner = Some(Owner {
                identity,
                is_script: false,
                has_key: true,
                is_by_deed: true,
            });
        }
        if is_party {
            self.remade_at = None;
        }
        is_party
    }

    /// For whoever has the controls.
    pub fn hand_over(
        &mut self,
        giver: PlayerId,
        name: &Name,
        members: &mut Members,
    ) -> Result<(), Invalid> {
        require!(
            self.can_be_owned,
            "this room is the server's own, so it cannot be handed over"
        );
        require!(
            !self.has_stand_in(members),
            "you only stand in for the owner, so you cannot hand the room over"
        );
        let Some(heir) = members.named(name) else {
            return Err(Invalid(format!("no player here is called {name}")));
        };
        let name = heir.name.clone();
        require!(heir.id != giver, "the room is yours already");
        require!(!heir.is_server_bot(), "{name} is one of the server's bots");
        require!(
            heir.is_person() || most_senior(members, None).is_none_or(|senior| !senior.is_person()),
            "{name} is a script, which cannot own a room while a person plays"
        );
        let id = heir.id;
        self.give_to(heir);
        self.controller = Some(id);
        if let Some((_, giver_name)) = self.last_told.replace((id, name.clone())) {
            members.tell(id, format!("{giver_name} has handed the room to you"));
        }
        members.tell(giver, format!("{name} owns the room now"));
        Ok(())
    }

    // Changes of controller

    /// Looks at who is here, and tells those who gain or lose the controls.
    pub fn update(&mut self, members: &mut Members, are_others_ready: bool, now: Duration) {
        self.update_owner(members, now);
        self.patience
            .update(self.owner(members), are_others_ready, now);
        let controller = self.choose_controller(members, now);
        self.controller = controller.map(|player| player.id);
        let Some(new) = controller.filter(|player| !player.is_away()) else {
            return;
        };
        let old = self.last_told.replace((new.id, new.name.clone()));
        for (id, text) in self.explain_change(old, new, members) {
            members.tell(id, text);
        }
    }

    fn update_owner(&mut self, members: &Members, now: Duration) {
        if let Some(owner) = self.owner(members) {
            if self.owner.as_ref().is_some_and(|owner| owner.is_by_deed) {
                self.remade_at = None;
            }
            self.owner = Some(Owner::of(owner));
        }
        let is_being_remade = self.remade_at.is_some_and(|at| now - at < SEAT_HOLD);
        let Some(senior) = most_senior(members, None) else {
            return;
        };
        let is_theirs = match &self.owner {
            None => self.can_be_owned && !is_being_remade,
            Some(owner) => owner.is_script && senior.is_person(),
        };
        if is_theirs {
            self.owner = Some(Owner::of(senior));
        }
    }

    fn choose_controller<'a>(&self, members: &'a Members, now: Duration) -> Option<&'a Player> {
        let owner = self.owner(members);
        let has_timed_out = self.patience.has_run_out(now);
        if owner.is_some_and(|owner| !owner.is_away() && !has_timed_out) {
            return owner;
        }
        let senior = most_senior(members, owner.map(|owner| owner.id));
        let stand_in = senior.filter(|senior| !senior.is_away());
        stand_in.or(owner).or(senior)
    }

    /// The notices for whoever has gained the controls, and for whoever had them.
    fn explain_change(
        &self,
        old: Option<(PlayerId, Name)>,
        new: &Player,
        members: &Members,
    ) -> Vec<(PlayerId, String)> {
        let name = &new.name;
        if old.as_ref().is_some_and(|(id, _)| *id == new.id) {
            return Vec::new();
        }
        let Some((old_id, old_name)) = old.filter(|(_, old_name)| old_name != name) else {
            let text = "you have the controls until the room's owner is back";
            return Vec::from_iter(self.has_stand_in(members).then(|| (new.id, text.into())));
        };
        let old = members.get(old_id);
        let same = |why: String| [why.clone(), why];
        let [why, own_why] = match old {
            Some(old) if self.is_owner(old) && !old.is_away() => {
                same(format!("{old_name} pressed no key for 2 minutes"))
            }
            Some(old) if new.is_person() && !old.is_person() && !old.is_away() => {
                same("a person outranks a script".into())
            }
            _ if self.is_owner(new) => ["they own the room", "you own the room"].map(String::from),
            None => same(format!("{old_name} has left")),
            Some(old) if old.is_away() => same(format!("{old_name} is away")),
            Some(old) if old.seat().is_none() => same(format!("{old_name} has no seat")),
            Some(_) => ["they came first", "you came first"].map(String::from),
        };
        let mut notices = vec![(new.id, format!("you have the controls, because {own_why}"))];
        // An owner who is away has them back on returning, and is told that instead.
        if old.is_some_and(|old| !(old.is_away() && self.is_owner(old))) {
            notices.push((old_id, format!("{name} has the controls, because {why}")));
        }
        notices
    }

    // Questions

    pub fn controller(&self) -> Option<PlayerId> {
        self.controller
    }

    /// If they are in the room, whether or not they are away.
    pub fn owner<'a>(&self, members: &'a Members) -> Option<&'a Player> {
        members.with_identity(self.owner.as_ref()?.identity)
    }

    pub fn belongs_to(&self, identity: Identity) -> bool {
        let owner = self.owner.as_ref();
        owner.is_some_and(|owner| owner.identity == identity)
    }

    fn is_owner(&self, player: &Player) -> bool {
        self.belongs_to(player.identity)
    }

    pub fn has_stand_in(&self, members: &Members) -> bool {
        let controller = self.controller().and_then(|id| members.get(id));
        self.owner.is_some() && controller.is_some_and(|player| !self.is_owner(player))
    }

    /// Who never has to give up their seat while they are here.
    pub fn keeps_seat(&self, members: &Members) -> Option<PlayerId> {
        match self.owner {
            Some(_) => self.owner(members).map(|owner| owner.id),
            None => self.controller(),
        }
    }

    /// There is none for an owner without a key, since their address could be guessed from it.
    pub fn deed(&self) -> Option<Token> {
        let owner = self.owner.as_ref().filter(|owner| owner.has_key)?;
        (owner.is_by_deed || self.remade_at.is_none()).then(|| owner.identity.to_deed())
    }
}

/// Whoever has been here longest, of those with a seat who can give commands: first those who are
/// not away, and of them people before scripts.
fn most_senior(members: &Members, except: Option<PlayerId>) -> Option<&Player> {
    let players = members.seats.players();
    let candidates = players.filter(|player| !player.is_server_bot() && Some(player.id) != except);
    candidates.min_by_key(|player| {
        let was_owner = player
            .client
            .as_ref()
            .is_some_and(|client| client.was_owner);
        [player.is_away(), !player.is_person(), !was_owner]
    })
}
