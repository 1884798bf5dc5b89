//! How play in a room is organised.

use snake_protocol::{Invalid, Outcome};

use super::{
    evening::Evening,
    matches::{Event, Input},
    members::Members,
    ownership::Ownership,
    player::Player,
    rounds::{RoundState, Rounds},
};
use crate::{game::Game, round::Round};

pub enum Format {
    /// Players come and go as they like.
    Open,
    /// One round after another, without end.
    Rounds(Rounds),
    Matches(Box<Evening>),
}

impl Format {
    pub fn new(game: &Game, can_be_owned: bool) -> Self {
        if game.settings().has_matches() {
            Self::Matches(Box::new(Evening::new(Ownership::new(can_be_owned))))
        } else if game.has_rounds() {
            Self::Rounds(Rounds::default())
        } else {
            Self::Open
        }
    }

    /// Returns what happened.
    pub fn step(&mut self, input: Input, game: &mut Game, members: &mut Members) -> Vec<Event> {
        let outcome: Option<Outcome> = match (self, input) {
            (Self::Matches(evening), _) => return evening.step(input, game, members),
            (Self::Rounds(rounds), Input::Tick) => rounds.advance(game, members),
            (Self::Rounds(rounds), Input::BoardFull(outcome)) => {
                rounds.cut_short(outcome, game, members)
            }
            (Self::Open, Input::BoardFull(outcome)) => Some(outcome),
            _ => None,
        };
        outcome.map(Event::Decided).into_iter().collect()
    }

    /// None in a lobby too.
    pub fn rounds(&self) -> Option<&Rounds> {
        match self {
            Self::Open => None,
            Self::Rounds(rounds) => Some(rounds),
            Self::Matches(evening) => evening.current.rounds(),
        }
    }

    /// A lobby is waiting for its first round.
    pub fn round(&self) -> Option<RoundState> {
        match self {
            Self::Open => None,
            _ => Some(self.rounds().map_or(RoundState::Waiting, |all| all.state)),
        }
    }

    /// Whether it would sway a round of a match if this bot made way for a newcomer now.
    pub fn needs(&self, bot: &Player) -> bool {
        match self.evening().and(self.round()) {
            Some(RoundState::Playing(round)) => round.is_timed || bot.is_on_board(),
            _ => false,
        }
    }

    /// Whether a player without a snake can get one just now.
    pub fn allows_respawn(&self) -> bool {
        matches!(
            self.round(),
            None | Some(RoundState::Playing(Round { is_timed: true, .. }))
        )
    }

    pub fn evening(&self) -> Option<&Evening> {
        match self {
            Self::Matches(evening) => Some(evening),
            Self::Open | Self::Rounds(_) => None,
        }
    }

    /// The error is for a client who has asked for something that needs matches.
    pub fn evening_mut(&mut self) -> Result<&mut Evening, Invalid> {
        match self {
            Self::Matches(evening) => Ok(evening),
            Self::Open | Self::Rounds(_) => Err(Invalid(
                "this room has no matches; make one that has, with `first-to`".into(),
            )),
        }
    }
}
