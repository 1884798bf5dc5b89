//! The table of how the game on the screen stands.

use ratatui::{
    style::{Style, Stylize},
    text::{Line, Span},
};
use snake_protocol::FULL_HEALTH;

use super::{
    marks,
    table::{Row, Table, keep_best, number},
};
use crate::{
    app::game::scoreboard::{self, PlayerRow, TeamRow},
    link::snapshot::{Snake, Snapshot},
    view::{look::Look, theme},
};

/// With this much or less, a snake's health is shown in red.
const LOW_HEALTH: u8 = 25;
const HEALTH_BAR_WIDTH: usize = 8;
/// With a title and a last line, this many still fit on the default board.
const MAX_IN_RACE: usize = 12;
const RACE_NAME_WIDTH: usize = 12;
/// Past this, wins are given only as a number.
const MAX_BOXES: u16 = 7;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Figure {
    Score,
    Total,
    Wins,
    RoundFruit,
    Length,
    Health,
    HealthBar,
}

/// A column's heading, and what it holds.
pub type Column = (&'static str, Figure);

pub fn table(columns: &[Column], rows: Vec<Row>) -> Table {
    Table {
        title: "",
        headings: columns.iter().map(|&(heading, _)| heading).collect(),
        rows,
    }
}

pub fn team_row(team: &TeamRow, columns: &[Column]) -> Row {
    let cell = |&(_, figure): &Column| match figure {
        Figure::Wins => number(team.wins),
        Figure::RoundFruit => number(team.round_fruit),
        _ => Line::default(),
    };
    Row {
        colour: Some(team.team.colour()),
        name: team.team.colour().to_string().into(),
        cells: columns.iter().map(cell).collect(),
        ..Row::default()
    }
}

pub fn player_row(row: &PlayerRow, columns: &[Column], snapshot: &Snapshot, look: &Look) -> Row {
    let player = row.player;
    let cell = |&(_, figure): &Column| match figure {
        Figure::Score | Figure::Wins if player.away => "off".fg(theme::MUTED).into(),
        Figure::Score => number(row.latest_score()),
        Figure::Total => number(row.tally.total),
        Figure::Wins if player.team.is_some() => Line::default(),
        Figure::Wins => number(player.wins),
        Figure::RoundFruit => number(row.tally.round_fruit),
        Figure::Length | Figure::Health | Figure::HealthBar => {
            let snake = snapshot.snake(player.id);
            snake.map_or(Line::default(), |snake| condition(figure, snake, look))
        }
    };
    Row {
        colour: Some(player.colour),
        name: player.name.to_string().into(),
        cells: columns.iter().map(cell).collect(),
        style: row
            .score
            .map_or(Style::new().fg(theme::MUTED), |_| Style::new()),
        ..Row::default()
    }
}

fn condition(figure: Figure, snake: &Snake, look: &Look) -> Line<'static> {
    let is_low = snake.health <= LOW_HEALTH;
    let colour = if is_low { theme::RED } else { theme::ACCENT };
    match figure {
        Figure::Health => snake.health.to_string().fg(colour).into(),
        Figure::HealthBar => {
            let full = (HEALTH_BAR_WIDTH * usize::from(snake.health)).div_ceil(FULL_HEALTH.into());
            format!(" {:HEALTH_BAR_WIDTH$}", marks::bar(full, look))
                .fg(colour)
                .into()
        }
        _ => number(snake.body.len()),
    }
}

/// Each side's wins, as boxes still to be filled. A room without matches has no lines.
pub fn race(snapshot: &Snapshot, look: &Look) -> Vec<Line<'static>> {
    let Some(status) = &snapshot.match_status else {
        return Vec::new();
    };
    let mut players = scoreboard::players(snapshot);
    let teams = scoreboard::teams(&players, snapshot);
    let row = |name: String, colour, wins: u32, fruit: u32| {
        let mut progress = match status.first_to {
            first_to @ ..=MAX_BOXES => marks::wins(wins, first_to, colour, look),
            first_to => format!("{wins:>2} of {first_to}").into(),
        };
        progress.extend(
            snapshot
                .is_timed()
                .then(|| format!(" ate {fruit:<3}").fg(theme::MUTED)),
        );
        Row {
            mark: marks::badge(' ', None, colour, look) + Span::raw(" "),
            name: name.into(),
            cells: vec![" ".into(), progress],
            ..Row::default()
        }
    };

    let mut rows = Vec::new();
    for one in &teams {
        let name = one.team.to_string();
        rows.push(row(name, one.team.colour(), one.wins, one.round_fruit));
    }
    keep_best(&mut players, MAX_IN_RACE, |one| {
        snapshot.is_you(one.player.id)
    });
    for PlayerRow { player, tally, .. } in players.iter().filter(|_| teams.is_empty()) {
        let name = player.name.to_string();
        let mut row = row(name, player.colour, player.wins, tally.round_fruit);
        if snapshot.is_you(player.id) {
            row.name.style = marks::yours(look);
        }
        rows.push(row);
    }
    let table = Table {
        title: "",
        headings: vec![""; 2],
        rows,
    };
    let mut lines = table.lines(RACE_NAME_WIDTH);
    lines.push(Line::default());
    lines
}
