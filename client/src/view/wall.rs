//! The parts of a wall screen: rows in large letters, and the scoreboard that is made of them.

use ratatui::{
    layout::{Position, Rect},
    style::{Color, Style, Stylize},
    text::Line,
};
use snake_protocol::{Colour, Phase};

use super::{
    canvas::Canvas,
    header::clock,
    large_text::{LargeText, Pixel},
    news,
    qr_code::QrPanel,
    sidebar,
};
use crate::{
    app::{
        GameView,
        narration::describe_outcome,
        scoreboard::{self, PlayerRow},
    },
    snapshot::Snapshot,
    theme::{self, shade},
};

pub const ROW_HEIGHT: u16 = Pixel::SMALL.rows();
/// Two digits and a gap. A third digit takes the gap.
const NUMBER_WIDTH: u16 = 11;
const SWATCH_WIDTH: u16 = 5;
const MIN_NAME_WIDTH: u16 = 28;
const TEAM_LIST_WIDTH: u16 = 48;
const COLUMN_GAP: u16 = 6;
const MAX_COLUMN_WIDTH: u16 = 100;
const MIN_NEWS_ROWS: u16 = 4;

pub struct WallRow {
    /// None for someone who is not in the room.
    pub colour: Option<Colour>,
    pub name: String,
    /// If there is room, it follows the name, under the same name as it is really spelled.
    pub note: Option<Line<'static>>,
    pub numbers: Vec<u32>,
    pub is_dimmed: bool,
}

impl WallRow {
    /// In the top [`ROW_HEIGHT`] rows of `area`.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let ink = if self.is_dimmed {
            Style::new().fg(theme::MUTED)
        } else {
            Style::new()
        };
        let swatch = Style::new().fg(self.colour.map_or(theme::MUTED, shade));
        for x in area.x..area.x + SWATCH_WIDTH {
            canvas.put(Position::new(x, area.y), ' ', swatch.reversed().into());
            canvas.put(Position::new(x, area.y + 1), ' ', swatch.reversed().into());
            canvas.put(Position::new(x, area.y + 2), '▀', swatch.into());
        }

        let mut right = area.right();
        for number in self.numbers.iter().rev() {
            if let Some(large) = LargeText::new(&number.min(&999).to_string(), Pixel::SMALL) {
                let x = right.saturating_sub(large.width());
                large.draw(canvas, Position::new(x, area.y), ink);
            }
            right = right.saturating_sub(NUMBER_WIDTH);
        }

        let left = area.x + SWATCH_WIDTH + 2;
        let small_name = Line::styled(self.name.as_str(), ink).bold();
        let space = Rect::new(left, area.y, right.saturating_sub(left), ROW_HEIGHT);
        let large_name = LargeText::cut_to(&self.name, space.width, Pixel::SMALL);
        let mut caption = space;
        if let Some(large) = &large_name {
            large.draw(canvas, space.as_position(), ink);
            caption.x += large.width() + 2;
            caption = caption.intersection(space);
        }
        let has_room = usize::from(caption.width) >= small_name.width();
        if large_name.is_none() || (self.note.is_some() && has_room) {
            canvas.draw_lines(
                caption,
                &[small_name, self.note.clone().unwrap_or_default()],
            );
        }
    }
}

/// What the numbers of the rows below are, in the top row of `area`.
pub fn draw_headings(canvas: &mut Canvas, area: Rect, headings: &[&str]) {
    let width = usize::from(NUMBER_WIDTH);
    let text: String = headings
        .iter()
        .map(|heading| format!("{heading:>width$}"))
        .collect();
    let line = format!("{text:>0$}", usize::from(area.width));
    canvas.draw_line(area, &line.fg(theme::MUTED).into());
}

/// How many rows [`draw_in_columns`] can show.
pub fn capacity(area: Rect, headings: &[&str]) -> usize {
    rows_that_fit(area) * most_columns(area, headings)
}

fn rows_that_fit(area: Rect) -> usize {
    usize::from(area.height.saturating_sub(1) / ROW_HEIGHT).max(1)
}

fn most_columns(area: Rect, headings: &[&str]) -> usize {
    let numbers = NUMBER_WIDTH * headings.len() as u16;
    let min_width = SWATCH_WIDTH + MIN_NAME_WIDTH + numbers + COLUMN_GAP;
    usize::from(area.width / min_width).max(1)
}

/// Down one column after another, in the fewest columns that hold them. Returns how many fitted.
pub fn draw_in_columns(
    canvas: &mut Canvas,
    area: Rect,
    headings: &[&str],
    rows: &[WallRow],
) -> usize {
    let rows_that_fit = rows_that_fit(area);
    let most_columns = most_columns(area, headings);
    let columns = rows.len().div_ceil(rows_that_fit).clamp(1, most_columns);
    let per_column = rows.len().div_ceil(columns).clamp(1, rows_that_fit);
    let width = (area.width / columns as u16).min(MAX_COLUMN_WIDTH);
    let left = area.x + (area.width - width * columns as u16 + COLUMN_GAP) / 2;

    for (index, rows) in (0..).zip(rows.chunks(per_column).take(columns)) {
        let mut column = Rect::new(
            left + index * width,
            area.y,
            width.saturating_sub(COLUMN_GAP),
            1,
        );
        draw_headings(canvas, column, headings);
        column.y += 1;
        for row in rows {
            row.draw(canvas, column);
            column.y += ROW_HEIGHT;
        }
    }
    rows.len().min(columns * per_column)
}

/// Beside the board: a headline, the scoreboard and the news.
pub fn draw_sidebar(canvas: &mut Canvas, mut area: Rect, game: &GameView, web_link: Option<&str>) {
    let snapshot = &game.snapshot;
    area.width -= 1;
    if let Some(code) =
        web_link.and_then(|link| QrPanel::fitting(link, area.width, area.height / 2))
    {
        area.height -= code.height();
        code.draw(
            canvas,
            Rect::new(area.x, area.bottom(), area.width, code.height()),
        );
    }
    let (headline, colour) = headline(snapshot);
    let space = take_rows(&mut area, Pixel::MEDIUM.rows() + 1);
    if let Some(large) = LargeText::fitting(&headline, space, &[Pixel::MEDIUM, Pixel::SMALL]) {
        large.draw_centred(canvas, space, Style::new().fg(colour));
    }

    let players = scoreboard::players(snapshot);
    let (headings, rows) = scoreboard_rows(snapshot, &players);
    draw_headings(canvas, take_rows(&mut area, 1), headings);
    let rows_that_fit = usize::from(area.height.saturating_sub(MIN_NEWS_ROWS) / ROW_HEIGHT);
    for row in rows.iter().take(rows_that_fit) {
        row.draw(canvas, take_rows(&mut area, ROW_HEIGHT));
    }
    if players.iter().any(|row| row.player.team.is_some()) {
        take_rows(&mut area, 1);
        area.width = area.width.min(TEAM_LIST_WIDTH);
        return sidebar::draw(canvas, area, game);
    }
    if rows.len() > rows_that_fit {
        let more = format!("and {} more", rows.len() - rows_that_fit);
        canvas.draw_line(take_rows(&mut area, 1), &more.fg(theme::MUTED).into());
    }
    news::draw(canvas, area, game);
}

/// Splits them off the top.
pub fn take_rows(area: &mut Rect, count: u16) -> Rect {
    let height = count.min(area.height);
    let taken = Rect { height, ..*area };
    area.y += height;
    area.height -= height;
    taken
}

fn headline(snapshot: &Snapshot) -> (String, Color) {
    let seconds = snapshot.seconds_left().unwrap_or(0);
    match snapshot.phase() {
        _ if snapshot.paused => ("Paused".into(), theme::AMBER),
        Some(Phase::Countdown) => (seconds.to_string(), theme::AMBER),
        Some(Phase::Playing) if snapshot.is_timed() => (clock(seconds.into()), theme::ACCENT),
        Some(Phase::Playing) => (format!("{} left", snapshot.snakes.len()), theme::ACCENT),
        Some(Phase::Over) => {
            let winner = snapshot.winner().and_then(|id| snapshot.player(id));
            let colour = winner.map_or(theme::ACCENT, |winner| shade(winner.colour));
            (describe_outcome(snapshot).unwrap_or_default(), colour)
        }
        _ => (snapshot.room.to_string(), theme::ACCENT),
    }
}

/// One for each team, or else for each player, and the headings of their numbers.
fn scoreboard_rows(
    snapshot: &Snapshot,
    players: &[PlayerRow],
) -> (&'static [&'static str], Vec<WallRow>) {
    let headings: &[&str] = match snapshot.round {
        None => &["score"],
        Some(round) if round.timed => &["wins", "fruit"],
        Some(_) => &["wins", "points"],
    };
    let numbers =
        |wins, points, fruit| vec![wins, if snapshot.is_timed() { fruit } else { points }];
    let teams = scoreboard::teams(players, snapshot);
    let mut rows = Vec::new();
    for team in &teams {
        rows.push(WallRow {
            colour: Some(team.team.colour()),
            name: team.team.colour().to_string(),
            note: None,
            numbers: numbers(team.wins, team.points, team.round_fruit),
            is_dimmed: !team.is_alive && !snapshot.is_timed(),
        });
    }
    for row in players.iter().filter(|_| teams.is_empty()) {
        let numbers = match snapshot.round {
            None => vec![row.score.unwrap_or(0)],
            Some(_) => numbers(row.player.wins, row.player.points, row.tally.round_fruit),
        };
        rows.push(WallRow {
            colour: Some(row.player.colour),
            name: row.player.name.to_string(),
            note: None,
            numbers,
            is_dimmed: row.score.is_none(),
        });
    }
    (headings, rows)
}
