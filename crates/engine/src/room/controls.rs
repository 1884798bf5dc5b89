//! What a room's owner can do, or whoever stands in for them. Everyone else is told who did it.

use snake_protocol::{Invalid, MatchState, Name, PlayerId, Reason, RoomOptions, require};

use super::{
    clock::WARNING,
    members::{
        ownership::{self, Owner, Ownership},
        player::Player,
        presence::PATIENCE,
    },
    play::rounds::can_line_up,
    setup,
    state::Room,
};

/// Only whoever has the controls can get one, so none of its methods checks who is asking.
pub struct Controls<'a> {
    room: &'a mut Room,
    holder: PlayerId,
    holders_name: Name,
    state: MatchState,
}

impl<'a> Controls<'a> {
    pub fn take(room: &'a mut Room, id: PlayerId) -> Result<Self, Invalid> {
        let state = room.play.matches_mut()?.state();
        let controller = ownership::controller(&room.members);
        let Some(holder) = controller.filter(|player| player.id == id) else {
            return Err(Invalid("only the room's owner can do that".into()));
        };
        Ok(Self {
            holder: id,
            holders_name: holder.name.clone(),
            state,
            room,
        })
    }

    fn announce(&mut self, deed: &str) {
        if !self.room.is_at_one_keyboard() {
            let news = format!("{} has {deed}", self.holders_name);
            self.room.members.mail.tell_all_but(self.holder, news);
        }
    }

    pub fn start_match(mut self) -> Result<(), Invalid> {
        require!(
            self.state != MatchState::Playing,
            "the match has started already"
        );
        let room = &mut *self.room;
        let sides = match room.settings().teams {
            0 => "players",
            _ => "teams with players",
        };
        require!(can_line_up(&room.members), "a match needs two {sides}");
        let matches = room.play.matches_mut()?;
        matches.start(&mut room.game, &mut room.members, &mut room.clock);
        self.announce("started the match");
        Ok(())
    }

    pub fn end_match(mut self) -> Result<(), Invalid> {
        require!(self.state != MatchState::Lobby, "no match is being played");
        if self.state == MatchState::Playing {
            self.require_patience_with_owner("end the match")?;
        } else {
            self.announce("gone back to the lobby");
        }
        let room = self.room;
        let cause = format!("{} ended the match", self.holders_name);
        let matches = room.play.matches_mut()?;
        matches.end(&cause, &mut room.game, &mut room.members, &mut room.clock);
        Ok(())
    }

    /// If the owner has left, whoever came first is waited for instead.
    fn require_patience_with_owner(&self, deed: &str) -> Result<(), Invalid> {
        let members = &self.room.members;
        let owner = ownership::owner(members);
        let claim = owner.map_or("came first", |_| "owns the room");
        if let Some(senior) = owner.or_else(|| ownership::most_senior(members.seats.clients()))
            && let Some(client) = senior.client().filter(|_| senior.id != self.holder)
        {
            let waited = client.presence.silent_for(self.room.clock.now());
            let seconds = PATIENCE.saturating_sub(waited).as_secs_f64().ceil();
            require!(
                waited >= PATIENCE,
                "{} {claim} and may be back, so you can {deed} in {seconds} s",
                senior.name
            );
        }
        Ok(())
    }

    pub fn set_paused(mut self, paused: bool) -> Result<(), Invalid> {
        require!(self.state != MatchState::Lobby, "no match is being played");
        let clock = &mut self.room.clock;
        if paused == clock.paused_by().is_some() {
            return Ok(());
        }
        if paused {
            clock.pause(self.holders_name.clone());
            self.announce("paused the match");
        } else {
            clock.resume_after(WARNING);
            self.announce("resumed the match");
        }
        Ok(())
    }

    pub fn set_locked(mut self, locked: bool) -> Result<(), Invalid> {
        let matches = self.room.play.matches_mut()?;
        if locked == std::mem::replace(&mut matches.is_locked, locked) {
            return Ok(());
        }
        if locked {
            self.room.members.give_out_passes();
            self.announce("locked the room");
        } else {
            self.announce("unlocked the room");
        }
        Ok(())
    }

    pub fn change_settings(mut self, changes: &RoomOptions) -> Result<(), Invalid> {
        self.room.play.matches_mut()?.require_lobby("settings")?;
        if !setup::change(self.room, changes)? {
            return Ok(());
        }
        self.announce("changed the settings");
        for client in self.room.members.clients_mut() {
            if client.is_person() && std::mem::take(&mut client.is_ready) {
                client.tell("the settings have changed, so say again when you are ready");
            }
        }
        Ok(())
    }

    pub fn hand_over(mut self, name: &Name) -> Result<(), Invalid> {
        let members = &mut self.room.members;
        require!(
            members.ownership != Ownership::Server,
            "this room is the server's own, so it cannot be handed over"
        );
        require!(
            !ownership::has_stand_in(members),
            "you only stand in for the owner, so you cannot hand the room over"
        );
        let Some(heir) = members.named(name) else {
            return Err(Invalid(format!("no player here is called {name}")));
        };
        let name = heir.name.clone();
        require!(heir.id != self.holder, "the room is yours already");
        let Some(client) = heir.client() else {
            return Err(Invalid(format!("{name} is one of the server's bots")));
        };
        require!(
            heir.is_person() || !members.seats.players().any(Player::is_person),
            "{name} is a script, which cannot own a room while a person plays"
        );
        members.ownership = Ownership::Owned(Owner::of(&client.profile));
        self.announce(&format!("handed the room to {name}"));
        Ok(())
    }

    /// A player comes before a spectator of the same name.
    pub fn kick(self, name: &Name) -> Result<(), Invalid> {
        let members = &self.room.members;
        let player = members.named(name).filter(|one| one.id != self.holder);
        let id = player.map(|player| player.id);
        let id = id.or_else(|| members.spectators.named(name));
        self.remove(id, name)
    }

    /// To a screen, someone in line looks like a spectator.
    pub fn kick_spectator(self, name: &Name) -> Result<(), Invalid> {
        let members = &self.room.members;
        let player = members.named(name).filter(|one| one.id != self.holder);
        let in_line = player.filter(|one| one.seat().is_none()).map(|one| one.id);
        let id = members.spectators.named(name).or(in_line);
        self.remove(id, name)
    }

    fn remove(mut self, id: Option<PlayerId>, name: &Name) -> Result<(), Invalid> {
        let Some(id) = id else {
            return Err(Invalid(format!("nobody else here is called {name}")));
        };
        // Or a stranger who came first after a restart could wipe out the leader's wins.
        let player = self.room.members.get(id);
        if player.is_some_and(|player| player.is_away() && player.has_played) {
            self.require_patience_with_owner("remove a player who is away")?;
        }
        let members = &self.room.members;
        let name = members.name_of(id).unwrap_or(name).clone();
        require!(
            ownership::owner(members).is_none_or(|owner| owner.id != id),
            "{name} owns the room, and you only stand in for them"
        );
        require!(
            !player.is_some_and(Player::is_server_bot),
            "{name} is one of the server's bots; set fewer bots instead"
        );
        let why = format!("{} has removed you from the room", self.holders_name);
        self.room.remove(id, &name, &Reason::Failed.because(why));
        self.announce(&format!("removed {name}"));
        Ok(())
    }
}
