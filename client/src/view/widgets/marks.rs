//! The small marks that are shapes in `smooth` and ASCII in every other theme. Screens use these,
//! and so need not ask which theme is on.

use ratatui::{
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::{Colour, Team};

use crate::{
    app::game::scoreboard::PlayerRow,
    view::{
        look::Look,
        theme::{self, shade},
    },
};

/// A patch of a player's colour. Names are not written in it, since some would be lost on white.
pub fn swatch(text: impl Into<String>, colour: Colour) -> Span<'static> {
    let patch = text.into().bg(shade(colour));
    // A blank one needs no ink, which saves the terminal a change of colour.
    if patch.content.trim().is_empty() {
        return patch;
    }
    patch.fg(theme::ink_on(colour))
}

/// A team's digit goes on its swatch, so that teams can be told apart without their colours.
pub fn team_digit(team: Option<Team>) -> char {
    let digit = team.and_then(|team| char::from_digit(team.0.into(), 10));
    digit.unwrap_or(' ')
}

/// Two characters in a player's colour. In `smooth` they are a snake, with eyes if it has no team.
pub fn badge(pointer: char, team: Option<Team>, colour: Colour, look: &Look) -> Line<'static> {
    let digit = team_digit(team);
    if !look.is_smooth {
        return swatch(format!("{pointer}{digit}"), colour).into();
    }
    let [_, _, darkest] = theme::darkening_shades(colour);
    let face = team.map_or(':', |_| digit);
    pointer.fg(theme::WHITE).bg(darkest) + swatch(face, colour).bold()
}

/// What starts a player's row beside the board. Only `smooth` shows a place.
pub fn row_start(
    row: &PlayerRow,
    is_you: bool,
    place: Option<usize>,
    look: &Look,
) -> Line<'static> {
    let colour = row.player.colour;
    if !look.is_smooth {
        return swatch(if is_you { ">" } else { " " }, colour).into();
    }
    let place = place.map(|place| format!("{:3}", format!("{place:>2}")));
    let dot = if row.score.is_some() { "● " } else { "○ " };
    place.unwrap_or_default().fg(theme::MUTED) + dot.fg(shade(colour))
}

/// The style of your own name in a list.
pub fn yours(look: &Look) -> Style {
    if look.is_smooth {
        Style::new().bold().bg(theme::SELECTION)
    } else {
        Style::new().bold().reversed()
    }
}

/// A box for each round that has to be won.
pub fn wins(wins: u32, first_to: u16, colour: Colour, look: &Look) -> Line<'static> {
    let one_box = |index: u16| match (u32::from(index) < wins, look.is_smooth) {
        (true, true) => " ●".fg(shade(colour)),
        (false, true) => " ○".fg(theme::MUTED),
        (true, false) => swatch("[*]", colour),
        (false, false) => "[ ]".fg(theme::MUTED),
    };
    (0..first_to).map(one_box).collect()
}

/// A pip for each level of bot that has been beaten, and one for each that is left.
pub fn levels(beaten: usize, left: usize, look: &Look) -> String {
    let [full, empty] = if look.is_smooth {
        ["●", "○"]
    } else {
        ["*", "."]
    };
    full.repeat(beaten) + &empty.repeat(left)
}

pub fn bar(length: usize, look: &Look) -> String {
    if look.is_smooth { "━" } else { "=" }.repeat(length)
}

/// A bar that shows how much of its width is done.
pub fn progress(done: usize, width: usize, look: &Look) -> String {
    if look.is_smooth {
        format!("{}●{}", bar(done, look), "─".repeat(width - done))
    } else {
        format!("[{:width$}]", bar(done, look))
    }
}

/// A player's name in their colour. Only on dark paper can the letters themselves have it.
pub fn name(text: &str, colour: Colour, look: &Look) -> Span<'static> {
    if look.is_smooth {
        text.to_owned().fg(shade(colour)).bold()
    } else {
        swatch(text, colour)
    }
}
