//! The pages that take the place of the menu: something to fill in, or a list to look through.

pub mod claim;
pub mod code;
pub mod join;
pub mod lists;
pub mod name;
pub mod room;

use snake_protocol::{Invalid, Join, Name, RoomOptions, Target};

use super::effect::Effect;
use crate::input::key::{Key, Keymap};
use claim::ClaimPrompt;
use code::{Answer, CodePrompt};
use join::JoinForm;
use lists::{MatchesPage, StandingsPage};
use name::NameForm;
use room::RoomForm;

pub enum Form {
    Join(Box<JoinForm>),
    Name(NameForm),
    NewRoom(RoomForm),
    Code(CodePrompt),
    Claim(ClaimPrompt),
    Matches(MatchesPage),
    Standings(StandingsPage),
}

pub enum FormAction {
    Close,
    Tell(String),
    Rename(Name),
    RenameSecondPlayer(Option<Name>),
    MakeRoom(Target, RoomOptions),
    /// The request is to be made again, with this answer.
    Answer(Answer, Box<Join>),
    Claim(Box<Join>),
    Perform(Effect),
}

impl Form {
    /// What a list asks of the server, to fill itself.
    pub fn question(&self) -> Option<Effect> {
        match self {
            Self::Matches(page) => Some(Effect::ListMatches {
                private_room: page.private_room.clone(),
            }),
            Self::Standings(page) => Some(Effect::ListStandings(page.query())),
            Self::Join(_) | Self::Name(_) | Self::NewRoom(_) | Self::Code(_) | Self::Claim(_) => {
                None
            }
        }
    }

    /// The error is a notice for the player. Where something is typed, letters are text.
    pub fn handle_key(&mut self, key: Key, keymap: Keymap) -> Result<Option<FormAction>, Invalid> {
        Ok(match (self, keymap.translate(key)) {
            (Self::Code(prompt), _) => {
                let answer = prompt.handle_key(key);
                answer.map(|answer| FormAction::Answer(answer, prompt.request.clone()))
            }
            (Self::Claim(prompt), _) => prompt.handle_key(key).map(FormAction::Claim),
            (_, Key::Esc) => Some(FormAction::Close),
            (Self::Join(form), _) => {
                let destination = form.handle_key(key)?.map(Box::new);
                destination.map(Effect::Dial).map(FormAction::Perform)
            }
            (Self::Name(form), Key::Enter) if form.is_second_player => {
                Some(FormAction::RenameSecondPlayer(form.submit()?))
            }
            (Self::Name(form), Key::Enter) => form.submit()?.map(FormAction::Rename),
            (Self::Name(form), _) => {
                form.edit(key)?;
                None
            }
            (Self::NewRoom(form), Key::Enter) => {
                let (room, options) = form.submit()?;
                Some(FormAction::MakeRoom(room, options))
            }
            (Self::NewRoom(form), _) => form.edit(key).map(FormAction::Tell),
            (_, Key::Char('q' | 'm' | 't')) => Some(FormAction::Close),
            (Self::Matches(page), key) => {
                page.handle_key(key);
                None
            }
            (Self::Standings(page), key) => {
                let query = page.handle_key(key);
                query.map(Effect::ListStandings).map(FormAction::Perform)
            }
        })
    }
}
