//! A table of players: a mark, a name that takes whatever width is left, and cells that end in line.

use ratatui::{
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::Colour;

use super::text::{cut_name, fit};
use crate::view::theme;

#[derive(Default)]
pub struct Table {
    /// The heading over the names.
    pub title: &'static str,
    /// A column is as wide as its heading, or as its widest cell.
    pub headings: Vec<&'static str>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    /// What comes before the name, such as a place and a badge.
    pub mark: Line<'static>,
    /// A wall screen draws its own mark, in this colour.
    pub colour: Option<Colour>,
    pub name: Span<'static>,
    /// There is a cell for each heading.
    pub cells: Vec<Line<'static>>,
    /// A wall screen puts this beside the name, if there is room.
    pub note: Option<Line<'static>>,
    pub style: Style,
}

impl Table {
    /// The columns that are taken by everything but the names.
    pub fn width_without_names(&self) -> usize {
        self.mark_width() + self.column_widths().iter().sum::<usize>()
    }

    /// The heading and then each row, with names that make them this wide.
    pub fn lines_of_width(&self, width: u16) -> Vec<Line<'static>> {
        self.lines(usize::from(width).saturating_sub(self.width_without_names()))
    }

    /// The heading and then each row, with this many columns for a name.
    pub fn lines(&self, name_width: usize) -> Vec<Line<'static>> {
        let mark_width = self.mark_width();
        let widths = self.column_widths();
        let mut heading = " ".repeat(mark_width) + &fit(self.title, name_width);
        for (text, width) in self.headings.iter().zip(&widths) {
            heading += &format!("{text:>width$}");
        }

        let mut lines = vec![Line::from(heading).fg(theme::MUTED)];
        for row in &self.rows {
            let mut line = Line::default().style(row.style);
            push_aligned(&mut line, &row.mark, mark_width);
            line.push_span(Span::styled(self.cut_name(row, name_width), row.name.style));
            for (cell, &width) in row.cells.iter().zip(&widths) {
                push_aligned(&mut line, cell, width);
            }
            lines.push(line);
        }
        lines
    }

    /// A row's name in exactly this many columns, still told apart from the others.
    pub fn cut_name(&self, row: &Row, columns: usize) -> String {
        let names = self.rows.iter().map(|other| &*other.name.content);
        cut_name(&row.name.content, names, columns)
    }

    pub fn widest_cell(&self, column: usize) -> usize {
        let widths = self.rows.iter().map(|row| row.cells[column].width());
        widths.max().unwrap_or(0)
    }

    fn mark_width(&self) -> usize {
        let widths = self.rows.iter().map(|row| row.mark.width());
        widths.max().unwrap_or(0)
    }

    fn column_widths(&self) -> Vec<usize> {
        let headings = self.headings.iter().enumerate();
        let widths = headings.map(|(column, heading)| heading.len().max(self.widest_cell(column)));
        widths.collect()
    }
}

fn push_aligned(line: &mut Line<'static>, cell: &Line<'static>, width: usize) {
    line.push_span(" ".repeat(width - cell.width()));
    line.extend(cell.spans.iter().cloned());
}

pub fn number(value: impl ToString) -> Line<'static> {
    value.to_string().into()
}

/// A place, as it starts a row. The first stands out.
pub fn place(place: u32, is_first: bool) -> Span<'static> {
    let colour = if is_first { theme::AMBER } else { theme::MUTED };
    format!("{place:>3} ").fg(colour)
}

/// Cuts a list to this length, keeping your own entries whatever their places. Returns how many went.
pub fn keep_best<T>(list: &mut Vec<T>, limit: usize, is_yours: impl Fn(&T) -> bool) -> usize {
    let before = list.len();
    let yours = list.iter().filter(|entry| is_yours(entry)).count();
    let mut places_for_others = limit.saturating_sub(yours);
    list.retain(|entry| {
        let has_place = places_for_others > 0;
        places_for_others -= usize::from(has_place && !is_yours(entry));
        has_place || is_yours(entry)
    });
    list.truncate(limit);
    before - list.len()
}

/// The line that stands for the rows that are left out, if any are.
pub fn and_more(hidden: usize) -> Option<Line<'static>> {
    (hidden > 0).then(|| format!("and {hidden} more").fg(theme::MUTED).into())
}
