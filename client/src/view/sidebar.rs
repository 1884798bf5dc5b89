//! Beside the board: the scores, how many are watching, and who hit whom.

use std::cmp::Reverse;

use ratatui::{
    layout::Rect,
    style::{Style, Styled, Stylize},
    text::Line,
};
use snake_protocol::Player;
use textwrap::WordSplitter;

use super::{canvas::Canvas, text::fit};
use crate::{
    app::GameView,
    snapshot::Snapshot,
    theme::{self, snake_colour},
};

/// The least that is left for the news when there are many players.
const MIN_NEWS_ROWS: u16 = 6;
/// The heading, the line of counts, and a blank line.
const OTHER_ROWS: u16 = 3;
/// A marker, and four columns each for the points and the ping.
const COLUMNS_BESIDE_NAME: usize = 9;

pub fn draw(canvas: &mut Canvas, area: Rect, game: &GameView) {
    let snapshot = &game.snapshot;
    let rows_left_by_news = area.height.saturating_sub(MIN_NEWS_ROWS + OTHER_ROWS);
    let max_players = rows_left_by_news.max(area.height / 2);
    let shown = top_players(snapshot, max_players.into());
    let name_width = usize::from(area.width).saturating_sub(COLUMNS_BESIDE_NAME);

    let mut lines = vec![heading(snapshot, name_width)];
    for player in &shown {
        lines.push(player_row(player, snapshot, name_width));
    }
    lines.extend(counts(
        snapshot.players.len() - shown.len(),
        snapshot.spectators,
    ));
    lines.push(Line::default());
    let rows_left = usize::from(area.height).saturating_sub(lines.len());
    lines.extend(news(game, area.width.into(), rows_left));

    for (row, line) in area.rows().zip(&lines) {
        canvas.draw_line(row, line);
    }
}

/// At most `limit`, best first. You are always among them.
fn top_players(snapshot: &Snapshot, limit: usize) -> Vec<&Player> {
    let mut players: Vec<&Player> = snapshot.players.iter().collect();
    players.sort_by_cached_key(|player| Reverse((player.wins, score_of(player, snapshot))));
    if let Some(your_index) = players.iter().position(|player| snapshot.is_you(player.id))
        && let Some(last_shown) = limit.checked_sub(1)
        && your_index > last_shown
    {
        players.swap(last_shown, your_index);
    }
    players.truncate(limit);
    players
}

/// None for a player with no snake on the board.
fn score_of(player: &Player, snapshot: &Snapshot) -> Option<u32> {
    snapshot.snake(player.id).map(|snake| snake.score)
}

fn heading(snapshot: &Snapshot, name_width: usize) -> Line<'static> {
    let points = if snapshot.round.is_some() {
        "wins"
    } else {
        "pts"
    };
    Line::from(format!(" {:name_width$}{points:>4}  ms", "")).fg(theme::MUTED)
}

fn player_row(player: &Player, snapshot: &Snapshot, name_width: usize) -> Line<'static> {
    let is_you = snapshot.is_you(player.id);
    let colour = snake_colour(player.seat, is_you);
    let score = score_of(player, snapshot);

    let marker = if is_you { ">" } else { " " };
    let name = abbreviate(player.name.as_str(), name_width);
    let points = if snapshot.round.is_some() {
        Some(player.wins)
    } else {
        score
    };
    let points = match points {
        Some(points) => points.min(9999).to_string(),
        None => "-".into(),
    };
    let mut style = Style::new().fg(if score.is_some() {
        colour
    } else {
        theme::MUTED
    });
    if is_you {
        style = style.bold();
    }
    Line::from(vec![
        marker.fg(colour),
        format!("{name}{points:>4}").set_style(style),
        format!("{:>4}", ping(player)).fg(theme::MUTED),
    ])
}

fn ping(player: &Player) -> String {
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

/// A name that is cut keeps the number that tells it from another.
fn abbreviate(name: &str, columns: usize) -> String {
    if Line::from(name).width() <= columns {
        return fit(name, columns);
    }
    let without_number = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let ending = format!("~{}", &name[without_number.len()..]);
    let start = fit(name, columns.saturating_sub(ending.len()));
    fit(&format!("{}{ending}", start.trim_end()), columns)
}

fn counts(hidden_players: usize, spectators: u32) -> Option<Line<'static>> {
    let text = match (hidden_players, spectators) {
        (0, 0) => return None,
        (_, 0) => format!(" {hidden_players} more"),
        (0, _) => format!(" {spectators} watching"),
        _ => format!(" {hidden_players} more, {spectators} watching"),
    };
    Some(Line::from(text).fg(theme::MUTED))
}

/// As many whole items as fit, with the newest first and brightest.
fn news(game: &GameView, width: usize, max_rows: usize) -> Vec<Line<'static>> {
    let wrapping =
        textwrap::Options::new(width.saturating_sub(1)).word_splitter(WordSplitter::NoHyphenation);
    let mut lines = Vec::new();
    for item in &game.news {
        let style = if lines.is_empty() {
            Style::new()
        } else {
            Style::new().fg(theme::MUTED)
        };
        let rows = textwrap::wrap(&item.text, &wrapping);
        if lines.len() + rows.len() > max_rows {
            break;
        }
        for row in rows {
            lines.push(Line::styled(format!(" {row}"), style));
        }
    }
    lines
}
