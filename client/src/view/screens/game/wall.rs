//! What a screen on a wall shows beside the board, or in place of an empty one.

use ratatui::{
    layout::{Margin, Rect},
    style::{Color, Style},
};
use snake_protocol::{Name, Phase};

use super::sidebar;
use crate::{
    app::{
        GameView, Playing,
        game::{
            narration::describe_outcome,
            scoreboard::{self, PlayerRow},
        },
    },
    link::snapshot::Snapshot,
    view::{
        look::Look,
        terminal::canvas::{Canvas, take_rows},
        theme::{self, shade},
        widgets::{
            invitation,
            large_text::{LargeText, Pixel},
            news,
            qr_code::QrPanel,
            scoreboard::{Figure, player_row, table, team_row},
            table::{Table, and_more},
            text::clock,
            wall_table::{self, ROW_HEIGHT},
        },
    },
};

const TEAM_LIST_WIDTH: u16 = 48;
const MIN_NEWS_ROWS: u16 = 4;

/// Draws how to join, in place of a board that nobody is on.
pub fn draw_invitation(canvas: &mut Canvas, play: &Playing, room: &Name) {
    let mut area = canvas.area.inner(Margin::new(0, 1));
    area.height -= invitation::draw_at_bottom(canvas, area, &play.join_commands());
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

/// Draws a headline, the scoreboard and the news.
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
    let table = scoreboard_table(snapshot, &players, canvas.look);
    let rows = &table.rows;
    let rows_that_fit = usize::from(area.height.saturating_sub(1 + MIN_NEWS_ROWS) / ROW_HEIGHT);
    area = wall_table::draw_rows(canvas, area, &table, &rows[..rows.len().min(rows_that_fit)]);
    if players.iter().any(|row| row.player.team.is_some()) {
        take_rows(&mut area, 1);
        area.width = area.width.min(TEAM_LIST_WIDTH);
        return sidebar::draw(canvas, area, game);
    }
    if let Some(more) = and_more(rows.len().saturating_sub(rows_that_fit)) {
        canvas.draw_line(take_rows(&mut area, 1), &more);
    }
    news::draw(canvas, area, game);
}

fn headline(snapshot: &Snapshot) -> (String, Color) {
    let seconds = snapshot.seconds_left().unwrap_or(0);
    match snapshot.phase() {
        _ if snapshot.paused => ("Paused".into(), theme::AMBER),
        Some(Phase::Countdown) if snapshot.is_party => (snapshot.mode.to_string(), theme::AMBER),
        Some(Phase::Countdown) => (seconds.to_string(), theme::AMBER),
        Some(Phase::Playing) if snapshot.is_timed() => (clock(seconds.into()), theme::ACCENT),
        Some(Phase::Playing) => (format!("{} left", snapshot.snakes.len()), theme::ACCENT),
        Some(Phase::Over) => {
            let colour = snapshot.winners_colour().map_or(theme::ACCENT, shade);
            (describe_outcome(snapshot).unwrap_or_default(), colour)
        }
        _ => (snapshot.room.to_string(), theme::ACCENT),
    }
}

/// The table has a row for each team, or else for each player.
fn scoreboard_table(snapshot: &Snapshot, players: &[PlayerRow], look: &Look) -> Table {
    let columns = match snapshot.round {
        None => vec![("score", Figure::Score), ("total", Figure::Total)],
        Some(round) if round.timed => vec![("wins", Figure::Wins), ("fruit", Figure::RoundFruit)],
        Some(_) => vec![("wins", Figure::Wins)],
    };
    let mut rows = Vec::new();
    for team in scoreboard::teams(players, snapshot) {
        let mut row = team_row(&team, &columns);
        if !team.is_alive && !snapshot.is_timed() {
            row.style = row.style.fg(theme::MUTED);
        }
        rows.push(row);
    }
    if rows.is_empty() {
        rows.extend(
            players
                .iter()
                .map(|one| player_row(one, &columns, snapshot, look)),
        );
    }
    table(&columns, rows)
}
