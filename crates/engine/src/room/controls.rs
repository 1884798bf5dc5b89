//! What a room's owner can do. Nobody else is given these, so none of them checks who is asking.

use std::time::Duration;

use snake_protocol::{Invalid, MatchState, Name, Outcome, PlayerId, require};

use super::{matches::Matches, members::Members, pause::Pause, runs};
use crate::game::Game;

pub struct Controls<'a> {
    pub owner: PlayerId,
    pub game: &'a mut Game,
    pub members: &'a mut Members,
    pub matches: &'a mut Matches,
    pub pause: &'a mut Pause,
}

impl Controls<'_> {
    pub fn start_match(self) -> Result<(), Invalid> {
        self.matches.start(self.game, self.members)?;
        *self.pause = Pause::Off;
        Ok(())
    }

    /// Returns an outcome if that has made a champion.
    pub fn end_match(self) -> Result<Option<Outcome>, Invalid> {
        let outcome = self.matches.end(self.game, self.members)?;
        *self.pause = Pause::Off;
        Ok(outcome)
    }

    pub fn set_paused(self, paused: bool, now: Duration) -> Result<(), Invalid> {
        require!(
            self.matches.state() != MatchState::Lobby,
            "no match is being played"
        );
        if paused {
            *self.pause = Pause::On;
        } else {
            self.pause.end_after_warning(now);
        }
        Ok(())
    }

    pub fn set_locked(self, locked: bool) {
        let access = &mut self.matches.access;
        if !locked {
            return access.unlock();
        }
        let seated = self.members.seated().map(|(_, player)| player);
        let clients = seated.filter(|player| !player.is_server_bot());
        let players = clients.chain(self.matches.score.departed());
        access.lock(players.map(|player| &player.name), self.members.newest_id());
    }

    /// A player comes before a spectator of the same name, and loses any wins.
    pub fn kick(self, name: &Name) -> Result<(), Invalid> {
        let access = &mut self.matches.access;
        if let Some(player) = self.members.named(name)
            && player.id != self.owner
        {
            let Some(client) = &player.client else {
                return Err(Invalid(format!(
                    "{name} is one of the server's bots; set fewer bots instead"
                )));
            };
            let id = player.id;
            access.on_kicked(client.token);
            access.forget_player(name);
            runs::end(self.game, self.members, id);
            self.members.remove(id);
            return Ok(());
        }
        self.kick_spectator(name)
    }

    pub fn kick_spectator(self, name: &Name) -> Result<(), Invalid> {
        let spectators = &mut self.members.spectators;
        let Some(spectator) = spectators.named(name).and_then(|id| spectators.remove(id)) else {
            return Err(Invalid(format!("nobody else here is called {name}")));
        };
        self.matches.access.on_kicked(spectator.token);
        Ok(())
    }
}
