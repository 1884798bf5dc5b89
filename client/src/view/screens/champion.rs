//! The screen at the end of a match.

use ratatui::{
    layout::{Constraint, Margin, Position, Rect},
    style::{Style, Stylize},
    text::Line,
};
use snake_protocol::{Mode, PlayerResult};

use super::game::layout::is_wall_screen;
use crate::{
    app::{
        GameView,
        game::narration::{describe_champion, describe_note},
    },
    link::snapshot::Snapshot,
    view::{
        board::pixels::{Confetti, Timing, draw_trophies, room_for_trophies},
        terminal::canvas::{Canvas, take_rows},
        theme::{self, shade},
        widgets::{
            invitation,
            large_text::{LargeText, Pixel},
            results,
            standings::{self, PERIOD_WIDTH},
            text::GAP,
            wall_table,
        },
    },
};

/// The title and the table's heading.
const OTHER_ROWS: u16 = 2;
const TABLE_GAP: u16 = 2;
/// The large name gives way rather than leave the table fewer players than this.
const MIN_PLAYERS_SHOWN: usize = 12;
/// This much in the middle is left clear of confetti.
const TABLE_WIDTH: u16 = 50;

pub fn draw(
    canvas: &mut Canvas,
    game: &GameView,
    join_commands: &[String],
    footer: &Line,
    timing: Timing,
) {
    let snapshot = &game.snapshot;
    let Some(status) = &snapshot.match_status else {
        return;
    };
    let is_wall = is_wall_screen(canvas.area, snapshot, canvas.look);
    let mut area = canvas.area;
    area.height = area.height.saturating_sub(1);
    canvas.draw_centered(area.bottom(), footer);
    area.height -= invitation::draw_at_bottom(canvas, area, join_commands);

    let name = describe_champion(&status.results);
    let winner = status.results.iter().find(|player| player.champion);
    let colour = winner.map_or(theme::ACCENT, |winner| shade(winner.colour));
    let table_rows = if is_wall {
        wall_table::ROW_HEIGHT * status.results.len().min(MIN_PLAYERS_SHOWN / 2) as u16
    } else {
        status.results.len().min(MIN_PLAYERS_SHOWN) as u16
    };
    let sentences = sentences(&name, snapshot);
    let spare = Rect {
        height: area
            .height
            .saturating_sub(table_rows + sentences.len() as u16 + OTHER_ROWS),
        ..area
    };
    let large = large_name(canvas, &name, spare);

    // What is left over goes to a gap after each part, and then above and below the whole.
    let left_over = spare.height - large.as_ref().map_or(0, LargeText::height);
    let more_players = status.results.len().saturating_sub(MIN_PLAYERS_SHOWN) as u16;
    let left_over = left_over.saturating_sub(more_players);
    let gap = (left_over / 3).min(2);
    take_rows(&mut area, (left_over - 3 * gap) / 2);

    canvas.draw_centered(
        take_rows(&mut area, 1 + gap).y,
        &title(snapshot, status.first_to),
    );
    let confetti = Confetti::new(game, canvas.look, timing);
    confetti.draw(canvas, 0..area.y, TABLE_WIDTH);
    if let Some(large) = large {
        let space = take_rows(&mut area, large.height() + gap);
        large.draw_centred(canvas, space, Style::new().fg(colour));
        let mut letters = space.centered_horizontally(Constraint::Length(large.width()));
        letters.height = large.height();
        let width = draw_trophies(canvas, letters);
        confetti.draw(canvas, space.y..space.bottom(), width + 4);
    }
    let below_name = area.y;
    for sentence in &sentences {
        canvas.draw_centered(take_rows(&mut area, 1).y, sentence);
    }
    take_rows(&mut area, gap);
    let widest = sentences.iter().map(Line::width).max().unwrap_or(0);
    let clear_width = TABLE_WIDTH.max(widest as u16 + 4);
    confetti.draw(canvas, below_name..area.y, clear_width);
    if is_wall {
        draw_large_tables(canvas, area, &status.results, snapshot);
    } else {
        draw_tables(canvas, area, &status.results, snapshot, &confetti);
    }
}

/// The largest letters must leave room for any trophies.
fn large_name(canvas: &Canvas, name: &str, space: Rect) -> Option<LargeText> {
    let beside_trophies = Rect {
        width: space.width.saturating_sub(room_for_trophies(canvas)),
        ..space
    };
    let largest = LargeText::fitting(name, beside_trophies, &[Pixel::LARGE]);
    largest.or_else(|| LargeText::fitting(name, space, &[Pixel::MEDIUM, Pixel::NARROW]))
}

fn title(snapshot: &Snapshot, first_to: u16) -> Line<'static> {
    let Snapshot { mode, room, .. } = snapshot;
    let mode = if snapshot.is_party {
        &Mode::Party
    } else {
        mode
    };
    format!("{mode}{GAP}room {room}{GAP}first to {first_to}")
        .fg(theme::MUTED)
        .into()
}

fn sentences(champion: &str, snapshot: &Snapshot) -> Vec<Line<'static>> {
    let mut lines = vec![format!("{champion} is the champion!").bold().into()];
    lines.extend(
        snapshot
            .today
            .headline
            .as_ref()
            .map(|text| text.to_string().into()),
    );
    lines.extend(
        snapshot
            .note()
            .map(|note| describe_note(note).fg(theme::AMBER).into()),
    );
    lines
}

/// The room's standings are beside the match's results, or if the window is narrow, below them.
fn draw_tables(
    canvas: &mut Canvas,
    area: Rect,
    results: &[PlayerResult],
    snapshot: &Snapshot,
    confetti: &Confetti,
) {
    let periods = standings::periods(&snapshot.today);
    let of_periods = (TABLE_GAP + PERIOD_WIDTH) * periods.len() as u16;
    let is_beside = area.width >= results::WIDTH + of_periods;
    let width = if is_beside {
        results::WIDTH + of_periods
    } else {
        results::WIDTH.max(of_periods)
    };
    confetti.draw(canvas, area.y..area.bottom(), width + 4);

    let mut area = area.centered_horizontally(Constraint::Length(width));
    let you = snapshot.your_player().map(|you| &you.name);
    let table = results::lines(results, you, area, canvas.look);
    let card = Rect {
        width: area.width.min(results::WIDTH),
        height: area.height.min(table.len() as u16),
        ..area
    };
    canvas.tint(card.outer(Margin::new(1, 0)), theme::CARD);
    canvas.draw_lines(area, &table);
    if is_beside {
        area.x += results::WIDTH + TABLE_GAP;
    } else {
        take_rows(&mut area, table.len() as u16 + 1);
    }
    area.width = PERIOD_WIDTH;
    for (title, standings) in periods {
        if area.height > 1 && area.right() <= canvas.area.right() {
            canvas.draw_lines(area, &standings::lines(title, standings, you, area));
        }
        area.x += PERIOD_WIDTH + TABLE_GAP;
    }
}

fn draw_large_tables(
    canvas: &mut Canvas,
    mut area: Rect,
    results: &[PlayerResult],
    snapshot: &Snapshot,
) {
    if results.len() <= MIN_PLAYERS_SHOWN {
        area.height = area
            .height
            .min(1 + wall_table::ROW_HEIGHT * MIN_PLAYERS_SHOWN as u16 / 2);
    }
    let width = area.width * 2 / 7;
    for (title, standings) in standings::periods(&snapshot.today).into_iter().rev() {
        area.width -= width;
        let beside = Rect::new(area.right(), area.y, width, area.height);
        for y in beside.top()..beside.bottom() {
            canvas.put(
                Position::new(beside.x, y),
                '│',
                Style::new().fg(theme::AMBER).into(),
            );
        }
        let table = standings::for_wall(title, standings, results);
        wall_table::draw_in_columns(canvas, beside, &table);
    }
    wall_table::draw_in_columns(canvas, area, &results::table(results, canvas.look));
}
