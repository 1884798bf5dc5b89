//! Tables of standings.

use ratatui::text::Line;
use snake_protocol::{Name, PlayerResult, Standing, Tonight, limits::NAME_COLUMNS};

use super::table::{Row, Table, keep_best, number, place};
use crate::view::theme;

pub const TONIGHT_WIDTH: u16 = 30;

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

/// A heading and the best of tonight, in at most this many lines. You are always among them.
pub fn tonight(tonight: &Tonight, you: Option<&Name>, max_lines: usize) -> Vec<Line<'static>> {
    let is_you = |one: &&Standing| you.is_some_and(|you| you.key() == one.name.key());
    let mut shown = Vec::from_iter(&tonight.standings);
    keep_best(&mut shown, max_lines.saturating_sub(1), is_you);
    let mut rows = Vec::new();
    for one in shown {
        let mut row = row(one, &[one.points, one.won]);
        if is_you(&one) {
            row.style = row.style.bold();
        }
        rows.push(row);
    }
    let table = Table {
        title: "tonight",
        headings: vec!["  pts", "  won"],
        rows,
    };
    table.lines(NAME_COLUMNS)
}

/// Players of the last match have their colours, and only the leaders are bright.
pub fn tonight_for_wall(tonight: &Tonight, results: &[PlayerResult]) -> Table {
    let mut rows = Vec::new();
    for one in &tonight.standings {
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
        headings: vec!["tonight"],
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
