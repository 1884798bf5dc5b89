//! Beside the board: the scores, how many are watching, and who hit whom.

use std::cmp::Reverse;

use ratatui::{
    layout::Rect,
    style::{Style, Styled, Stylize},
    text::{Line, Span},
};
use snake_protocol::Player;
use textwrap::WordSplitter;

use super::{
    canvas::Canvas,
    text::{fit, width},
};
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

const SUMMARY_NAME_WIDTH: usize = 9;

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

/// For a window with no room for a sidebar: who leads, and where you come.
pub fn summary(snapshot: &Snapshot) -> Vec<Span<'static>> {
    let ranked = ranked(snapshot);
    let [leader, _, ..] = ranked[..] else {
        return Vec::new();
    };
    let name = abbreviate(leader, snapshot, SUMMARY_NAME_WIDTH);
    let text = format!("top {} {}", name.trim_end(), points(leader, snapshot));
    let mut facts = vec![text.fg(snake_colour(leader.seat, snapshot.is_you(leader.id)))];
    if let Some(index) = ranked.iter().position(|player| snapshot.is_you(player.id)) {
        facts.push(format!("you {}/{}", index + 1, ranked.len()).into());
    }
    facts
}

/// Best first.
fn ranked(snapshot: &Snapshot) -> Vec<&Player> {
    let mut players: Vec<&Player> = snapshot.players.iter().collect();
    players.sort_by_cached_key(|player| Reverse((player.wins, score_of(player, snapshot))));
    players
}

/// At most `limit`, best first. You are always among them.
fn top_players(snapshot: &Snapshot, limit: usize) -> Vec<&Player> {
    let mut players = ranked(snapshot);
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
    let name = abbreviate(player, snapshot, name_width);
    let points = points(player, snapshot);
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

/// Wins where there are rounds, and otherwise the score of a snake on the board.
fn points(player: &Player, snapshot: &Snapshot) -> String {
    let points = if snapshot.round.is_some() {
        Some(player.wins)
    } else {
        score_of(player, snapshot)
    };
    match points {
        Some(points) => points.min(9999).to_string(),
        None => "-".into(),
    }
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

/// A name that is cut keeps the part that tells it from the others in the room.
fn abbreviate(player: &Player, snapshot: &Snapshot, columns: usize) -> String {
    let name = player.name.as_str();
    if width(name) <= columns {
        return fit(name, columns);
    }
    let others = snapshot
        .players
        .iter()
        .filter(|other| other.id != player.id);
    let shared = others
        .map(|other| shared_start(name, other.name.as_str()))
        .max()
        .unwrap_or(0);
    let start = fit(name, columns.saturating_sub(1));
    let start = start.trim_end();
    if start.len() > shared {
        return fit(&format!("{start}~"), columns);
    }
    let rest = fit(name[shared..].trim_start(), columns / 2);
    let rest = rest.trim_end();
    let start = fit(name, columns.saturating_sub(1 + width(rest)));
    fit(&format!("{}~{rest}", start.trim_end()), columns)
}

/// How many bytes two names have in common at their start, short of any number that one is within.
fn shared_start(name: &str, other: &str) -> usize {
    let same = name
        .chars()
        .zip(other.chars())
        .take_while(|(ours, theirs)| ours == theirs);
    let length = same.map(|(character, _)| character.len_utf8()).sum();
    name[..length]
        .trim_end_matches(|character: char| character.is_ascii_digit())
        .len()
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
