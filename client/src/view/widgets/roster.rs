//! The players in a lobby, with their points of today and of the last 30 days, and in that order.

use std::collections::{HashMap, HashSet};

use ratatui::{
    layout::{Constraint, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::{Name, PlayerInfo, Standing};

use super::{
    marks::badge,
    table::{Row, Table, and_more, keep_best, number},
    wall_table,
};
use crate::{
    link::snapshot::Snapshot,
    view::{
        look::Look,
        terminal::canvas::{Canvas, take_rows},
        theme,
    },
};

/// A player's line is this wide when it says least, and when it says all.
pub const MIN_WIDTH: u16 = 20;
const FULL_WIDTH: u16 = 38;
const MAX_WIDTH: u16 = 46;

struct Entry<'a> {
    name: &'a Name,
    /// Someone who has played in these 30 days may have no seat now.
    player: Option<&'a PlayerInfo>,
    today: Option<&'a Standing>,
    month: Option<&'a Standing>,
}

/// Each team is together. Those without a seat are there only as far as `room_for` allows.
fn entries(snapshot: &Snapshot, room_for: usize) -> Vec<Entry<'_>> {
    let today = by_name(&snapshot.today.standings);
    let month = by_name(&snapshot.today.month);
    let seated = snapshot
        .players
        .iter()
        .map(|player| (&player.name, Some(player)));
    let ranked = snapshot.today.standings.iter().chain(&snapshot.today.month);
    let mut listed = HashSet::new();
    let mut entries = Vec::new();
    for (name, player) in seated.chain(ranked.map(|row| (&row.name, None))) {
        let key = name.key();
        if (player.is_some() || entries.len() < room_for) && listed.insert(key.clone()) {
            entries.push(Entry {
                name,
                player,
                today: today.get(&key).copied(),
                month: month.get(&key).copied(),
            });
        }
    }

    let has_teams = snapshot.players.iter().any(|player| player.team.is_some());
    let rank = |standing: Option<&Standing>| standing.map_or(u32::MAX, |row| row.rank);
    entries.sort_by_key(|entry| {
        let team = entry.player.and_then(|player| player.team);
        (
            has_teams && team.is_none(),
            team,
            rank(entry.today),
            rank(entry.month),
        )
    });
    entries
}

fn by_name(standings: &[Standing]) -> HashMap<String, &Standing> {
    standings.iter().map(|row| (row.name.key(), row)).collect()
}

/// The first row is for the headings, which `title` shares.
pub fn draw(canvas: &mut Canvas, mut area: Rect, snapshot: &Snapshot, title: &str) {
    let headings = take_rows(&mut area, 1);
    let height = usize::from(area.height).max(1);
    let most_columns = usize::from(area.width / MIN_WIDTH).max(1);
    let columns = snapshot
        .players
        .len()
        .div_ceil(height)
        .clamp(1, most_columns);
    let width = (area.width / columns as u16).min(MAX_WIDTH);

    let places = height * columns;
    let mut entries = entries(snapshot, places);
    // The count of those who are left out takes a place.
    let limit = places - usize::from(entries.len() > places);
    let is_you = |entry: &Entry| entry.player.is_some_and(|one| snapshot.is_you(one.id));
    let hidden = keep_best(&mut entries, limit, is_you);
    let is_full = width >= FULL_WIDTH;
    let has_points = width >= MAX_WIDTH - 1 && !snapshot.today.month.is_empty();
    let row_of = |entry: &Entry| {
        let mut row = row(entry, snapshot, canvas.look);
        row.cells.push(state(entry, snapshot, is_full));
        row.cells
            .extend(points(entry).into_iter().filter(|_| has_points));
        row
    };
    let table = Table {
        title: "",
        headings: if has_points {
            vec!["", "today", " 30 days"]
        } else {
            vec![""]
        },
        rows: entries.iter().map(row_of).collect(),
    };
    let mut lines = table.lines_of_width(width.saturating_sub(1));
    lines.extend(and_more(hidden));
    canvas.draw_line(headings, &lines[0]);
    canvas.draw_line(headings, &title.to_owned().fg(theme::MUTED).into());
    for (index, column) in (0..).zip(lines[1..].chunks(height)) {
        let x = area.x + index * width;
        canvas.draw_lines(Rect { x, width, ..area }, column);
    }
}

pub fn draw_on_wall(canvas: &mut Canvas, area: Rect, snapshot: &Snapshot) {
    let has_points = !snapshot.today.month.is_empty();
    let row_of = |entry: &Entry| {
        let mut row = row(entry, snapshot, canvas.look);
        row.cells
            .extend(points(entry).into_iter().filter(|_| has_points));
        row.note = entry.player.map(|_| state(entry, snapshot, true));
        if !entry.player.is_some_and(|player| player.ready) {
            row.style = row.style.fg(theme::MUTED);
        }
        row
    };
    let table_for = |room_for| Table {
        title: "",
        headings: if has_points {
            vec!["today", "30 days"]
        } else {
            Vec::new()
        },
        rows: entries(snapshot, room_for).iter().map(row_of).collect(),
    };
    let table = table_for(wall_table::capacity(&table_for(usize::MAX), area));
    if table.rows.len() <= wall_table::capacity(&table, area) {
        return wall_table::draw_in_columns(canvas, area, &table);
    }
    // Everyone looks for their own name, so small letters are better than leaving some out.
    let columns = table.rows.len().div_ceil(area.height.max(1).into()) as u16;
    let width = Constraint::Length(MAX_WIDTH.saturating_mul(columns));
    draw(canvas, area.centered_horizontally(width), snapshot, "");
}

/// This is a row that has no cells yet.
fn row(entry: &Entry, snapshot: &Snapshot, look: &Look) -> Row {
    let Some(player) = entry.player else {
        return Row {
            name: entry.name.to_string().into(),
            style: Style::new().fg(theme::MUTED),
            ..Row::default()
        };
    };
    let (pointer, style) = if snapshot.is_you(player.id) {
        ('>', Style::new().bold())
    } else {
        (' ', Style::new())
    };
    Row {
        mark: badge(pointer, player.team, player.colour, look) + Span::raw(" "),
        colour: Some(player.colour),
        name: Span::styled(player.name.to_string(), style),
        ..Row::default()
    }
}

fn points(entry: &Entry) -> [Line<'static>; 2] {
    [entry.today, entry.month]
        .map(|standing| standing.map_or(Line::default(), |one| number(one.points)))
}

/// Whether a player is ready, and where there is room, what else they are.
fn state(entry: &Entry, snapshot: &Snapshot, is_full: bool) -> Line<'static> {
    let Some(player) = entry.player else {
        return Line::default();
    };
    let role = is_full.then(|| format!("{:5}", role(player, snapshot)));
    status(player) + role.unwrap_or_default().fg(theme::MUTED)
}

fn status(player: &PlayerInfo) -> Span<'static> {
    if player.away {
        " away  ".fg(theme::AMBER)
    } else if player.ready {
        " ready ".fg(theme::ACCENT).bold()
    } else {
        "       ".into()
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
