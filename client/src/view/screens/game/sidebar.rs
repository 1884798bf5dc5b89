//! Beside the board: the scores, how many are watching, and the news.

use ratatui::{layout::Rect, style::Stylize, text::Line};
use snake_protocol::Text;

use crate::{
    app::{
        GameView,
        game::scoreboard::{self, PlayerRow},
    },
    link::snapshot::Snapshot,
    view::{
        terminal::canvas::{Canvas, take_rows},
        theme,
        widgets::{
            marks, news,
            scoreboard::{Column, Figure, player_row, table, team_row},
            table::{Row, keep_best},
            text::{shorten, wrap},
        },
    },
};

/// The least that is left for the news when there are many players.
const MIN_NEWS_ROWS: u16 = 6;
/// The heading, the line of counts, and a blank line.
const OTHER_ROWS: u16 = 3;
const MAX_SHOUT_ROWS: usize = 3;
/// From this width the headings are whole words, and the rows can be numbered.
const ROOMY: u16 = 26;
/// From this width there is room for every column.
const WIDE: u16 = 32;

pub fn draw(canvas: &mut Canvas, mut area: Rect, game: &GameView) {
    let snapshot = &game.snapshot;
    let rows_left_by_news = area.height.saturating_sub(MIN_NEWS_ROWS + OTHER_ROWS);
    let limit = rows_left_by_news.max(area.height / 2).into();
    let mut players = scoreboard::players(snapshot);
    let teams = scoreboard::teams(&players, snapshot);
    let hidden = keep_best(&mut players, limit, |one| snapshot.is_you(one.player.id));

    let columns = columns(snapshot, area.width);
    let has_places = area.width >= ROOMY && teams.is_empty();
    let row_of = |one: &PlayerRow| {
        let is_you = snapshot.is_you(one.player.id);
        let mut row = player_row(one, &columns, snapshot, canvas.look);
        row.mark = marks::row_start(one, is_you, has_places.then_some(one.place), canvas.look);
        if is_you {
            row.style = row.style.bold().bg(theme::SELECTION);
        }
        row
    };
    let members = |team| players.iter().filter(move |one| one.player.team == team);
    let mut rows = Vec::new();
    for team in &teams {
        rows.push(Row {
            style: marks::swatch("team", team.team.colour()).bold().style,
            ..team_row(team, &columns)
        });
        rows.extend(members(Some(team.team)).map(row_of));
    }
    rows.extend(members(None).map(row_of));

    let mut lines = table(&columns, rows).lines_of_width(area.width);
    lines.extend(counts(
        hidden,
        snapshot.spectators.saturating_sub(snapshot.in_line),
        area.width,
    ));
    lines.extend((snapshot.in_line > 0).then(|| {
        format!(" {} in line", snapshot.in_line)
            .fg(theme::MUTED)
            .into()
    }));
    lines.extend(thoughts(snapshot, area.width));
    canvas.draw_lines(take_rows(&mut area, lines.len() as u16 + 1), &lines);
    news::draw(canvas, area, game);
}

/// Lists each bot's thinking time and shout, which only the arena's recordings have.
fn thoughts(snapshot: &Snapshot, width: u16) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for snake in &snapshot.snakes {
        let Some(think_ms) = snake.think_ms else {
            continue;
        };
        let time = format!(" {}: {think_ms} ms", snake.name);
        lines.push(shorten(&time, width.into()).fg(theme::MUTED).into());
        let shout = Text::new(snake.shout.as_deref().unwrap_or_default());
        let rows = wrap(shout.as_str(), usize::from(width).saturating_sub(2)).into_iter();
        let rows = rows.filter(|row| !row.is_empty()).take(MAX_SHOUT_ROWS);
        lines.extend(rows.map(|row| Line::from(format!("  {row}"))));
    }
    lines
}

fn columns(snapshot: &Snapshot, width: u16) -> Vec<Column> {
    const LENGTH: Column = (" len", Figure::Length);
    const HEALTH: Column = (" health", Figure::Health);
    const SCORE: Column = (" score", Figure::Score);
    const TOTAL: Column = (" total", Figure::Total);
    const WINS: Column = ("wins", Figure::Wins);
    const ATE: Column = (" ate", Figure::RoundFruit);
    let is_timed = snapshot.round.map(|round| round.timed);
    match (is_timed, width >= WIDE) {
        (_, false) if snapshot.rules.is_some() => vec![LENGTH, HEALTH],
        (_, true) if snapshot.rules.is_some() => vec![LENGTH, HEALTH, ("", Figure::HealthBar)],
        (None, _) if width < ROOMY => vec![(" now", Figure::Score), (" all", Figure::Total)],
        (None, _) => vec![SCORE, TOTAL],
        (Some(false), _) => vec![WINS],
        (Some(true), _) => vec![WINS, ATE],
    }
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
