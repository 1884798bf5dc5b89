//! The parts of a wall screen: rows in large letters, and the scoreboard that is made of them.

use ratatui::{
    layout::{Margin, Position, Rect},
    style::{Color, Style, Stylize},
    text::Line,
};
use snake_protocol::{Colour, Name, Phase, limits::NAME_COLUMNS};

use super::{
    canvas::Canvas,
    header::clock,
    invitation,
    large_text::{LargeText, Pixel},
    news,
    qr_code::QrPanel,
    sidebar,
    text::cut_name,
};
use crate::{
    app::{
        GameView, PlayScreen,
        narration::describe_outcome,
        scoreboard::{self, PlayerRow},
    },
    snapshot::Snapshot,
    theme::{self, shade},
};

pub const ROW_HEIGHT: u16 = Pixel::SMALL.rows();
/// With the gap before it. Between two numbers there is another as wide.
const DIGIT_WIDTH: u16 = 4;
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

/// Rows in large letters, under small headings.
pub struct WallTable<'a> {
    pub headings: &'a [&'a str],
    pub rows: Vec<WallRow>,
}

impl WallTable<'_> {
    /// How many rows [`Self::draw_in_columns`] can show.
    pub fn capacity(&self, area: Rect) -> usize {
        rows_that_fit(area) * self.most_columns(area)
    }

    /// Down one column after another, in the fewest columns that hold them.
    pub fn draw_in_columns(&self, canvas: &mut Canvas, area: Rect) {
        let rows_that_fit = rows_that_fit(area);
        let count = self.rows.len();
        let columns = count
            .div_ceil(rows_that_fit)
            .clamp(1, self.most_columns(area));
        let per_column = count.div_ceil(columns).clamp(1, rows_that_fit);
        let width = (area.width / columns as u16).min(MAX_COLUMN_WIDTH);
        let left = area.x + (area.width - width * columns as u16 + COLUMN_GAP) / 2;

        for (index, rows) in (0..).zip(self.rows.chunks(per_column).take(columns)) {
            let x = left + index * width;
            let column = Rect::new(x, area.y, width.saturating_sub(COLUMN_GAP), area.height);
            self.draw_rows(canvas, column, rows);
        }
        if count > columns * per_column {
            let note = format!("the first {} of {count}", columns * per_column);
            canvas.draw_line(Rect { x: left, ..area }, &note.fg(theme::AMBER).into());
        }
    }

    fn most_columns(&self, area: Rect) -> usize {
        let numbers: u16 = self.number_widths().iter().sum();
        let min_width = SWATCH_WIDTH + MIN_NAME_WIDTH + numbers + COLUMN_GAP;
        usize::from(area.width / min_width).max(1)
    }

    fn number_widths(&self) -> Vec<u16> {
        let width_of = |(index, heading): (usize, &&str)| {
            let highest = self.rows.iter().map(|row| row.numbers[index]).max();
            let digits = highest.unwrap_or(0).to_string().len() as u16;
            (DIGIT_WIDTH * (digits + 1)).max(heading.len() as u16 + 1)
        };
        self.headings.iter().enumerate().map(width_of).collect()
    }

    /// Returns what is left of the area below them.
    fn draw_rows(&self, canvas: &mut Canvas, mut area: Rect, rows: &[WallRow]) -> Rect {
        let widths = self.number_widths();
        let headings = self.headings.iter().zip(&widths);
        let text: String = headings
            .map(|(heading, &width)| format!("{heading:>0$}", usize::from(width)))
            .collect();
        let line = format!("{text:>0$}", usize::from(area.width));
        canvas.draw_line(take_rows(&mut area, 1), &line.fg(theme::MUTED).into());
        for row in rows {
            let space = take_rows(&mut area, ROW_HEIGHT);
            let for_name = row.draw_around_name(canvas, space, &widths);
            self.draw_name(canvas, for_name, row);
        }
        area
    }

    fn draw_name(&self, canvas: &mut Canvas, space: Rect, row: &WallRow) {
        let all_names = || self.rows.iter().map(|other| other.name.as_str());
        let cuts = (1..=NAME_COLUMNS)
            .rev()
            .map(|columns| cut_name(&row.name, all_names(), columns));
        let mut large_names = cuts.map_while(|name| LargeText::new(name.trim_end(), Pixel::SMALL));
        let large_name = large_names.find(|large| large.width() <= space.width);
        let mut caption = space;
        if let Some(large) = &large_name {
            large.draw(canvas, space.as_position(), row.ink());
            caption.x += large.width() + 2;
            caption = caption.intersection(space);
        }
        let small_name = Line::styled(row.name.as_str(), row.ink()).bold();
        let has_room = usize::from(caption.width) >= small_name.width();
        if large_name.is_none() || (row.note.is_some() && has_room) {
            canvas.draw_lines(caption, &[small_name, row.note.clone().unwrap_or_default()]);
        }
    }
}

impl WallRow {
    fn ink(&self) -> Style {
        if self.is_dimmed {
            Style::new().fg(theme::MUTED)
        } else {
            Style::new()
        }
    }

    /// Draws the swatch and the numbers, and returns the space between them.
    fn draw_around_name(&self, canvas: &mut Canvas, area: Rect, number_widths: &[u16]) -> Rect {
        let swatch = Style::new().fg(self.colour.map_or(theme::MUTED, shade));
        for x in area.x..area.x + SWATCH_WIDTH {
            canvas.put(Position::new(x, area.y), ' ', swatch.reversed().into());
            canvas.put(Position::new(x, area.y + 1), ' ', swatch.reversed().into());
            canvas.put(Position::new(x, area.y + 2), '▀', swatch.into());
        }
        if let Some(colour) = self.colour.filter(|_| canvas.has_paper) {
            let eye = Style::new().fg(theme::BLACK).bg(shade(colour));
            for y in [area.y, area.y + 1] {
                canvas.put(Position::new(area.x + SWATCH_WIDTH - 2, y), '•', eye.into());
            }
        }
        let mut right = area.right();
        for (number, &width) in self.numbers.iter().zip(number_widths).rev() {
            if let Some(large) = LargeText::new(&number.to_string(), Pixel::SMALL) {
                let x = right.saturating_sub(large.width());
                large.draw(canvas, Position::new(x, area.y), self.ink());
            }
            right = right.saturating_sub(width);
        }
        let left = area.x + SWATCH_WIDTH + 2;
        Rect::new(left, area.y, right.saturating_sub(left), ROW_HEIGHT)
    }
}

fn rows_that_fit(area: Rect) -> usize {
    usize::from(area.height.saturating_sub(1) / ROW_HEIGHT).max(1)
}

/// In place of a board that nobody is on.
pub fn draw_invitation(canvas: &mut Canvas, play: &PlayScreen, room: &Name) {
    let mut area = canvas.area.inner(Margin::new(0, 1));
    let command = play.join_command().unwrap_or_default();
    area.height -= invitation::draw_at_bottom(canvas, area, &command);
    let title = take_rows(&mut area, Pixel::MEDIUM.rows() + 1);
    let pixels = [Pixel::MEDIUM, Pixel::NARROW];
    let text = format!("Join {room}");
    let large = LargeText::fitting(&text, title, &pixels);
    if let Some(large) = large.or_else(|| LargeText::fitting("Join in", title, &pixels)) {
        large.draw_centred(canvas, title, Style::new().fg(theme::ACCENT));
    }
    let link = play.web_link();
    match link
        .as_ref()
        .and_then(|link| QrPanel::fitting(link, area.width, area.height))
    {
        Some(code) => code.draw(canvas, area),
        None => canvas.draw_centered(area.y + area.height / 2, &"Nobody is playing yet".into()),
    }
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
    let table = scoreboard_table(snapshot, &players);
    let rows = &table.rows;
    let rows_that_fit = usize::from(area.height.saturating_sub(1 + MIN_NEWS_ROWS) / ROW_HEIGHT);
    area = table.draw_rows(canvas, area, &rows[..rows.len().min(rows_that_fit)]);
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

/// With a row for each team, or else for each player.
fn scoreboard_table(snapshot: &Snapshot, players: &[PlayerRow]) -> WallTable<'static> {
    let headings: &[&str] = match snapshot.round {
        None => &["score", "total"],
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
            None => vec![row.latest_score(), row.tally.total],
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
    WallTable { headings, rows }
}
