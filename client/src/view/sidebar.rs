//! Beside the board: the scores, how many are watching, and who hit whom.

use std::cmp::Reverse;

use ratatui::{
    layout::Rect,
    style::{Style, Styled, Stylize},
    text::Line,
};
use snake_protocol::Player;

use super::{
    Canvas, fit,
    theme::{self, snake_colour},
};
use crate::{app::Stage, snapshot::Snapshot};

/// The least that is left for the news when there are many players.
const NEWS_ROWS: u16 = 6;

pub fn draw(screen: &mut Canvas, area: Rect, stage: &Stage) {
    let now = &stage.now;
    let rows = usize::from(
        area.height
            .saturating_sub(NEWS_ROWS + 3)
            .max(area.height / 2),
    );
    let mut lines = scoreboard(now, area.width.into(), rows);
    let hidden = now.players.len() + 1 - lines.len();
    let counts = [(hidden, "more"), (now.spectators as usize, "watching")];
    let counts: Vec<String> = counts
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    lines.extend(
        (!counts.is_empty())
            .then(|| Line::from(format!(" {}", counts.join(", "))).fg(theme::MUTED)),
    );

    lines.push(Line::default());
    for (age, (_, text)) in stage.news.iter().enumerate() {
        let style = if age == 0 {
            Style::new()
        } else {
            Style::new().fg(theme::MUTED)
        };
        let width = textwrap::Options::new(area.width.saturating_sub(1).into());
        let wrapped = textwrap::wrap(
            text,
            width.word_splitter(textwrap::WordSplitter::NoHyphenation),
        );
        if lines.len() + wrapped.len() > area.height.into() {
            break;
        }
        lines.extend(
            wrapped
                .iter()
                .map(|part| Line::styled(format!(" {part}"), style)),
        );
    }
    area.rows()
        .zip(&lines)
        .for_each(|(row, line)| screen.line(row, line));
}

/// A heading and at most `rows` players, best first. Your own row is always among them.
fn scoreboard(now: &Snapshot, width: usize, rows: usize) -> Vec<Line<'static>> {
    let royale = now.round.is_some();
    let score = |player: &Player| now.snake(player.id).map(|snake| snake.score);
    let mut ranked: Vec<&Player> = now.players.iter().collect();
    ranked.sort_by_cached_key(|player| Reverse((player.wins, score(player))));
    if let Some(yours) = ranked
        .iter()
        .position(|it| Some(it.id) == now.you)
        .filter(|&at| at >= rows && rows > 0)
    {
        ranked.swap(rows - 1, yours);
    }

    let name_width = width.saturating_sub(9);
    let heading = format!(
        "{:name_width$} {:>4}{:>4}",
        "",
        if royale { "wins" } else { "pts" },
        "ms"
    );
    let row = |player: &&Player| {
        let (yours, alive) = (Some(player.id) == now.you, score(player).is_some());
        let colour = snake_colour(player.seat, yours);
        let marker = if yours { ">" } else { " " };
        let points = if royale {
            Some(player.wins)
        } else {
            score(player)
        };
        let points = points.map_or("-".into(), |points| points.min(9999).to_string());
        let link = match player.ping_ms {
            _ if player.away => "off".into(),
            _ if player.bot => "bot".into(),
            ping => ping.map(|ms| ms.min(999).to_string()).unwrap_or_default(),
        };
        let text = Style::new().fg(if alive { colour } else { theme::MUTED });
        let entry = format!(
            "{}{points:>4}",
            abbreviate(player.name.as_str(), name_width)
        );
        let entry = entry.set_style(if yours { text.bold() } else { text });
        Line::from(vec![
            marker.fg(colour),
            entry,
            format!("{link:>4}").fg(theme::MUTED),
        ])
    };
    [Line::from(heading).fg(theme::MUTED)]
        .into_iter()
        .chain(ranked.iter().take(rows).map(row))
        .collect()
}

/// A name that is cut keeps the number that tells it from another.
fn abbreviate(name: &str, columns: usize) -> String {
    if Line::from(name).width() <= columns {
        return fit(name, columns);
    }
    let number = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let stem = fit(name, columns.saturating_sub(number.len() + 1));
    fit(&format!("{}~{number}", stem.trim_end()), columns)
}
