//! The screen at the end of a match.

use ratatui::{
    layout::{Constraint, Margin, Position, Rect},
    style::{Style, Stylize},
    text::Line,
};
use snake_protocol::{PlayerResult, Standing};

use super::{
    canvas::Canvas,
    invitation,
    large_text::{LargeText, Pixel},
    layout::is_wall_screen,
    results,
    smooth::{Confetti, Timing, draw_trophies},
    standings::{TONIGHT_WIDTH, tonight_table},
    text::GAP,
    wall::{self, WallRow, WallTable, take_rows},
};
use crate::{
    app::{
        GameView,
        narration::{describe_champion, describe_note},
    },
    snapshot::Snapshot,
    theme::{self, Look, shade},
};

/// The title and the table's heading.
const OTHER_ROWS: u16 = 2;
/// Between the match's table and tonight's.
const TABLE_GAP: u16 = 4;
/// The large name gives way rather than leave the table fewer players than this.
const MIN_PLAYERS_SHOWN: usize = 12;
/// Left clear of confetti, in the middle.
const TABLE_WIDTH: u16 = 50;
/// Of both, beside the largest letters.
const TROPHIES_WIDTH: u16 = 48;

pub fn draw(
    canvas: &mut Canvas,
    game: &GameView,
    join_command: Option<String>,
    footer: &Line,
    look: &Look,
    timing: Timing,
) {
    let snapshot = &game.snapshot;
    let Some(status) = &snapshot.match_status else {
        return;
    };
    let is_wall = is_wall_screen(canvas.area, snapshot, look);
    let mut area = canvas.area;
    area.height = area.height.saturating_sub(1);
    canvas.draw_centered(area.bottom(), footer);
    if let Some(command) = join_command {
        area.height -= invitation::draw_at_bottom(canvas, area, &command);
    }

    let name = describe_champion(&status.results);
    let winner = status.results.iter().find(|player| player.champion);
    let colour = winner.map_or(theme::ACCENT, |winner| shade(winner.colour));
    let table_rows = if is_wall {
        wall::ROW_HEIGHT * status.results.len().min(MIN_PLAYERS_SHOWN / 2) as u16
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
    let large = large_name(&name, spare, look);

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
    let confetti = Confetti::new(game, look, timing);
    confetti.draw(canvas, 0..area.y, TABLE_WIDTH);
    if let Some(large) = large {
        let space = take_rows(&mut area, large.height() + gap);
        large.draw_centred(canvas, space, Style::new().fg(colour));
        let width = add_trophies(canvas, &large, space, look);
        confetti.draw(canvas, space.y..space.bottom(), width + 4);
    }
    let below_name = area.y;
    for sentence in &sentences {
        canvas.draw_centered(take_rows(&mut area, 1).y, sentence);
    }
    take_rows(&mut area, gap);
    let widest = sentences.iter().map(Line::width).max().unwrap_or(0);
    confetti.draw(
        canvas,
        below_name..area.y,
        TABLE_WIDTH.max(widest as u16 + 4),
    );
    if is_wall {
        draw_large_tables(canvas, area, &status.results, snapshot);
    } else {
        draw_tables(canvas, area, &status.results, snapshot, &confetti);
    }
}

/// Returns the width of the name together with any trophies.
fn add_trophies(canvas: &mut Canvas, name: &LargeText, space: Rect, look: &Look) -> u16 {
    if !look.is_smooth {
        return name.width();
    }
    let mut letters = space.centered_horizontally(Constraint::Length(name.width()));
    letters.height = name.height();
    draw_trophies(canvas, letters)
}

/// In `smooth` the largest letters must leave room for the trophies.
fn large_name(name: &str, space: Rect, look: &Look) -> Option<LargeText> {
    let beside_trophies = Rect {
        width: space
            .width
            .saturating_sub(TROPHIES_WIDTH * u16::from(look.is_smooth)),
        ..space
    };
    let largest = LargeText::fitting(name, beside_trophies, &[Pixel::LARGE]);
    largest.or_else(|| LargeText::fitting(name, space, &[Pixel::MEDIUM, Pixel::NARROW]))
}

fn title(snapshot: &Snapshot, first_to: u16) -> Line<'static> {
    let Snapshot { mode, room, .. } = snapshot;
    format!("{mode}{GAP}room {room}{GAP}first to {first_to}")
        .fg(theme::MUTED)
        .into()
}

fn sentences(champion: &str, snapshot: &Snapshot) -> Vec<Line<'static>> {
    let mut lines = vec![format!("{champion} is the champion!").bold().into()];
    lines.extend(
        snapshot
            .tonight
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

/// Tonight's standings are beside the match's results, or if the window is narrow, below them.
fn draw_tables(
    canvas: &mut Canvas,
    area: Rect,
    results: &[PlayerResult],
    snapshot: &Snapshot,
    confetti: &Confetti,
) {
    let has_tonight = !snapshot.tonight.standings.is_empty();
    let both = results::TABLE_WIDTH + TABLE_GAP + TONIGHT_WIDTH;
    let is_beside = has_tonight && area.width >= both;
    let width = if is_beside {
        both
    } else {
        results::TABLE_WIDTH
    };
    confetti.draw(canvas, area.y..area.bottom(), width + 4);

    let mut area = area.centered_horizontally(Constraint::Length(width));
    let you = snapshot.your_player().map(|you| &you.name);
    let table = results::table(results, you, area, canvas.has_paper);
    let card = Rect {
        height: area.height.min(table.len() as u16),
        ..area
    };
    canvas.tint(card.outer(Margin::new(1, 0)), theme::CARD);
    canvas.draw_lines(area, &table);
    if is_beside {
        area.x = area.right() - TONIGHT_WIDTH;
        area.width = TONIGHT_WIDTH;
    } else {
        take_rows(&mut area, table.len() as u16 + 1);
    }
    if has_tonight && area.height > 1 {
        let you = snapshot.your_player().map(|you| &you.name);
        canvas.draw_lines(
            area,
            &tonight_table(&snapshot.tonight, you, area.height.into()),
        );
    }
}

fn draw_large_tables(
    canvas: &mut Canvas,
    mut area: Rect,
    results: &[PlayerResult],
    snapshot: &Snapshot,
) {
    let result_row = |player: &PlayerResult| WallRow {
        colour: Some(player.colour),
        name: player.name.to_string(),
        note: Some(
            if player.champion { "champion" } else { "" }
                .fg(theme::AMBER)
                .into(),
        ),
        numbers: vec![player.wins, player.points],
        is_dimmed: false,
    };
    let standing_row = |row: &Standing| {
        let player = results.iter().find(|one| one.name.key() == row.name.key());
        WallRow {
            colour: player.map(|player| player.colour),
            name: row.name.to_string(),
            note: None,
            numbers: vec![row.points],
            is_dimmed: row.rank > 1,
        }
    };
    if results.len() <= MIN_PLAYERS_SHOWN {
        area.height = area
            .height
            .min(1 + wall::ROW_HEIGHT * MIN_PLAYERS_SHOWN as u16 / 2);
    }
    let standings: Vec<WallRow> = snapshot
        .tonight
        .standings
        .iter()
        .map(standing_row)
        .collect();
    if !standings.is_empty() {
        let width = area.width / 3;
        area.width -= width;
        let beside = Rect::new(area.right(), area.y, width, area.height);
        for y in beside.top()..beside.bottom() {
            canvas.put(
                Position::new(beside.x, y),
                '│',
                Style::new().fg(theme::AMBER).into(),
            );
        }
        let table = WallTable {
            headings: &["tonight"],
            rows: standings,
        };
        table.draw_in_columns(canvas, beside);
    }
    let table = WallTable {
        headings: &["wins", "points"],
        rows: results.iter().map(result_row).collect(),
    };
    table.draw_in_columns(canvas, area);
}
