//! What differs from one viewer's screens to another's.

use std::time::Duration;

use super::{canvas::Canvas, smooth::Timing, text::Hint};
use crate::{
    key::Keymap,
    theme::{Appearance, Look},
};

#[derive(Clone, Copy)]
pub struct ViewOptions {
    pub look: &'static Look,
    pub timing: Timing,
    pub keymap: Keymap,
    /// Whether leaving a game goes to a menu, rather than ending the program.
    pub has_menu: bool,
    pub shows_ping: bool,
}

/// Gives a canvas the paper that the theme needs, and returns how to draw on it.
pub fn prepare(
    canvas: &mut Canvas,
    appearance: Appearance,
    since_tick: Duration,
) -> (&'static Look, Timing) {
    let look = appearance.theme.look(canvas.colours);
    canvas.has_paper = look.is_smooth;
    let timing = match (appearance.has_motion, canvas.draws_between_ticks) {
        (false, _) => Timing::Still,
        (true, false) => Timing::OnceATick,
        (true, true) => Timing::SinceTick(since_tick),
    };
    (look, timing)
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
