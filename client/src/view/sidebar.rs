//! Beside the board: the scores, how many are watching, and the news.

use std::fmt::Display;

use ratatui::{
    layout::Rect,
    style::{Style, Styled, Stylize},
    text::{Line, Span},
};
use snake_protocol::{FULL_HEALTH, PlayerInfo};

use super::{
    canvas::Canvas,
    news,
    text::{cut_name, fit, swatch},
};
use crate::{
    app::{
        GameView,
        scoreboard::{self, PlayerRow, TeamRow},
    },
    snapshot::{Snake, Snapshot},
    theme::{self, shade},
};

/// The least that is left for the news when there are many players.
const MIN_NEWS_ROWS: u16 = 6;
/// The heading, the line of counts, and a blank line.
const OTHER_ROWS: u16 = 3;
/// From this width the headings are whole words, and `smooth` numbers the rows.
const ROOMY: u16 = 26;
/// From this width there is room for every column.
const WIDE: u16 = 32;
/// With this much or less, a snake's health is shown in red.
const LOW_HEALTH: u8 = 25;

#[derive(Clone, Copy)]
enum Column {
    Score,
    Total,
    /// The same two, with shorter headings.
    Now,
    All,
    Wins,
    Points,
    RoundFruit,
    Kills,
    Ping,
    Length,
    Health,
    /// It follows the number, and has no heading.
    HealthBar,
}

struct Table<'a> {
    snapshot: &'a Snapshot,
    columns: Vec<Column>,
    marker: Marker,
    name_width: usize,
}

/// What comes before a name. Its value is its width.
#[derive(Clone, Copy)]
enum Marker {
    Swatch = 1,
    Dot = 2,
    RankAndDot = 5,
}

pub fn draw(canvas: &mut Canvas, area: Rect, game: &GameView) {
    let snapshot = &game.snapshot;
    let rows_left_by_news = area.height.saturating_sub(MIN_NEWS_ROWS + OTHER_ROWS);
    let max_players = rows_left_by_news.max(area.height / 2);
    let players = scoreboard::players(snapshot);
    let teams = scoreboard::teams(&players, snapshot);
    let shown = top_players(players, snapshot, max_players.into());

    let table = Table::new(snapshot, area.width, canvas.has_paper);
    let mut lines = vec![table.heading()];
    for team in &teams {
        lines.push(table.team_row(team));
        let members = shown
            .iter()
            .filter(|row| row.player.team == Some(team.team));
        lines.extend(members.map(|row| table.player_row(row)));
    }
    let without_team = shown.iter().filter(|row| row.player.team.is_none());
    lines.extend(without_team.map(|row| table.player_row(row)));
    lines.extend(counts(
        snapshot.players.len() - shown.len(),
        snapshot.spectators,
        area.width,
    ));
    lines.push(Line::default());
    canvas.draw_lines(area, &lines);

    let mut below = area;
    below.y += lines.len() as u16;
    below.height = area.height.saturating_sub(lines.len() as u16);
    news::draw(canvas, below, game);
}

/// At most `limit`, best first. You are always among them.
pub fn top_players<'a>(
    mut players: Vec<PlayerRow<'a>>,
    snapshot: &Snapshot,
    limit: usize,
) -> Vec<PlayerRow<'a>> {
    let is_yours = |row: &PlayerRow| snapshot.is_you(row.player.id);
    let mut places_for_others = limit.saturating_sub(snapshot.your_players().count());
    players.retain(|row| {
        let has_place = places_for_others > 0;
        places_for_others -= usize::from(has_place && !is_yours(row));
        has_place || is_yours(row)
    });
    players.truncate(limit);
    players
}

impl Column {
    /// It sets the column's width.
    fn heading(self) -> &'static str {
        match self {
            Self::Score => " score",
            Self::Total => " total",
            Self::Now => " now",
            Self::All => " all",
            Self::Points => " pts",
            Self::Wins => "wins",
            Self::RoundFruit => " ate",
            Self::Kills => " kills",
            Self::Ping => "  ms",
            Self::Length => " len",
            Self::Health => " health",
            Self::HealthBar => "         ",
        }
    }

    fn cell(self, text: impl Display) -> String {
        format!("{text:>0$}", self.heading().len())
    }
}

impl<'a> Table<'a> {
    fn new(snapshot: &'a Snapshot, width: u16, is_smooth: bool) -> Self {
        use Column::{
            All, Health, HealthBar, Kills, Length, Now, Ping, Points, RoundFruit, Score, Total,
            Wins,
        };
        let is_timed = snapshot.round.map(|round| round.timed);
        let mut columns = match (is_timed, width >= WIDE) {
            (_, false) if snapshot.rules.is_some() => vec![Length, Health],
            (_, true) if snapshot.rules.is_some() => vec![Length, Health, HealthBar],
            (None, false) if width < ROOMY => vec![Now, All],
            (None, false) => vec![Score, Total],
            (None, true) => vec![Score, Total, Kills],
            (Some(false), false) => vec![Wins, Ping],
            (Some(false), true) => vec![Wins, Points, Kills, Ping],
            (Some(true), false) => vec![Wins, RoundFruit],
            (Some(true), true) => vec![Wins, RoundFruit, Kills, Ping],
        };
        columns.retain(|column| !(snapshot.solo && matches!(column, Ping)));
        let has_teams = snapshot.players.iter().any(|player| player.team.is_some());
        let marker = match (is_smooth, width >= ROOMY && !has_teams) {
            (false, _) => Marker::Swatch,
            (true, false) => Marker::Dot,
            (true, true) => Marker::RankAndDot,
        };
        let taken: usize = columns.iter().map(|column| column.heading().len()).sum();
        Self {
            snapshot,
            columns,
            marker,
            name_width: usize::from(width).saturating_sub(marker as usize + taken),
        }
    }

    fn heading(&self) -> Line<'static> {
        let mut text = " ".repeat(self.marker as usize + self.name_width);
        text.extend(self.columns.iter().map(|column| column.heading()));
        Line::from(text).fg(theme::MUTED)
    }

    fn team_row(&self, team: &TeamRow) -> Line<'static> {
        let colour = team.team.colour();
        let mut text = fit(
            &format!(" {colour}"),
            self.marker as usize + self.name_width,
        );
        for column in &self.columns {
            text += &column.cell(match column {
                Column::Wins => team.wins.to_string(),
                Column::Points => team.points.to_string(),
                Column::RoundFruit => team.round_fruit.to_string(),
                _ => String::new(),
            });
        }
        swatch(text, colour).bold().into()
    }

    fn player_row(&self, row: &PlayerRow) -> Line<'static> {
        let player = row.player;
        let is_you = self.snapshot.is_you(player.id);
        let mut style = Style::new();
        if row.score.is_none() {
            style = style.fg(theme::MUTED);
        }
        if is_you {
            style = style.bold();
        }
        let name = abbreviate(player, self.snapshot, self.name_width);
        let mut line = self.marker(row, is_you) + name.set_style(style);
        if is_you {
            line = line.bg(theme::SELECTION);
        }
        let snake = self.snapshot.snake(player.id);
        for column in &self.columns {
            let number = |number: u32| column.cell(number.min(9999)).set_style(style);
            line.push_span(match column {
                Column::Score | Column::Now if player.away => column.cell("off").fg(theme::MUTED),
                Column::Score | Column::Now => number(row.latest_score()),
                Column::Total | Column::All => number(row.tally.total),
                Column::Wins | Column::Points if player.team.is_some() => column.cell("").into(),
                Column::Wins => number(player.wins),
                Column::Points => number(player.points),
                Column::RoundFruit => number(row.tally.round_fruit),
                Column::Kills => number(row.tally.kills),
                Column::Ping => column.cell(ping(player)).fg(theme::MUTED),
                Column::Length | Column::Health | Column::HealthBar => snake
                    .map_or(column.cell("").into(), |snake| {
                        self.condition(*column, snake)
                    }),
            });
        }
        line
    }

    fn condition(&self, column: Column, snake: &Snake) -> Span<'static> {
        let is_low = snake.health <= LOW_HEALTH;
        let colour = if is_low { theme::RED } else { theme::ACCENT };
        match column {
            Column::Health => column.cell(snake.health).fg(colour),
            Column::HealthBar => {
                let width = column.heading().len() - 1;
                let full = (width * usize::from(snake.health)).div_ceil(FULL_HEALTH.into());
                let is_ascii = matches!(self.marker, Marker::Swatch);
                let bar = if is_ascii { "=" } else { "━" }.repeat(full);
                format!(" {bar:width$}").fg(colour)
            }
            _ => column.cell(snake.body.len()).into(),
        }
    }

    fn marker(&self, row: &PlayerRow, is_you: bool) -> Line<'static> {
        let colour = row.player.colour;
        let dot = if row.score.is_some() { "● " } else { "○ " }.fg(shade(colour));
        match self.marker {
            Marker::Swatch => swatch(if is_you { ">" } else { " " }, colour).into(),
            Marker::Dot => dot.into(),
            Marker::RankAndDot => {
                let place = format!("{:>2}", row.place.min(999));
                Span::from(format!("{place:3}")).fg(theme::MUTED) + dot
            }
        }
    }
}

fn ping(player: &PlayerInfo) -> String {
    if player.away {
        "off".into()
    } else if player.bot {
        "bot".into()
    } else if let Some(millis) = player.ping_ms {
        millis.min(999).to_string()
    } else {
        String::new()
    }
}

pub fn abbreviate(player: &PlayerInfo, snapshot: &Snapshot, columns: usize) -> String {
    let names = snapshot.players.iter().map(|other| other.name.as_str());
    cut_name(player.name.as_str(), names, columns)
}

fn counts(hidden_players: usize, spectators: u32, width: u16) -> Option<Line<'static>> {
    let text = match (hidden_players, spectators) {
        (0, 0) => return None,
        (0, _) => format!(" {spectators} watching"),
        _ if spectators == 0 || width < ROOMY => format!(" {hidden_players} more"),
        _ => format!(" {hidden_players} more, {spectators} watching"),
    };
    Some(Line::from(text).fg(theme::MUTED))
}
