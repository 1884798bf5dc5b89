//! The modes. Each is one file that implements [`ModeRules`], and a line in [`rules_for`] that ties
//! it to its name in [`Mode`]. Battlesnake's games implement it too, but no room can have them.

pub mod battlesnake;
mod classic;
mod feast;
pub(super) mod party;
pub(super) mod royale;
mod rules;
mod speed;
mod stone;
mod trail;

use snake_protocol::{Invalid, Mode};

pub use rules::{ModeRules, Rings};

/// A mode's rules, in the state in which a game starts.
pub fn rules_for(mode: &Mode) -> Result<Box<dyn ModeRules>, Invalid> {
    match mode {
        Mode::Classic => Ok(Box::new(classic::Classic)),
        Mode::Speed => Ok(Box::new(speed::Speed)),
        Mode::Stone => Ok(Box::new(stone::Stone)),
        Mode::Royale => Ok(Box::new(royale::Royale::default())),
        Mode::Feast => Ok(Box::new(feast::Feast)),
        Mode::Trail => Ok(Box::new(trail::Trail::default())),
        Mode::Party => Ok(Box::new(party::Party)),
        Mode::Unknown(name) => Err(Invalid(format!(
            "the server has no mode called {name}; ask its host to upgrade"
        ))),
    }
}
