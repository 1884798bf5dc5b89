//! What differs from one viewer's screens to another's.

use super::text::Hint;
use crate::{key::Keymap, theme::Look};

#[derive(Clone, Copy)]
pub struct ViewOptions {
    pub look: &'static Look,
    pub keymap: Keymap,
    /// Whether leaving a game goes to a menu, rather than ending the program.
    pub has_menu: bool,
}

impl ViewOptions {
    pub(super) fn leave_key(self) -> &'static str {
        self.keymap.hint("q", "Esc")
    }

    pub(super) fn leave_hint(self) -> Hint<'static> {
        let action = if self.has_menu { "menu" } else { "quit" };
        (self.leave_key(), action)
    }

    pub(super) fn respawn_hint(self) -> Hint<'static> {
        (self.keymap.hint("r", "Enter"), "play again")
    }
}
