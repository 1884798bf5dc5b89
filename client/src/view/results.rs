//! Tables of how a match stands, and of how one ended.

use ratatui::{
    layout::Rect,
    style::{Style, Styled, Stylize},
    text::Line,
};
use snake_protocol::{Colour, Name, PlayerResult, limits::NAME_COLUMNS};

use super::{
    sidebar::top_players,
    text::{badge, fit, swatch, team_digit},
};
use crate::{
    app::scoreboard,
    snapshot::Snapshot,
    theme::{self, Look, shade},
};

/// With a title and a last line, these still fit on the default board.
const MAX_IN_RACE: usize = 12;
pub const TABLE_WIDTH: u16 = 45;
/// Past this, wins are given only as a number.
const MAX_BOXES: u16 = 7;

/// Each side's wins, as boxes still to be filled. Empty in a room without matches.
pub fn race(snapshot: &Snapshot, look: &Look) -> Vec<Line<'static>> {
    let Some(status) = &snapshot.match_status else {
        return Vec::new();
    };
    let players = scoreboard::players(snapshot);
    let teams = scoreboard::teams(&players, snapshot);
    let has_points = players.iter().any(|row| row.player.points > 0);
    let line_for = |name: &str, colour, wins, points: u32, fruit: u32, style: Style| {
        let mut line = badge([' '; 2], colour, look.is_smooth)
            + format!(" {} ", fit(name, 12)).set_style(style);
        line.extend(progress(wins, status.first_to, colour, look));
        if has_points {
            line.push_span(format!(" {points:>3} pts"));
        }
        if snapshot.is_timed() {
            line.push_span(format!(" ate {fruit:<3}").fg(theme::MUTED));
        }
        line
    };

    let mut lines = vec![Line::default()];
    for team in &teams {
        let name = team.team.to_string();
        lines.push(line_for(
            &name,
            team.team.colour(),
            team.wins,
            team.points,
            team.round_fruit,
            Style::new(),
        ));
    }
    if teams.is_empty() {
        for row in top_players(players, snapshot, MAX_IN_RACE) {
            let player = row.player;
            let mut style = Style::new();
            if snapshot.is_you(player.id) {
                style = if look.is_smooth {
                    style.bold().bg(theme::SELECTION)
                } else {
                    style.bold().reversed()
                };
            }
            let fruit = row.tally.round_fruit;
            lines.push(line_for(
                player.name.as_str(),
                player.colour,
                player.wins,
                player.points,
                fruit,
                style,
            ));
        }
    }
    lines.push(Line::default());
    lines
}

fn progress(wins: u32, first_to: u16, colour: Colour, look: &Look) -> Line<'static> {
    if first_to > MAX_BOXES {
        return format!("{wins:>2} of {first_to}").into();
    }
    let one_box = |index: u16| match (u32::from(index) < wins, look.is_smooth) {
        (true, true) => " ●".fg(shade(colour)),
        (false, true) => " ○".fg(theme::MUTED),
        (true, false) => swatch("[*]", colour),
        (false, false) => "[ ]".fg(theme::MUTED),
    };
    (0..first_to).map(one_box).collect()
}

/// A heading and the players, to fit an area. Names are cut if it is narrower than [`TABLE_WIDTH`].
/// Your own row is kept, whatever your place.
pub fn table(
    results: &[PlayerResult],
    you: Option<&Name>,
    area: Rect,
    is_smooth: bool,
) -> Vec<Line<'static>> {
    let name_columns = NAME_COLUMNS.saturating_sub(TABLE_WIDTH.saturating_sub(area.width).into());
    let heading = format!("{:1$} wins kills fruit  pts", "", name_columns + 7);
    let mut lines = vec![Line::from(heading).fg(theme::MUTED)];
    for player in results {
        let (place_colour, style) = if player.champion {
            (theme::AMBER, Style::new().bold())
        } else {
            (theme::MUTED, Style::new())
        };
        let name = fit(player.name.as_str(), name_columns);
        let PlayerResult {
            place,
            wins,
            points,
            kills,
            fruit,
            ..
        } = player;
        let mut line = Line::from(format!("{place:>3} ").set_style(style).fg(place_colour));
        let digit = team_digit(player.team);
        let label = if is_smooth {
            [' ', digit]
        } else {
            [digit, ' ']
        };
        line.extend(badge(label, player.colour, is_smooth));
        line.push_span(format!(" {name}{wins:>5}{kills:>6}{fruit:>6}{points:>5}").set_style(style));
        lines.push(line);
    }
    let max_lines = usize::from(area.height);
    if lines.len() > max_lines && max_lines > 1 {
        let hidden = lines.len() - (max_lines - 1);
        let your_index = results.iter().position(|one| Some(&one.name) == you);
        // The heading comes before the first row, and the count of the rest after the last.
        if let Some(index) = your_index.filter(|index| index + 1 >= max_lines - 1 && max_lines > 3)
        {
            lines.swap(index + 1, max_lines - 2);
        }
        lines.truncate(max_lines - 1);
        lines.push(format!("and {hidden} more").fg(theme::MUTED).into());
    }
    lines
}
