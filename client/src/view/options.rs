//! What differs from one viewer's screens to another's.

use ratatui::{style::Stylize, text::Span};

use super::text::Hint;
use crate::{
    key::Keymap,
    theme::{self, Look},
};

#[derive(Clone, Copy)]
pub struct ViewOptions {
    pub look: &'static Look,
    pub keymap: Keymap,
    /// Whether leaving a game goes to a menu, rather than ending the program.
    pub has_menu: bool,
    /// None offline.
    pub is_encrypted: Option<bool>,
}

impl ViewOptions {
    pub(super) fn encryption(self) -> Option<Span<'static>> {
        Some(if self.is_encrypted? {
            "encrypted".fg(theme::MUTED)
        } else {
            "not encrypted".fg(theme::AMBER)
        })
    }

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
