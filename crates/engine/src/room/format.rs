//! How play in a room is organised.

use snake_protocol::{Invalid, Outcome};

use super::{matches::Matches, members::Members, player::Player, rounds::RoundState};
use crate::game::Game;

pub enum Format {
    /// Players come and go as they like.
    Open,
    /// One round after another, without end.
    Rounds(RoundState),
    Matches(Box<Matches>),
}

impl Format {
    pub fn new(game: &Game) -> Self {
        if game.settings().has_matches() {
            Self::Matches(Box::new(Matches::new()))
        } else if game.has_rounds() {
            Self::Rounds(RoundState::Waiting)
        } else {
            Self::Open
        }
    }

    /// Called after each step of the game. Returns the outcome if a round has just been decided.
    pub fn advance(&mut self, game: &mut Game, members: &mut Members) -> Option<Outcome> {
        match self {
            Self::Open => None,
            Self::Rounds(round) => round.advance(game, members),
            Self::Matches(matches) => matches.advance(game, members),
        }
    }

    /// Returns the outcome if it stands. A timed round goes on, on an empty board.
    pub fn on_full_board(
        &mut self,
        outcome: Outcome,
        game: &mut Game,
        members: &mut Members,
    ) -> Option<Outcome> {
        match self {
            Self::Open => Some(outcome),
            Self::Rounds(round) => round.end(outcome, game, members),
            Self::Matches(matches) => matches.decide_round(outcome, game, members),
        }
    }

    pub fn round(&self) -> Option<RoundState> {
        match self {
            Self::Open => None,
            Self::Rounds(round) => Some(*round),
            Self::Matches(matches) => Some(matches.round),
        }
    }

    /// Whether it would sway a round of a match if this bot made way for a newcomer now.
    pub fn needs(&self, bot: &Player) -> bool {
        match self.matches().map(|matches| matches.round) {
            Some(RoundState::Playing) => bot.is_on_board(),
            Some(RoundState::Timed { .. }) => true,
            _ => false,
        }
    }

    /// Whether a player without a snake can get one just now.
    pub fn allows_respawn(&self) -> bool {
        matches!(self.round(), None | Some(RoundState::Timed { .. }))
    }

    pub fn matches(&self) -> Option<&Matches> {
        match self {
            Self::Matches(matches) => Some(matches),
            Self::Open | Self::Rounds(_) => None,
        }
    }

    /// The error is for a client who has asked for something that needs them.
    pub fn matches_mut(&mut self) -> Result<&mut Matches, Invalid> {
        match self {
            Self::Matches(matches) => Ok(matches),
            Self::Open | Self::Rounds(_) => Err(Invalid(
                "this room has no matches; make one that has, with `first-to`".into(),
            )),
        }
    }
}
