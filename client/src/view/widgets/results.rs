//! The table of how a match ended.

use ratatui::{
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::{Name, PlayerResult, limits::NAME_COLUMNS};

use super::{
    marks::badge,
    table::{Row, Table, and_more, keep_best, number, place},
};
use crate::view::{look::Look, theme};

pub const WIDTH: u16 = 33;

/// A heading and the players, to fit an area. Your own row is kept, whatever your place.
pub fn lines(
    results: &[PlayerResult],
    you: Option<&Name>,
    area: Rect,
    look: &Look,
) -> Vec<Line<'static>> {
    let mut shown = Vec::from_iter(results);
    let rows = usize::from(area.height).saturating_sub(1);
    // The count of those who are left out takes a row.
    let limit = rows - usize::from(shown.len() > rows && rows > 0);
    let hidden = keep_best(&mut shown, limit, |one| Some(&one.name) == you);
    let table = table(shown, look);
    let mut lines =
        table.lines(NAME_COLUMNS.saturating_sub(WIDTH.saturating_sub(area.width).into()));
    lines.extend(and_more(hidden));
    lines
}

pub fn table<'a>(results: impl IntoIterator<Item = &'a PlayerResult>, look: &Look) -> Table {
    Table {
        title: "",
        headings: vec![" wins", "  pts"],
        rows: results.into_iter().map(|one| row(one, look)).collect(),
    }
}

fn row(player: &PlayerResult, look: &Look) -> Row {
    let mut mark = Line::from(place(player.place, player.champion));
    mark.extend(badge(' ', player.team, player.colour, look) + Span::raw(" "));
    let (note, style) = if player.champion {
        ("champion", Style::new().bold())
    } else {
        ("", Style::new())
    };
    Row {
        mark,
        colour: Some(player.colour),
        name: player.name.to_string().into(),
        cells: vec![number(player.wins), number(player.points)],
        note: Some(note.fg(theme::AMBER).into()),
        style,
    }
}
