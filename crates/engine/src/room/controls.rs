//! What a room's owner can do, or whoever stands in for them.

use snake_protocol::{Invalid, MatchState, Name, PlayerId, RoomOptions, require};

use super::{
    departed::Dismissal, lock::Lock, matches::Input, play, rounds::can_line_up, setup,
    state::RoomState,
};

/// Only whoever has the controls can get one, so none of its methods checks who is asking.
pub struct Controls<'a> {
    room: &'a mut RoomState,
    holder: PlayerId,
    state: MatchState,
}

impl<'a> Controls<'a> {
    pub fn take(room: &'a mut RoomState, id: PlayerId) -> Result<Self, Invalid> {
        let evening = room.format.evening_mut()?;
        evening.update_ownership(&mut room.members, room.clock);
        require!(
            evening.ownership.controller() == Some(id),
            "only the room's owner can do that"
        );
        Ok(Self {
            state: evening.current.state(),
            room,
            holder: id,
        })
    }

    pub fn start_match(self) -> Result<(), Invalid> {
        require!(
            self.state != MatchState::Playing,
            "the match has started already"
        );
        let sides = if self.room.settings().teams > 0 {
            "teams with players"
        } else {
            "players"
        };
        require!(can_line_up(&self.room.members), "a match needs two {sides}");
        play::step(self.room, Input::Start);
        Ok(())
    }

    pub fn end_match(self) -> Result<(), Invalid> {
        require!(self.state != MatchState::Lobby, "no match is being played");
        play::step(self.room, Input::End);
        Ok(())
    }

    pub fn set_paused(self, paused: bool) -> Result<(), Invalid> {
        require!(self.state != MatchState::Lobby, "no match is being played");
        let room = self.room;
        match room.members.get(self.holder) {
            Some(holder) if paused => room.pause.start(holder.name.clone(), room.clock),
            _ => room.pause.end_after_warning(room.clock),
        }
        Ok(())
    }

    pub fn set_locked(self, locked: bool) -> Result<(), Invalid> {
        let lock = &mut self.room.format.evening_mut()?.lock;
        if locked {
            lock.get_or_insert_with(|| Lock::around(&self.room.members));
        } else {
            *lock = None;
        }
        Ok(())
    }

    pub fn change_settings(self, changes: &RoomOptions) -> Result<(), Invalid> {
        self.room.format.evening_mut()?.require_lobby("settings")?;
        setup::change(self.room, changes)
    }

    pub fn hand_over(self, name: &Name) -> Result<(), Invalid> {
        let ownership = &mut self.room.format.evening_mut()?.ownership;
        ownership.hand_over(self.holder, name, &mut self.room.members)
    }

    /// A player comes before a spectator of the same name, and loses any wins.
    pub fn kick(self, name: &Name) -> Result<(), Invalid> {
        let player = self.room.members.named(name);
        let Some(player) = player.filter(|player| player.id != self.holder) else {
            return self.kick_spectator(name);
        };
        let Some(client) = &player.client else {
            return Err(Invalid(format!(
                "{name} is one of the server's bots; set fewer bots instead"
            )));
        };
        let evening = self.room.format.evening_mut()?;
        let identity = player.identity;
        require!(
            !evening.ownership.belongs_to(identity),
            "{name} owns the room, and you only stand in for them"
        );
        evening.current.forget_score(identity);
        if let Some(lock) = &mut evening.lock {
            lock.players.remove(&identity);
        }
        let token = client.token;
        let id = player.id;
        self.room.remove(id);
        play::step(self.room, Input::Unseated);
        let departed = &mut self.room.members.departed;
        departed.take(identity);
        departed.dismiss(token, Dismissal::Removed);
        Ok(())
    }

    pub fn kick_spectator(self, name: &Name) -> Result<(), Invalid> {
        let members = &mut self.room.members;
        let id = members.spectators.named(name);
        let Some(spectator) = id.and_then(|id| members.spectators.remove(id)) else {
            return Err(Invalid(format!("nobody else here is called {name}")));
        };
        members
            .departed
            .dismiss(spectator.token, Dismissal::Removed);
        Ok(())
    }
}
