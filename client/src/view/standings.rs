//! Tables of standings.

use ratatui::{style::Stylize, text::Line};
use snake_protocol::{Name, Standing, Tonight, limits::NAME_COLUMNS};

use super::text::fit;
use crate::theme;

/// Those that a row of [`standings_table`] takes besides the name.
pub const OTHER_COLUMNS: usize = 31;
pub const TONIGHT_WIDTH: u16 = 30;

/// A heading, and a line for each.
pub fn standings_table(standings: &[Standing], name_columns: usize) -> Vec<String> {
    let mut lines = vec![format!(
        "     {:name_columns$} points matches won rating",
        ""
    )];
    for row in standings {
        let name = fit(row.name.as_str(), name_columns);
        lines.push(format!(
            "{:>4} {name} {:>6} {:>7} {:>3} {:>6}",
            row.rank, row.points, row.matches, row.won, row.rating
        ));
    }
    lines
}

/// A heading and the best, in at most this many lines. You are always among them.
pub fn tonight_table(
    tonight: &Tonight,
    you: Option<&Name>,
    max_lines: usize,
) -> Vec<Line<'static>> {
    let is_you = |row: &Standing| you.is_some_and(|you| you.key() == row.name.key());
    let mut rows: Vec<&Standing> = tonight.standings.iter().collect();
    let limit = max_lines.saturating_sub(1);
    if let Some(yours) = rows.iter().position(|row| is_you(row))
        && (1..=yours).contains(&limit)
    {
        rows.swap(limit - 1, yours);
    }
    let heading = format!("    {:NAME_COLUMNS$}  pts  won", "tonight");
    let mut lines = vec![Line::from(heading).fg(theme::MUTED)];
    for row in rows.into_iter().take(limit) {
        let name = fit(row.name.as_str(), NAME_COLUMNS);
        let rank_colour = if row.rank == 1 {
            theme::AMBER
        } else {
            theme::MUTED
        };
        let line = format!("{:>3} ", row.rank).fg(rank_colour)
            + format!("{name}{:>5}{:>5}", row.points, row.won).into();
        lines.push(if is_you(row) { line.bold() } else { line });
    }
    lines
}
