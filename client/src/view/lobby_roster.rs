//! The players in a lobby, in the order of tonight's standings and with their points.

use std::collections::HashMap;

use ratatui::{
    layout::{Constraint, Rect},
    style::{Style, Styled, Stylize},
    text::{Line, Span},
};
use snake_protocol::{PlayerInfo, Standing};

use super::{
    canvas::Canvas,
    sidebar::abbreviate,
    text::{badge, fit, team_digit},
    wall::{WallRow, WallTable},
};
use crate::{snapshot::Snapshot, theme};

/// That of a player's line when it says least, and when it says all.
pub const MIN_WIDTH: u16 = 20;
const FULL_WIDTH: u16 = 40;

enum Entry<'a> {
    Seated(&'a PlayerInfo, Option<&'a Standing>),
    /// They have played tonight, and have no seat now.
    Absent(&'a Standing),
}

impl Entry<'_> {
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
    let rows = usize::from(area.height).max(1);
    let most_columns = usize::from(area.width / MIN_WIDTH).max(1);
    let columns = snapshot.players.len().div_ceil(rows).clamp(1, most_columns);
    let width = area.width / columns as u16;

    let entries = entries(snapshot, rows * columns);
    let mut lines: Vec<Line> = entries
        .iter()
        .map(|one| line(one, snapshot, width, canvas.has_paper))
        .collect();
    if lines.len() > rows * columns {
        let hidden = lines.len() - (rows * columns - 1);
        lines.truncate(rows * columns - 1);
        lines.push(format!("and {hidden} more").fg(theme::MUTED).into());
    }
    for (index, column) in (0..).zip(lines.chunks(rows)) {
        let x = area.x + index * width;
        canvas.draw_lines(Rect { x, width, ..area }, column);
    }
}

pub fn draw_on_wall(canvas: &mut Canvas, area: Rect, snapshot: &Snapshot) {
    let has_points = !snapshot.tonight.standings.is_empty();
    let headings: &[&str] = if has_points { &["tonight"] } else { &[] };
    let row = |entry: &Entry| {
        let points = entry.standing().map_or(0, |row| row.points);
        let numbers = vec![points; headings.len()];
        match entry {
            Entry::Seated(player, _) => WallRow {
                colour: Some(player.colour),
                name: player.name.to_string(),
                note: Some(status(player) + role(player, snapshot).fg(theme::MUTED)),
                numbers,
                is_dimmed: !player.ready,
            },
            Entry::Absent(standing) => WallRow {
                colour: None,
                name: standing.name.to_string(),
                note: None,
                numbers,
                is_dimmed: true,
            },
        }
    };
    let table_for = |room_for| WallTable {
        headings,
        rows: entries(snapshot, room_for).iter().map(row).collect(),
    };
    let table = table_for(table_for(usize::MAX).capacity(area));
    if table.rows.len() <= table.capacity(area) {
        return table.draw_in_columns(canvas, area);
    }
    // Everyone looks for their own name, so small letters are better than leaving some out.
    let columns = table.rows.len().div_ceil(area.height.max(1).into()) as u16;
    let width = Constraint::Length((FULL_WIDTH + 6).saturating_mul(columns));
    draw(canvas, area.centered_horizontally(width), snapshot);
}

fn line(entry: &Entry, snapshot: &Snapshot, width: u16, is_smooth: bool) -> Line<'static> {
    let is_full = width >= FULL_WIDTH;
    let points = entry.standing().map(|row| row.points);
    let detail = match (entry, points) {
        (_, Some(points)) if is_full => format!("{points:>3} pts  ").into(),
        (_, Some(points)) => format!("{points:>3} ").into(),
        _ if !snapshot.tonight.standings.is_empty() => {
            " ".repeat(if is_full { 9 } else { 4 }).into()
        }
        (Entry::Seated(player, _), _) if is_full => format!("{:9}", player.colour).fg(theme::MUTED),
        _ => Span::default(),
    };
    let name_columns = if is_full {
        16
    } else {
        usize::from(width).saturating_sub(11 + detail.width())
    };
    let player = match entry {
        Entry::Seated(player, _) => player,
        Entry::Absent(standing) => {
            let name = fit(standing.name.as_str(), name_columns);
            return (Span::raw(format!("   {name} ")) + detail).fg(theme::MUTED);
        }
    };

    let (pointer, style) = if snapshot.is_you(player.id) {
        ('>', Style::new().bold())
    } else {
        (' ', Style::new())
    };
    let crown = if player.owner && !is_full { "*" } else { " " };
    let name = abbreviate(player, snapshot, name_columns);
    let role = if is_full { role(player, snapshot) } else { "" };
    badge([pointer, team_digit(player.team)], player.colour, is_smooth)
        + crown.fg(theme::AMBER)
        + format!("{name} ").set_style(style)
        + detail
        + status(player)
        + role.fg(theme::MUTED)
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
