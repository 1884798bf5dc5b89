//! The boxes that a player opens: the help, the question before leaving, and the owner's menus.

use ratatui::{style::Stylize, text::Line};

use super::{
    list::action_row,
    options::ViewOptions,
    panel::Panel,
    text::{Hint, fit, hint_line},
};
use crate::{
    app::dialog::{Dialog, DialogMenu},
    theme,
};

const ITEM_WIDTH: usize = 27;
/// A menu's border, title and hints.
const OTHER_ROWS: u16 = 4;

pub fn panel(dialog: &Dialog, is_solo: bool, options: ViewOptions, window_height: u16) -> Panel {
    match dialog {
        Dialog::Help => help(options),
        Dialog::ConfirmLeaving => {
            let leave = (options.keymap.hint("y", "Enter"), "leave");
            let consequence = if is_solo {
                "That will end it"
            } else {
                "Your wins will wait for you"
            };
            let lines = [consequence.into(), hint_line(&[leave, ("n", "stay")])];
            Panel::new(theme::AMBER, "Leave the match?", lines)
        }
        Dialog::Menu(list) => menu(list, window_height),
    }
}

fn menu(menu: &DialogMenu, window_height: u16) -> Panel {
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
fn help(options: ViewOptions) -> Panel {
    let keymap = options.keymap;
    let steer = format!("steer, as do {} and hjkl", keymap.letters());
    let mut lines = Vec::new();
    for (key, action) in [
        ("arrows", steer.as_str()),
        (keymap.hint("r", "Enter"), "play again; restart if solo"),
        (keymap.hint("p", ""), "pause a solo game or match"),
        (keymap.hint("o", ""), "the owner's controls"),
        (keymap.hint("t", ""), "chat; the arrows still steer"),
        (keymap.hint("m", ""), "hide the chat"),
        ("Tab", "follow the next snake"),
        (keymap.hint("z", ""), "show the whole board small"),
        (options.leave_key(), "leave the game"),
        ("Ctrl-L", "draw the screen again"),
        ("Ctrl-C", "quit"),
    ] {
        if !key.is_empty() {
            lines.push(help_line((key, action)));
        }
    }
    for rule in [
        "",
        "Eat fruit to grow.",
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
