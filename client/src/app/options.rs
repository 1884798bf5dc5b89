//! What was chosen before the app started. It outranks what the menu has remembered.

use snake_protocol::{Colour, Name, RoomOptions};

use super::{
    appearance::{Appearance, Theme},
    invitation::Invitation,
    preferences::Preferences,
};
use crate::input::key::Keymap;

#[derive(Default)]
pub struct AppOptions {
    pub theme: Option<Theme>,
    /// The best that the terminal can show, for a player who has never chosen.
    pub default_theme: Theme,
    pub no_motion: bool,
    pub keymap: Keymap,
    pub room: RoomOptions,
    /// The program ends with the first run.
    pub once: bool,
    pub colour: Option<Colour>,
    /// A server that nobody else could join has no invitation.
    pub invitation: Option<Invitation>,
    pub second_player: Option<Name>,
    /// A visitor over SSH cannot host, or join another server.
    pub can_change_server: bool,
}

impl AppOptions {
    pub fn appearance(&self, remembered: &Preferences) -> Appearance {
        let chosen = self.theme.or(remembered.theme);
        Appearance {
            theme: chosen.unwrap_or(self.default_theme),
            has_motion: !self.no_motion && remembered.motion.unwrap_or(true),
        }
    }
}
