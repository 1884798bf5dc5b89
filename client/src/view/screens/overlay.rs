//! The boxes that a player opens: the help, the question before leaving, and the owner's menus.

use ratatui::{style::Stylize, text::Line};
use snake_protocol::MatchState;

use super::options::ViewOptions;
use crate::{
    app::{
        Playing,
        playing::overlay::{Overlay, OverlayMenu},
    },
    link::snapshot::Snapshot,
    view::{
        theme,
        widgets::{
            list::action_row,
            panel::Panel,
            text::{Hint, fit, hint_line},
        },
    },
};

const ITEM_WIDTH: usize = 27;
/// A menu's border, title and hints.
const OTHER_ROWS: u16 = 4;

/// The invitation has no box, since it takes the whole screen.
pub fn panel(
    overlay: &Overlay,
    play: &Playing,
    options: ViewOptions,
    window_height: u16,
) -> Option<Panel> {
    match overlay {
        Overlay::Help => Some(help(play, options)),
        Overlay::Invitation => None,
        Overlay::ConfirmLeaving | Overlay::ConfirmQuitting => Some(confirm_leaving(play, options)),
        Overlay::Menu(list) => Some(menu(list, window_height)),
    }
}

fn confirm_leaving(play: &Playing, options: ViewOptions) -> Panel {
    let snapshot = play.snapshot();
    let is_solo = snapshot.is_some_and(|snapshot| snapshot.solo);
    let is_match = snapshot.is_some_and(|snapshot| snapshot.match_status.is_some());
    let is_playing = snapshot.is_some_and(|now| now.match_state() == Some(MatchState::Playing));
    let [question, consequence] = if play.is_hosting() && is_playing {
        ["Stop hosting?", "The match will wait for 10 minutes"]
    } else if play.is_hosting() {
        ["Stop hosting?", "Leaving ends the game for everyone"]
    } else if !is_match {
        ["Leave the game?", "Both of you will leave"]
    } else if is_solo {
        ["Leave the match?", "That will end it"]
    } else {
        ["Leave the match?", "Your wins will wait for you"]
    };
    let leave = (options.keymap.hint("y", "Enter"), "leave");
    let lines = [consequence.into(), hint_line(&[leave, ("n", "stay")])];
    Panel::new(theme::AMBER, question, lines)
}

fn menu(menu: &OverlayMenu, window_height: u16) -> Panel {
    let rows = usize::from(window_height.saturating_sub(OTHER_ROWS + 2)).max(1);
    let scroll = (menu.selected + 1).saturating_sub(rows);
    let shown = menu.items.iter().enumerate().skip(scroll).take(rows);
    let mut lines: Vec<Line> = shown
        .map(|(index, item)| action_row(&fit(&item.label, ITEM_WIDTH), index == menu.selected))
        .collect();
    lines.push(hint_line(&[("Enter", "choose"), ("Esc", "close")]));
    Panel::new(theme::ACCENT, menu.title, lines)
}

/// It fits a window of 40 columns.
fn help(play: &Playing, options: ViewOptions) -> Panel {
    let keymap = options.keymap;
    let steer = match play.partners() {
        [] => format!("steer, as do {} and hjkl", keymap.letters()),
        _ => format!("steer; player 2 has {}", keymap.letters()),
    };
    let hiding_keys = format!("{}, {}", keymap.hint("m", "-"), keymap.hint("x", "-"));
    let snapshot = play.snapshot();
    let is_shared = snapshot.is_some_and(|now| !now.solo);
    let is_owner = snapshot.is_some_and(Snapshot::you_are_owner);
    let again = if is_shared {
        "play again"
    } else {
        "play again, or restart"
    };
    let mut lines = Vec::new();
    for (applies, key, action) in [
        (true, "arrows", steer.as_str()),
        (true, keymap.hint("r", "Enter"), again),
        (is_owner || !is_shared, keymap.hint("p", ""), "pause"),
        (
            is_owner && is_shared,
            keymap.hint("o", ""),
            "the owner's controls",
        ),
        (
            play.has_chat(),
            keymap.hint("t", ""),
            "chat; the arrows still steer",
        ),
        (play.has_chat(), &hiding_keys, "hide all chat; one person's"),
        (is_shared, keymap.hint("i", ""), "invite others"),
        (true, "Tab", "follow the next snake"),
        (true, keymap.hint("z", ""), "show the whole board small"),
        (true, options.leave_key(), "leave the game"),
        (true, "Ctrl-L", "draw the screen again"),
        (true, "Ctrl-C", "quit"),
    ] {
        if applies && !key.is_empty() {
            lines.push(help_line((key, action)));
        }
    }
    lines.push(Line::default());
    if let Some(Snapshot { mode, is_party, .. }) = snapshot {
        lines.push(format!("{}.", mode.aim()).bold().into());
        lines.extend(is_party.then(|| "Gold gives a fang, for one bite.".into()));
    }
    for rule in [
        "Walls, stones and bodies kill.",
        "Head-on, only a longer snake lives.",
        "While you wait, steer to aim.",
    ] {
        lines.push(rule.into());
    }
    Panel::new(theme::ACCENT, "Keys", lines)
}

pub fn help_line((key, action): Hint) -> Line<'static> {
    format!("{key:>6}  ").bold() + format!("{action:28}").into()
}
