//! The players in a lobby, in the order of tonight's standings and with their points.

use std::collections::HashMap;

use ratatui::{
    layout::{Constraint, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::{PlayerInfo, Standing, limits::NAME_COLUMNS};

use super::{
    marks::badge,
    table::{Row, Table, and_more, keep_best, number},
    wall_table,
};
use crate::{
    link::snapshot::Snapshot,
    view::{look::Look, terminal::canvas::Canvas, theme},
};

/// A player's line is this wide when it says least, and when it says all.
pub const MIN_WIDTH: u16 = 20;
const FULL_WIDTH: u16 = 40;

enum Entry<'a> {
    Seated(&'a PlayerInfo, Option<&'a Standing>),
    /// They have played tonight, and have no seat now.
    Absent(&'a Standing),
}

impl Entry<'_> {
    fn player(&self) -> Option<&PlayerInfo> {
        match self {
            Self::Seated(player, _) => Some(player),
            Self::Absent(_) => None,
        }
    }

    fn standing(&self) -> Option<&Standing> {
        match self {
            Self::Seated(_, standing) => *standing,
            Self::Absent(standing) => Some(standing),
        }
    }
}

/// Each team is together. Those without a seat are there only as far as `room_for` allows.
fn entries(snapshot: &Snapshot, room_for: usize) -> Vec<Entry<'_>> {
    let standings = &snapshot.tonight.standings;
    let mut by_name: HashMap<_, _> = standings.iter().map(|row| (row.name.key(), row)).collect();
    let mut entries = Vec::new();
    for player in snapshot.players.iter() {
        entries.push(Entry::Seated(player, by_name.remove(&player.name.key())));
    }
    let absent = standings
        .iter()
        .filter(|row| by_name.contains_key(&row.name.key()));
    let spare = room_for.saturating_sub(entries.len());
    entries.extend(absent.take(spare).map(Entry::Absent));

    let has_teams = snapshot.players.iter().any(|player| player.team.is_some());
    entries.sort_by_key(|entry| {
        let team = match entry {
            Entry::Seated(player, _) => player.team.map(|team| team.0),
            Entry::Absent(_) => has_teams.then_some(u16::MAX),
        };
        (team, entry.standing().map_or(u32::MAX, |row| row.rank))
    });
    entries
}

pub fn draw(canvas: &mut Canvas, area: Rect, snapshot: &Snapshot) {
    let height = usize::from(area.height).max(1);
    let most_columns = usize::from(area.width / MIN_WIDTH).max(1);
    let columns = snapshot
        .players
        .len()
        .div_ceil(height)
        .clamp(1, most_columns);
    let width = area.width / columns as u16;

    let places = height * columns;
    let mut entries = entries(snapshot, places);
    // The count of those who are left out takes a place.
    let limit = places - usize::from(entries.len() > places);
    let is_you = |entry: &Entry| entry.player().is_some_and(|one| snapshot.is_you(one.id));
    let hidden = keep_best(&mut entries, limit, is_you);
    let is_full = width >= FULL_WIDTH;
    let row_of = |entry: &Entry| Row {
        cells: vec![
            detail(entry, snapshot, is_full).into(),
            state(entry, snapshot, is_full),
        ],
        ..row(entry, snapshot, is_full, canvas.look)
    };
    let table = Table {
        title: "",
        headings: vec![""; 2],
        rows: entries.iter().map(row_of).collect(),
    };
    let mut lines = if is_full {
        table.lines(NAME_COLUMNS)
    } else {
        table.lines_of_width(width.saturating_sub(1))
    };
    lines.extend(and_more(hidden));
    for (index, column) in (0..).zip(lines[1..].chunks(height)) {
        let x = area.x + index * width;
        canvas.draw_lines(Rect { x, width, ..area }, column);
    }
}

pub fn draw_on_wall(canvas: &mut Canvas, area: Rect, snapshot: &Snapshot) {
    let has_points = !snapshot.tonight.standings.is_empty();
    let row_of = |entry: &Entry| {
        let mut row = row(entry, snapshot, true, canvas.look);
        let points = entry.standing().map_or(0, |one| one.points);
        row.cells.extend(has_points.then(|| number(points)));
        row.note = entry.player().map(|_| state(entry, snapshot, true));
        if !entry.player().is_some_and(|player| player.ready) {
            row.style = row.style.fg(theme::MUTED);
        }
        row
    };
    let table_for = |room_for| Table {
        title: "",
        headings: Vec::from_iter(has_points.then_some("tonight")),
        rows: entries(snapshot, room_for).iter().map(row_of).collect(),
    };
    let table = table_for(wall_table::capacity(&table_for(usize::MAX), area));
    if table.rows.len() <= wall_table::capacity(&table, area) {
        return wall_table::draw_in_columns(canvas, area, &table);
    }
    // Everyone looks for their own name, so small letters are better than leaving some out.
    let columns = table.rows.len().div_ceil(area.height.max(1).into()) as u16;
    let width = Constraint::Length((FULL_WIDTH + 6).saturating_mul(columns));
    draw(canvas, area.centered_horizontally(width), snapshot);
}

/// A row that has no cells yet. Where there is no room to say who the owner is, they get a star.
fn row(entry: &Entry, snapshot: &Snapshot, is_full: bool, look: &Look) -> Row {
    let player = match entry {
        Entry::Seated(player, _) => player,
        Entry::Absent(standing) => {
            return Row {
                name: standing.name.to_string().into(),
                style: Style::new().fg(theme::MUTED),
                ..Row::default()
            };
        }
    };
    let (pointer, style) = if snapshot.is_you(player.id) {
        ('>', Style::new().bold())
    } else {
        (' ', Style::new())
    };
    let star = if player.owner && !is_full { "*" } else { " " };
    Row {
        mark: badge(pointer, player.team, player.colour, look) + star.fg(theme::AMBER),
        colour: Some(player.colour),
        name: Span::styled(player.name.to_string(), style),
        ..Row::default()
    }
}

/// A player's points, or before anyone has any, the name of their colour.
fn detail(entry: &Entry, snapshot: &Snapshot, is_full: bool) -> Span<'static> {
    match (entry.standing(), entry.player()) {
        (Some(one), _) if is_full => format!(" {:>3} pts  ", one.points).into(),
        (Some(one), _) => format!(" {:>3} ", one.points).into(),
        (None, Some(player)) if is_full && snapshot.tonight.standings.is_empty() => {
            format!(" {:9}", player.colour).fg(theme::MUTED)
        }
        (None, _) => " ".into(),
    }
}

/// Whether a player is ready, and where there is room, what else they are.
fn state(entry: &Entry, snapshot: &Snapshot, is_full: bool) -> Line<'static> {
    let Some(player) = entry.player() else {
        return Line::default();
    };
    let role = is_full.then(|| format!("{:8}", role(player, snapshot)));
    status(player) + role.unwrap_or_default().fg(theme::MUTED)
}

fn status(player: &PlayerInfo) -> Span<'static> {
    if player.away {
        "away  ".fg(theme::AMBER)
    } else if player.ready {
        "ready ".fg(theme::ACCENT).bold()
    } else {
        "...   ".fg(theme::MUTED)
    }
}

fn role(player: &PlayerInfo, snapshot: &Snapshot) -> &'static str {
    if player.owner && snapshot.has_stand_in() {
        "stand-in"
    } else if player.owner {
        "owner"
    } else if player.bot {
        "bot"
    } else {
        ""
    }
}
