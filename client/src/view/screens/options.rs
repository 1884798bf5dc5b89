//! What differs from one viewer's screens to another's.

use std::time::Duration;

use crate::{
    app::appearance::Appearance,
    input::key::Keymap,
    view::{board::pixels::Timing, look::Look, terminal::canvas::Canvas, widgets::text::Hint},
};

#[derive(Clone, Copy)]
pub struct ViewOptions {
    pub timing: Timing,
    /// Your own snake moves on at other moments than the rest.
    pub your_timing: Timing,
    pub keymap: Keymap,
    /// Whether leaving a game goes to a menu, rather than ending the program.
    pub has_menu: bool,
    pub shows_ping: bool,
}

/// Gives a canvas the theme's look, and returns the time that its picture is to show.
pub fn prepare(canvas: &mut Canvas, appearance: Appearance, since_tick: Duration) -> Timing {
    canvas.look = Look::of(appearance.theme, canvas.colours);
    match (appearance.has_motion, canvas.draws_between_ticks) {
        (false, _) => Timing::Still,
        (true, false) => Timing::OnceATick,
        (true, true) => Timing::SinceTick(since_tick),
    }
}

impl ViewOptions {
    pub fn leave_key(self) -> &'static str {
        self.keymap.hint("q", "Esc")
    }

    pub fn leave_hint(self) -> Hint<'static> {
        let action = if self.has_menu { "menu" } else { "quit" };
        (self.leave_key(), action)
    }

    pub fn respawn_hint(self) -> Hint<'static> {
        (self.keymap.hint("r", "Enter"), "play again")
    }
}
