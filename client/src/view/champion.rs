//! The screen at the end of a match.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
};

use ratatui::{
    layout::{Position, Rect},
    style::{Style, Stylize},
    text::Line,
};
use snake_protocol::{Colour, PlayerResult};

use super::{
    canvas::Canvas,
    invitation,
    large_text::{LargeText, Pixel},
    layout::is_wall_screen,
    results,
    text::GAP,
    wall::{self, WallRow, take_rows},
};
use crate::{
    app::{GameView, narration::describe_champion},
    theme::{self, Look, shade},
};

/// The title, the sentence, and the table's heading.
const OTHER_ROWS: u16 = 3;
/// The large name gives way rather than leave the table fewer players than this.
const MIN_PLAYERS_SHOWN: usize = 12;
/// Left clear of confetti, in the middle.
const TABLE_WIDTH: u16 = 50;
/// About one cell in so many.
const CONFETTI_SPACING: u32 = 23;

pub fn draw(
    canvas: &mut Canvas,
    game: &GameView,
    join_command: Option<String>,
    footer: &Line,
    look: &Look,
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
    let spare = Rect {
        height: area.height.saturating_sub(table_rows + OTHER_ROWS),
        ..area
    };
    let large = LargeText::fitting(&name, spare, &[Pixel::LARGE, Pixel::MEDIUM, Pixel::NARROW]);

    // What is left over goes to a gap after each part, and then above and below the whole.
    let left_over = spare.height - large.as_ref().map_or(0, LargeText::height);
    let more_players = status.results.len().saturating_sub(MIN_PLAYERS_SHOWN) as u16;
    let left_over = left_over.saturating_sub(more_players);
    let gap = (left_over / 3).min(2);
    take_rows(&mut area, (left_over - 3 * gap) / 2);

    let title = format!(
        "{}{GAP}room {}{GAP}first to {}",
        snapshot.mode, snapshot.room, status.first_to
    );
    canvas.draw_centered(
        take_rows(&mut area, 1 + gap).y,
        &title.fg(theme::MUTED).into(),
    );
    draw_confetti(canvas, 0..area.y, TABLE_WIDTH);
    if let Some(large) = large {
        let space = take_rows(&mut area, large.height() + gap);
        large.draw_centred(canvas, space, Style::new().fg(colour));
        draw_confetti(canvas, space.y..space.bottom(), large.width() + 4);
    }
    let below_name = area.y;
    let sentence = format!("{name} is the champion!");
    canvas.draw_centered(take_rows(&mut area, 1 + gap).y, &sentence.bold().into());

    if is_wall {
        draw_confetti(canvas, below_name..area.y, TABLE_WIDTH);
        draw_large_table(canvas, area, &status.results);
    } else {
        draw_confetti(canvas, below_name..area.bottom(), TABLE_WIDTH);
        for (y, line) in
            (area.y..area.bottom()).zip(results::table(&status.results, area.height.into()))
        {
            canvas.draw_centered(y, &line);
        }
    }
}

fn draw_large_table(canvas: &mut Canvas, mut area: Rect, results: &[PlayerResult]) {
    let row = |player: &PlayerResult| WallRow {
        colour: player.colour,
        name: player.name.to_string(),
        note: Some(
            if player.champion { "champion" } else { "" }
                .fg(theme::AMBER)
                .into(),
        ),
        numbers: vec![player.wins, player.kills, player.fruit],
        is_dimmed: false,
    };
    let rows: Vec<WallRow> = results.iter().map(row).collect();
    if rows.len() <= MIN_PLAYERS_SHOWN {
        area.height = area
            .height
            .min(1 + wall::ROW_HEIGHT * MIN_PLAYERS_SHOWN as u16 / 2);
    }
    wall::draw_in_columns(canvas, area, &["wins", "kills", "fruit"], &rows);
}

/// On both sides of a clear column. It stays still, for the sake of photographs and slow links.
fn draw_confetti(canvas: &mut Canvas, rows: Range<u16>, clear_width: u16) {
    let window = canvas.area;
    let margin = window.width.saturating_sub(clear_width) / 2;
    for y in rows {
        for x in (0..margin).chain(window.width - margin..window.width) {
            let noise = scramble(u32::from(x) << 16 | u32::from(y));
            if noise.is_multiple_of(CONFETTI_SPACING) {
                let choice = (noise / CONFETTI_SPACING) as usize;
                let colour = shade(Colour::ALL[choice % Colour::ALL.len()]);
                let shape = ['*', '+', 'o', '~', '*'][choice % 5];
                canvas.put(
                    Position::new(x, y),
                    shape,
                    Style::new().fg(colour).bold().into(),
                );
            }
        }
    }
}

/// Neighbouring numbers give ones that look unrelated.
fn scramble(number: u32) -> u32 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(number) as u32
}
