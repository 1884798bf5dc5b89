//! Tables of standings.

use ratatui::{layout::Rect, text::Line};
use snake_protocol::{Name, PlayerResult, Standing, Today};

use super::table::{Row, Table, keep_best, number, place};
use crate::view::theme;

/// The tables of today and of the month are at least this wide.
pub const PERIOD_WIDTH: u16 = 21;

/// Gives the title and the rows of each of a room's tables that has any.
pub fn periods(today: &Today) -> Vec<(&'static str, &[Standing])> {
    let mut periods = vec![
        ("today", &today.standings[..]),
        ("30 days", &today.month[..]),
    ];
    periods.retain(|(_, standings)| !standings.is_empty());
    periods
}

pub fn standings_table(standings: &[Standing]) -> Table {
    let row_of = |one: &Standing| Row {
        mark: format!("{:>4} ", one.rank).into(),
        cells: vec![
            number(one.points),
            number(one.matches),
            number(one.won),
            number(one.rating),
        ],
        ..row(one, &[])
    };
    Table {
        title: "",
        headings: vec![" points", " matches", " won", " rating"],
        rows: standings.iter().map(row_of).collect(),
    }
}

/// A heading and the best of a period, to fit an area. You are always among them.
pub fn lines(
    title: &'static str,
    standings: &[Standing],
    you: Option<&Name>,
    area: Rect,
) -> Vec<Line<'static>> {
    let is_you = |one: &&Standing| you.is_some_and(|you| you.key() == one.name.key());
    let mut shown = Vec::from_iter(standings);
    keep_best(&mut shown, area.height.saturating_sub(1).into(), is_you);
    let mut rows = Vec::new();
    for one in shown {
        let mut row = row(one, &[one.points]);
        if is_you(&one) {
            row.style = row.style.bold();
        }
        rows.push(row);
    }
    let table = Table {
        title,
        headings: vec!["  pts"],
        rows,
    };
    table.lines_of_width(area.width)
}

/// Players of the last match have their colours, and only the leaders are bright.
pub fn for_wall(title: &'static str, standings: &[Standing], results: &[PlayerResult]) -> Table {
    let mut rows = Vec::new();
    for one in standings {
        let mut row = row(one, &[one.points]);
        let player = results
            .iter()
            .find(|player| player.name.key() == one.name.key());
        row.colour = player.map(|player| player.colour);
        if one.rank > 1 {
            row.style = row.style.fg(theme::MUTED);
        }
        rows.push(row);
    }
    Table {
        title: "",
        headings: vec![title],
        rows,
    }
}

fn row(standing: &Standing, numbers: &[u32]) -> Row {
    Row {
        mark: place(standing.rank, standing.rank == 1).into(),
        name: standing.name.to_string().into(),
        cells: numbers.iter().map(number).collect(),
        ..Row::default()
    }
}
