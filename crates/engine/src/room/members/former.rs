//! The players who have left a room, and who get back what was theirs if they return.

use std::collections::VecDeque;

use snake_protocol::{Name, PlayerId};

use super::{names::Names, player::Player};
use crate::room::identity::{Digest, Identity};

// Past each of these, the one who left first is forgotten.
const MAX_FORMER: usize = 1000;
const MAX_WITHOUT_STAKE: usize = 64;

/// One who has played in this match is in its results, and still holds their name.
#[derive(Default)]
pub struct FormerPlayers(VecDeque<Player>);

impl FormerPlayers {
    pub fn remember(&mut self, player: Player, names: &mut Names) {
        self.0.push_back(player);
        let lacks_stake = |player: &Player| !player.has_stake();
        if self.iter().filter(|one| lacks_stake(one)).count() > MAX_WITHOUT_STAKE {
            self.drop_first(lacks_stake, names);
        } else if self.0.len() > MAX_FORMER {
            self.drop_first(|_| true, names);
        }
    }

    pub fn forget(&mut self, name: &Name, names: &mut Names) {
        let key = name.key();
        while self.drop_first(|player| player.name.key() == key, names) {}
    }

    /// Returns whether there was one to drop.
    fn drop_first(&mut self, is_chosen: impl Fn(&Player) -> bool, names: &mut Names) -> bool {
        let index = self.iter().position(is_chosen);
        let Some(player) = index.and_then(|index| self.0.remove(index)) else {
            return false;
        };
        if player.has_played {
            names.release(&player.name);
        }
        true
    }

    /// Of several with one identity, this finds the one that had the token, or else that came first.
    pub fn find(&self, token: Option<Digest>, identity: Identity) -> Option<&Player> {
        let by_token = token.and_then(|token| self.iter().find(|one| one.has_token(token)));
        let own = self.iter().filter(|player| player.is(identity));
        by_token.or_else(|| own.min_by_key(|player| (!player.has_stake(), player.id)))
    }

    pub fn take(&mut self, id: PlayerId) -> Option<Player> {
        let index = self.iter().position(|player| player.id == id)?;
        self.0.remove(index)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Player> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.0.iter_mut()
    }
}
